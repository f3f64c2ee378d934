"""Every command writes a file the same way: as `>` would leave it, but whole or not at all."""
import os
import select
import shutil
import struct
import tempfile
import unittest

from support import ENGINES, HAS_CODE, PEANO, PLEACH, CliTest, wait_until

LIBRARY = "module m imports libstratego-lib strategies "
ACCESS = "system.posix_acl_access"
needs_root = unittest.skipUnless(os.geteuid() == 0, "only root can make another user's file")


def access_list(user):
    """Returns an access control list in which the owner and `user` may read and write, and the group may only read."""
    entries = ((1, 6, -1), (2, 6, user), (4, 4, -1), (16, 6, -1), (32, 0, -1))
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def metadata(path):
    status = path.stat()
    return status.st_uid, status.st_gid, status.st_mode, {name: os.getxattr(path, name) for name in os.listxattr(path)}


class OutputTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("term", "42")
        self.write("m.str", LIBRARY + """main = id  tool = io-wrap(id)
            to-file = ?[_, path]; <WriteToTextFile> (path, 42); <exit> 0
            by-stream = ?[_, path]; <fopen> (path, "w") => f; <fputs> ("42\\n", f); <fclose> f; <exit> 0
            copying = ?[_, from, to]; <copy-file> (from, to)
            moving = ?[_, from, to]; <rename-file> (from, to)
            many = <range> 30000; list-loop(echo); <exit> 0
            two-reads = stdin-stream; read-text-line => first; stdin-stream; read-text-from-stream; !(first, <id>)""")

    def writers(self, path):
        """Returns commands that each leave `42` and a newline in the file."""
        commands = [("convert", "term", "-o", path)]
        for engine in ENGINES:
            commands += [("run", "m.str", "--engine", engine, "-i", "term", "-o", path)]
        commands += [("run", "m.str", "--engine", "vm", "-m", "tool", "-i", "term", "-o", path),
                     ("run", "m.str", "--engine", "vm", "-m", "to-file", "--", path)]
        return commands


class ReplacingTest(OutputTest):
    def writers(self, path):
        return super().writers(path) + [("rewrite", "-w", "-p", "old", "-r", "42", path)] * HAS_CODE

    def check_kept(self, prepare, **options):
        for command in self.writers("place/out.py"):
            with self.subTest(command=command):
                shutil.rmtree(self.folder / "place", ignore_errors=True)
                file = self.write("place/out.py", "old\n")
                prepare(file)
                before = metadata(file)
                self.finish(self.start(*command, **options))
                self.assertEqual((file.read_text(), metadata(file)), ("42\n", before))
                self.assertEqual(os.listdir(file.parent), ["out.py"])

    def set_attribute(self, path, name, value):
        try:
            os.setxattr(path, name, value)
        except OSError as failure:
            self.skipTest(f"this file system refuses {name}: {failure}")

    def as_user(self):
        """Returns Popen options that run pleach with no privileges, in the group 4321."""
        for folder in (self.folder, self.temporary):
            folder.chmod(0o777)
        if os.geteuid() != 0:
            return {}
        return {"program": shutil.copy(PLEACH, self.folder), "user": 65534, "group": 65534, "extra_groups": [4321]}

    def test_the_access_list_and_other_attributes_stay(self):
        def prepare(file):
            self.set_attribute(file, ACCESS, access_list(1234))
            self.set_attribute(file, "user.origin", b"a\0b")

        self.check_kept(prepare)

    def test_the_default_list_of_the_folder_is_not_added(self):
        self.check_kept(lambda file: self.set_attribute(file.parent, "system.posix_acl_default", access_list(1234)))

    @needs_root
    def test_root_keeps_the_owner(self):
        self.check_kept(lambda file: (os.chown(file, 1234, 4321), file.chmod(0o2750)))

    @needs_root
    def test_a_member_of_the_group_keeps_the_owner(self):
        for folder_mode in (0o777, 0o755, 0o1777):
            self.check_kept(lambda file: (os.chown(file, 1234, 4321), file.chmod(0o660),
                                          file.parent.chmod(folder_mode)), **self.as_user())

    @needs_root
    def test_a_file_that_is_written_in_place_may_shrink(self):
        file = self.write("out", "old" * 5000)
        file.chmod(0o666)
        self.output("convert", "term", "-o", "out", **self.as_user())
        self.assertEqual((file.read_text(), file.stat().st_uid), ("42\n", 0))

    def test_a_read_only_file_is_refused(self):
        options = self.as_user()
        file = self.write("out.py", "old\n")
        os.chown(file, options.get("user", -1), -1)
        file.chmod(0o444)
        for command in self.writers("out.py"):
            with self.subTest(command=command):
                process = self.start(*command, **options)
                self.assertIn("Permission denied", process.communicate()[1])
                self.assertNotEqual(process.returncode, 0)
                self.assertEqual(file.read_text(), "old\n")

    def test_another_hard_link_keeps_its_text(self):
        for command in self.writers("out.py"):
            (self.folder / "backup").unlink(missing_ok=True)
            os.link(self.write("out.py", "old\n"), self.folder / "backup")
            self.finish(self.start(*command))
            self.assertEqual((self.folder / "backup").read_text(), "old\n")


