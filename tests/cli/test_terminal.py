"""Progress and colour appear on a terminal, and only there."""
import os
import pty
import signal

from support import ENGINES, SPIN, CliTest


class TerminalTest(CliTest):
    def start_on_terminal(self, *arguments):
        self.env["TERM"] = "xterm"
        self.screen, terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        process = self.start(*arguments, stderr=terminal,
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        os.close(terminal)
        return process

    def read_until(self, wanted):
        shown = b""
        while wanted not in shown:
            shown += os.read(self.screen, 4096)
        return shown

    def test_long_work_shows_its_rule_and_ctrl_c_clears_the_line(self):
        self.write("spin.trm", SPIN)
        for engine in ENGINES:
            process = self.start_on_terminal("reduce", "spin.trm", "-e", "a", "-e", "spin(a)", "--engine", engine)
            self.assertRegex(self.read_until(b"at spin.trm:1:1"), rb"\rreducing term 2 of 2: \d+ s, [\d.]+ KB, at")
            process.send_signal(signal.SIGINT)
            self.read_until(b"\r\x1b[K")
            self.assertEqual(self.finish(process, -signal.SIGINT)[0], "a\n")

    def test_a_pipe_gets_neither_progress_nor_colour(self):
        stderr = self.failure(3, "reduce", self.write("spin.trm", SPIN), "-e", "spin(a)", "--timeout", "1.5",
                              "--engine", "vm")
        self.assertNotIn("reducing", stderr)
        self.assertNotIn("\x1b", stderr)

    def test_errors_have_colour_unless_it_is_refused(self):
        for setting, has_colour in (("", True), ("1", False)):
            self.env["NO_COLOR"] = setting
            self.start_on_terminal("check", "absent.rec")
            self.assertEqual(b"\x1b[1;31merror:" in self.read_until(b"[io]"), has_colour)
