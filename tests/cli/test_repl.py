"""`pleach repl`, driven through a pseudo-terminal."""
import fcntl
import os
import pty
import re
import select
import signal
import struct
import termios
from pathlib import Path

from support import ENGINES, SPIN, CliTest, wait_until

PROMPT = "pleach> "
UP, LEFT, TAB, CTRL_C, CTRL_D = "\x1b[A", "\x1b[D", "\t", "\x03", "\x04"


def take_terminal():
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class ReplTest(CliTest):
    def open(self, *arguments, locale="C.UTF-8"):
        self.env.update(TERM="xterm", NO_COLOR="1", LC_ALL=locale, HOME=str(self.folder),
                        XDG_STATE_HOME=str(self.folder / "state"))
        self.screen, terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 200, 0, 0))
        self.shell = self.start("repl", *arguments, stdin=terminal, stdout=terminal, stderr=terminal,
                                start_new_session=True, preexec_fn=take_terminal)
        os.close(terminal)
        self.unread = b""
        return self.read_until(PROMPT)

    def read_until(self, wanted):
        while wanted.encode() not in self.unread:
            self.assertTrue(select.select([self.screen], [], [], 120)[0], f"no {wanted!r} after {self.unread!r}")
            self.unread += os.read(self.screen, 4096)
        shown, _, self.unread = self.unread.partition(wanted.encode())
        return re.sub(r"\x1b\[[\d;?]*[A-Za-z@]|\r", "", shown.decode())

    def awaits_key(self):
        # Until the shell waits for a key, the terminal driver would handle Ctrl-D, and libedit would miss Ctrl-C.
        state = Path(f"/proc/{self.shell.pid}/stat").read_text().rpartition(")")[2].split()[0]
        return state == "S" and not termios.tcgetattr(self.screen)[3] & termios.ICANON

    def type(self, keys):
        wait_until(lambda: self.shell.poll() is not None or self.awaits_key())
        os.write(self.screen, keys.encode())

    def enter(self, keys, prompt=PROMPT):
        """Types a line, and returns what the shell prints in response."""
        self.type(keys + "\r")
        self.read_until("\n")
        return self.read_until(prompt).strip()

    def leave(self):
        self.type(CTRL_D)
        self.assertEqual(self.shell.wait(120), 0)

    def test_a_term_is_rewritten_and_the_change_undone(self):
        for engine in ENGINES:
            self.open("--engine", engine)
            self.assertEqual(self.enter('["é", 1,', "...> "), "")
            self.assertEqual(self.enter("2]"), '["é", 1, 2]')
            self.assertEqual(self.enter("up = map(try(inc))"), "")
            self.assertEqual(self.enter("up; reverse"), '[3, 2, "é"]')
            self.assertIn("did you mean `reverse`?", self.enter("revrese"))
            self.assertEqual(self.enter(":undo"), '["é", 1, 2]')
            self.leave()

    def test_letters_beyond_ascii_arrive_in_any_locale(self):
        text = '"' + "".join(map(chr, range(0xa1, 0x100))) + 'łЖ語🌳"'
        for locale in ("C", "POSIX", "xx_XX.UTF-8", "C.UTF-8"):
            self.open(locale=locale)
            self.enter(text)
            self.enter(":write é.aterm")
            self.assertEqual((self.folder / "é.aterm").read_text().strip(), text)
            self.leave()
            self.open(locale=locale)
            self.assertEqual(self.enter(UP + UP), text)
            self.leave()

    def test_keys_edit_and_complete(self):
        self.write("my rules.trm", "double(X) = p(X, X);")
        self.open()
        self.assertEqual(self.enter(f"[1, 3]{LEFT}{LEFT}2, "), "[1, 2, 3]")
        self.assertEqual(self.enter(f"split-init-l{TAB}"), "([1, 2], 3)")
        self.type(f"string-to-{TAB}")
        self.read_until("string-to-int")
        self.read_until(PROMPT)
        self.type(CTRL_C)
        self.read_until(PROMPT)
        self.enter(f":lo{TAB} my{TAB}")
        self.assertEqual(self.enter(f"dou{TAB}(a)"), "p(a,a)")

    def test_the_history_outlives_the_shell_and_is_private(self):
        self.open()
        self.enter("41")
        self.enter("inc")
        self.assertEqual(self.enter(UP), "43")
        self.leave()
        self.assertEqual((self.folder / "state/pleach/history").stat().st_mode & 0o077, 0)
        self.open()
        self.assertEqual(self.enter(UP + UP), "41")

    def test_reloading_takes_an_edit_and_survives_a_mistake(self):
        for engine in ENGINES:
            rules = self.write("rules.trm", "f(X) = old;")
            self.open(rules, "--engine", engine)
            self.assertEqual(self.enter("f(a)"), "old")
            rules.write_text("f(X) = new(;")
            self.assertIn("rules.trm:1:", self.enter(":reload"))
            self.assertEqual(self.enter("f(a)"), "old")
            rules.write_text("f(X) = new;")
            self.enter(":reload")
            self.assertEqual(self.enter("f(a)"), "new")

    def test_dynamic_rules_outlive_a_reload_if_their_text_does(self):
        module = "module m imports strategolib strategies\n{}\nsecond = ?n; rules(R: 2 -> <subt> (n, 1))"
        for engine in ENGINES:
            rules = self.write("m.str", module.format("first = ?n; rules(R: 1 -> <add> (n, 1))"))
            self.open(rules, "--engine", engine)
            self.enter('!10; first; second; <table-put> ("t", 1, 2)')
            rules.write_text(module.format("first = ?n; rules(R: 3 -> <div> (n, 5) R: 1 -> <mul> (n, 5))"))
            self.enter(":reload")
            self.assertEqual(self.enter('!(<filter(R)> [1, 2, 3], <table-get> ("t", 1))'), "([9], 2)")
            self.enter(f":load {self.write('other.str', rules.read_text())}")
            self.assertEqual(self.enter("<filter(R)> [1, 2, 3]"), "[]")

    def test_ctrl_c_stops_a_run_but_not_the_shell(self):
        for engine in ENGINES:
            for arguments, runaway in (((), "repeat(id)"), ((self.write("spin.trm", SPIN),), "spin(a)")):
                self.open(*arguments, "--engine", engine)
                self.enter(":term A")
                self.type(runaway + "\r")
                self.read_until("\n")
                select.select([], [], [], 0.3)
                os.write(self.screen, CTRL_C.encode())
                self.assertIn("stopped", self.read_until(PROMPT))
                self.assertRegex(self.enter(":term"), r"^A(\(\))?$")
                self.leave()