class LinkTest(OutputTest):
    def test_links_to_a_file_that_is_not_there_yet(self):
        (self.folder / "sub").mkdir()
        (self.folder / "first").symlink_to("sub/second")
        (self.folder / "sub/second").symlink_to("../target")
        for command in self.writers("first"):
            self.output(*command)
            self.assertEqual((self.folder / "target").read_text(), "42\n")
            (self.folder / "target").unlink()

    def test_a_link_that_leads_nowhere_stays(self):
        for target in ("link", "gone/file"):
            (self.folder / "link").symlink_to(target)
            self.assertIn("cannot write `link`", self.failure(2, "convert", "term", "-o", "link"))
            self.assertEqual(os.readlink(self.folder / "link"), target)
            (self.folder / "link").unlink()

    def test_the_name_of_a_descriptor(self):
        (self.folder / "link").symlink_to("/dev/stdout")
        for mode in ("a", "w"):
            for name in ("/dev/stdout", "/dev/stderr", "/dev/fd/{}", "/proc/self/fd/{}", "link"):
                with open(self.write("log", ""), mode) as log:
                    path = name.format(log.fileno())
                    commands = [self.writers(path)[i] for i in (0, -1)]
                    commands.append(("run", "m.str", "--engine", "vm", "-m", "by-stream", "--", path))
                    for command in commands:
                        print("line", file=log, flush=True)
                        self.finish(self.start(*command, stdout=log, stderr=log, pass_fds=[log.fileno()]))
                self.assertEqual((self.folder / "log").read_text(), "line\n42\n" * 3, (mode, name))


class CopyingTest(OutputTest):
    def test_a_copy_is_as_private_as_its_original_and_takes_no_memory(self):
        content = bytes(range(256)) * 20_000
        self.write("private", content).chmod(0o700)
        for engine in ENGINES:
            self.output("run", "m.str", "--engine", engine, "--max-memory", "2M", "-m", "copying",
                        "--", "private", engine)
            copy = self.folder / engine
            self.assertEqual((copy.read_bytes() == content, copy.stat().st_mode & 0o777), (True, 0o700))

    def test_moving_to_another_file_system_is_like_any_move(self):
        if not os.access("/dev/shm", os.W_OK) or os.stat("/dev/shm").st_dev == self.folder.stat().st_dev:
            self.skipTest("there is no other file system")
        other = self.enterContext(tempfile.TemporaryDirectory(dir="/dev/shm"))
        for engine in ENGINES:
            self.write(f"{other}/private", "new").chmod(0o600)
            (self.folder / engine).symlink_to(self.write("target", "old"))
            self.output("run", "m.str", "--engine", engine, "-m", "moving", "--", f"{other}/private", engine)
            moved = self.folder / engine
            self.assertEqual((moved.read_text(), moved.lstat().st_mode), ("new", 0o100600))
            self.assertEqual(((self.folder / "target").read_text(), os.listdir(other)), ("old", []))


class NonBlockingTest(OutputTest):
    def through_a_full_pipe(self, stream, *command):
        """Returns what a command writes to a pipe that is full before it starts, and is then read slowly."""
        reading, writing = os.pipe()
        os.set_blocking(writing, False)
        filled = os.write(writing, b"." * 2**20)
        process = self.start(*command, **{stream: writing})
        os.close(writing)
        with open(reading, "rb", buffering=0) as pipe:
            text = b"".join(iter(lambda: pipe.read(64), b""))
        process.communicate()
        return process.returncode, text[filled:].decode()

    def test_results_and_messages_arrive_whole(self):
        numbers = "[" + ",".join(["1"] * 100_000) + "]\n"
        self.write("big", numbers)
        for command in (("convert", "big"), ("convert", "big", "-o", "/dev/stdout"),
                        ("run", "m.str", "--engine", "vm", "-m", "tool", "-i", "big")):
            self.assertEqual(self.through_a_full_pipe("stdout", *command), (0, numbers))
        for engine in ENGINES:
            self.assertEqual(self.through_a_full_pipe("stdout", "run", "m.str", "--engine", engine, "-m", "many"),
                             (0, "".join(f"{i}\n" for i in range(30000))))
        command = ("reduce", PEANO, "-e", "plus(")
        self.assertEqual(self.through_a_full_pipe("stderr", *command), (2, self.failure(2, *command)))

    def test_input_is_waited_for(self):
        for command, expected in ((("convert",), "F(1,2)\n"),
                                  (("run", "m.str", "--engine", "vm", "-m", "two-reads"), '("F(1,","2)")\n')):
            reading, writing = os.pipe()
            os.set_blocking(reading, False)
            process = self.start(*command, stdin=reading)
            for piece in (b"F(", b"1,\n", b"2)"):
                os.write(writing, piece)
                wait_until(lambda: not select.select([reading], [], [], 0)[0] or process.poll() is not None)
            os.close(writing)
            os.close(reading)
            self.assertEqual(self.finish(process), (expected, ""))
