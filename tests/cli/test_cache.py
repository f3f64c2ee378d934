"""Whatever state the cache is in, the result is right."""
import os
import resource
import shutil
import unittest

from support import PEANO, CliTest, limited, numeral

COMMAND = ("reduce", PEANO, "-e", "times(s(s(z)),s(s(s(z))))", "--engine", "native", "--stats")


class CacheTest(CliTest):
    def compiles(self, command=COMMAND, **options):
        """Checks the result, and returns whether a compiler ran."""
        stdout, stderr = self.finish(self.start(*command, **options))
        self.assertEqual(stdout, numeral(6) + "\n")
        self.assertIn("engine:    native", stderr)
        self.assertEqual(list(self.temporary.iterdir()), [])
        return "compiling:" in stderr

    def entry(self):
        (entry,) = self.cache.iterdir()
        return entry

    def test_code_is_kept_for_other_terms_and_other_comments(self):
        self.assertTrue(self.compiles())
        self.assertFalse(self.compiles())
        edited = self.write("edited.trm", "! A new comment.\n" + PEANO.read_text())
        self.assertFalse(self.compiles(("reduce", edited, "-e", f"plus({numeral(5)},s(z))", "--stats")))
        self.assertEqual(self.cache.stat().st_mode & 0o777, 0o700)

    def test_other_rules_flags_or_compiler_make_other_code(self):
        rules = self.write("rules.trm", f"f = {numeral(5)}; f(s(s(X))) = f(X);")
        self.output("reduce", rules, "-e", "f", "--engine", "native")
        rules.write_text(f"f = {numeral(6)}; f(s(s(X))) = f(X);")
        command = ("reduce", rules, "-e", "f", "--engine", "native", "--stats")
        self.assertTrue(self.compiles(command))
        self.env["CXX"] = "c++ -DANOTHER"
        self.assertTrue(self.compiles(command))

    def test_only_gcc_gets_flags_for_its_assembler(self):
        for name in ("clang++", "clang++-14", "wrapper"):
            compiler = self.write(name, '#!/bin/sh\ncase "$*" in *" -Wa,"*) exit 1 ;; esac\nexec c++ "$@"\n')
            compiler.chmod(0o755)
            self.env["CXX"] = str(compiler)
            self.assertTrue(self.compiles())

    def test_ground_terms_are_data_so_the_same_code_gives_their_new_value(self):
        for name in ("a", "b"):
            rules = self.write("rules.trm", f"f(a, b, X) = pair(X, box({name}));")
            self.assertEqual(self.output("reduce", rules, "-e", "f(a,b,c)", "--engine", "native"),
                             f"pair(c,box({name}))\n")
        self.assertEqual(len(list(self.cache.iterdir())), 1)

    def test_a_damaged_entry_is_replaced(self):
        self.output("reduce", self.write("other.trm", "times(X, Y) = z;"), "-e", "a", "--engine", "native")
        foreign = self.entry().read_bytes()
        shutil.rmtree(self.cache)
        self.compiles()
        good = self.entry().read_bytes()
        flipped = good[:4200] + bytes([good[4200] ^ 1]) + good[4201:]
        for damaged in (b"", good[:20], good[:len(good) // 2], flipped, foreign):
            self.entry().write_bytes(damaged)
            self.assertTrue(self.compiles())
        self.assertFalse(self.compiles())

    def test_an_entry_that_others_could_write_or_that_is_not_a_file_is_ignored(self):
        self.compiles()
        entry = self.entry()
        entry.chmod(0o666)
        self.assertTrue(self.compiles())
        self.assertFalse(self.compiles())
        entry.unlink()
        os.mkfifo(entry)
        self.assertTrue(self.compiles())

    def test_an_unwritable_cache_is_not_an_error(self):
        # Permissions do not stop root, so put a plain file where the cache folder should be.
        self.write("cache", "")
        self.assertTrue(self.compiles())
        del self.env["XDG_CACHE_HOME"]
        self.env.pop("HOME", None)
        self.assertTrue(self.compiles())

    def test_a_read_only_cache_is_read(self):
        self.compiles()
        self.entry().chmod(0o400)
        self.cache.chmod(0o500)
        self.assertFalse(self.compiles())

    def test_a_full_cache_keeps_no_part_of_an_entry(self):
        self.compiles()
        one_byte_short = self.entry().stat().st_size - 1
        self.entry().unlink()
        compiler = self.write("roomy", '#!/bin/sh\nulimit -S -f unlimited\nexec c++ "$@"\n')
        compiler.chmod(0o755)
        self.env["CXX"] = str(compiler)
        self.assertTrue(self.compiles(preexec_fn=limited(resource.RLIMIT_FSIZE, one_byte_short)))
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_processes_may_share_the_cache(self):
        for process in [self.start(*COMMAND) for _ in range(4)]:
            self.assertEqual(self.finish(process)[0], numeral(6) + "\n")
        self.assertTrue(self.entry().name.endswith(".so"))
        self.assertFalse(self.compiles())

    def test_the_oldest_entries_are_evicted(self):
        names = ("a" * 32 + ".so", "b" * 32 + ".so", ".pleach-1.tmp", "not-an-entry.so")
        for age, name in enumerate(names, 1):
            path = self.write(f"cache/pleach/{name}", "")
            os.truncate(path, 200 << 20)
            os.utime(path, (1e9 - age, 1e9 - age))
        self.compiles()
        self.assertEqual([(self.cache / name).exists() for name in names], [True, False, False, True])

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_what_another_user_owns_is_neither_loaded_nor_filled(self):
        self.compiles()
        os.chown(self.entry(), 12345, -1)
        self.assertTrue(self.compiles())
        self.entry().unlink()
        os.chown(self.cache, 12345, -1)
        self.compiles()
        self.assertEqual(list(self.cache.iterdir()), [])
