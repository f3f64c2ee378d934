"""The man page and the completions, run through groff and the real shells."""
import os
import pty
import re
import shutil
import unittest

from support import CliTest

# Each partial command line, with all the completions that must be offered.
COMPLETIONS = {
    "pleach red": ["reduce"],
    "pleach reduce --eng": ["--engine"],
    "pleach reduce a.trm --engine n": ["native"],
    "pleach run --disable mem": ["memo"],
    "pleach --generate z": ["zsh"],
    "pleach convert --to j": ["json"],
}
if os.environ.get("PLEACH_CODE") != "0":
    COMPLETIONS["pleach search --lang py"] = ["python"]


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


class ManualTest(CliTest):
    def generated(self, kind, name):
        return self.write(name, self.output("--generate", kind))

    @needs("groff")
    def test_the_man_page_has_all_that_the_help_has(self):
        page = self.output("-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=300n", self.generated("man", "pleach.1"),
                           program="groff")
        sections = re.split(r"^   pleach (\w+)\n", page, flags=re.M)[1:]
        self.assertIn("reduce", sections)
        for command, section in zip(sections[::2], sections[1::2]):
            flags, _, example = self.output(command, "--help").partition("Example:\n")
            self.assertLessEqual(set(re.findall(r"--\w[\w-]*", flags)), set(re.findall(r"--\w[\w-]*", section)))
            self.assertIn(example.strip().splitlines()[0], section)

    def test_bash(self):
        self.generated("bash", "pleach.bash")
        script = 'source pleach.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pleach; echo "${COMPREPLY[@]}"'
        for typed, offered in {**COMPLETIONS, "pleach run --engine = v": ["vm"], "pleach run a": []}.items():
            self.assertEqual(self.output("-c", script, "bash", *typed.split(), program="bash").split(), offered)

    @needs("fish")
    def test_fish(self):
        self.generated("fish", "pleach.fish")
        self.env["HOME"] = str(self.folder)
        for typed, offered in COMPLETIONS.items():
            lines = self.output("--no-config", "-c", f"source pleach.fish; complete -C '{typed}'", program="fish")
            self.assertEqual([line.split("\t")[0] for line in lines.splitlines()], offered)

    @needs("zsh")
    def test_zsh(self):
        self.generated("zsh", "_pleach")
        self.write(".zshrc", 'fpath+=$PWD; autoload compinit; compinit -u; pleach() { echo "<$*>" }')
        self.env.update(ZDOTDIR=str(self.folder), TERM="xterm")
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.start("-d", "-i", program="zsh", stdin=terminal, stdout=terminal, stderr=terminal, start_new_session=True)
        os.close(terminal)

        def read_until(pattern):
            shown = b""
            while not (found := re.search(pattern, shown, re.S)):
                shown += os.read(keyboard, 4096)
            return found

        # zsh enables bracketed paste whenever it starts to read a line, so this sequence shows that it is ready.
        read_until(rb"\[\?2004h")
        for typed, (offered,) in COMPLETIONS.items():
            os.write(keyboard, f"{typed}\t\r".encode())
            self.assertEqual(read_until(rb"<(.*)>.*\[\?2004h")[1].decode().split()[-1].rstrip("="), offered)
