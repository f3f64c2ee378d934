"""Which files a command line selects, and how a diff names them. git is the oracle."""
import os
import random
import subprocess

from test_rewrite import RENAME, SourceTest


class RepositoryTest(SourceTest):
    def setUp(self):
        super().setUp()
        self.env = {name: value for name, value in self.env.items() if not name.startswith("GIT_")}
        self.env.update(GIT_CONFIG_GLOBAL=str(self.write("tmp/config", "[user]\nname=test\nemail=test@invalid\n")),
                        GIT_CONFIG_NOSYSTEM="1")

    def git(self, *arguments, folder=".", stdin=None):
        return subprocess.run(["git", *arguments], cwd=self.folder / folder, env=self.env, input=stdin, check=True,
                              capture_output=True).stdout

    def sources(self, *names):
        for name in names:
            self.write(name, "old(1)\n")

    def found_in(self, folder, *arguments):
        """Returns the real paths of the files that are selected, relative to the scratch folder."""
        stdout = self.start("search", "old($x)", *arguments, cwd=self.folder / folder).communicate()[0]
        return sorted(os.path.relpath((self.folder / folder / line.split(":")[0]).resolve(), self.folder.resolve())
                      for line in stdout.splitlines())


class IgnoringTest(RepositoryTest):
    def test_random_repositories(self):
        patterns = ("b/", "/c", "x.*", "!x.py", "**/c/y.py", "!b", "a/*")
        for seed in range(8):
            dice, top = random.Random(seed), f"r{seed}"
            names = {"/".join([*dice.choices("abc", k=dice.randrange(3)), dice.choice("xyz") + ".py"])
                     for _ in range(25)}
            self.sources(*(f"{top}/{name}" for name in names))
            self.git("init", folder=top)
            self.git("add", *dice.sample(sorted(names), 4), folder=top)
            self.git("config", "core.excludesFile", self.folder / top / "mine", folder=top)
            for file in (".gitignore", "a/.gitignore", ".git/info/exclude", "mine"):
                self.write(f"{top}/{file}", "\n".join(dice.sample(patterns, 2)))
            listed = self.git("ls-files", "-co", "--exclude-standard", "*.py", folder=top).decode().split()
            self.assertEqual(self.found_in(".", top), sorted(f"{top}/{name}" for name in listed), seed)
            self.assertEqual(len(self.found_in(top, "--no-ignore")), len(names))

    def test_other_repositories_within_have_their_own_rules(self):
        self.sources("a.py", "out/b.py", "inner/out/c.py", "inner/own.py", "module/out/d.py", "out/deep/e.py")
        self.write(".gitignore", "out/")
        self.write("inner/.gitignore", "own.py")
        for folder in (".", "inner", "module", "out/deep"):
            self.git("init", folder=folder)
        self.git("commit", "--allow-empty", "-m", "One", folder="module")
        self.git("add", "module")
        self.assertEqual(self.found(), ["a.py", "inner/out/c.py", "module/out/d.py"])

    def test_a_linked_worktree_and_a_hook_in_it(self):
        self.sources("first/sub/a.py")
        for command in (("init",), ("add", "."), ("commit", "-m", "One"), ("worktree", "add", "../second")):
            self.git(*command, folder="first")
        self.write("first/.git/info/exclude", "/sub/*.py")
        self.sources("second/sub/scratch.py")
        self.assertEqual(self.found("second"), ["second/sub/a.py"])
        self.env.update(GIT_DIR=str(self.folder / "first/.git/worktrees/second"), GIT_INDEX_FILE="index")
        self.assertEqual(self.found("second/sub"), ["second/sub/a.py"])

    def test_an_ignored_folder_that_is_named_is_taken(self):
        self.sources("out/a.py", "out/b_pb.py", "src/b_pb.py", "src/c.py", "lib/d.py")
        self.write(".gitignore", "out/\n*_pb.py")
        self.git("init")
        self.assertEqual(self.found("out"), ["out/a.py"])
        self.assertEqual(self.found("src", "lib", "out"), ["src/c.py", "lib/d.py", "out/a.py"])

    def test_the_repository_runs_no_command(self):
        self.sources("a.py")
        self.git("init")
        self.git("add", ".")
        self.git("config", "core.fsmonitor", "touch ran #")
        self.assertEqual(self.found(), ["a.py"])
        self.assertFalse((self.folder / "ran").exists())

    def test_without_git_the_ignore_files_decide(self):
        self.sources("a.py", "b.py", "sub/c.py")
        self.write(".gitignore", "\ufeffb.py")
        self.write("sub/.gitignore", "c.py".encode("utf-16"))
        self.assertEqual(self.found(), ["a.py", "sub/c.py"])
        self.git("init")
        self.assertEqual(self.found(), ["a.py", "sub/c.py"])
        self.env["PATH"] = str(self.temporary)
        self.assertEqual(self.found(), ["a.py", "sub/c.py"])
        self.assertIn("git cannot list the files", self.pleach("search", "old($x)")[1])


class GlobTest(RepositoryTest):
    def test_the_spelling_of_a_path_does_not_matter(self):
        self.sources("p/src/a.py", "p/src/gen/b.py")
        (self.folder / "p/link").symlink_to("src")
        top = self.folder / "p"
        for path in ("src", "./src", "src/", "../p/src", "src/gen/..", "link", top, "src/**/*.py"):
            for glob in ("src/gen/**", "./src/gen", "/src/gen/", "**/gen/**", f"{top}/src/gen/*", "link/g*/*.py"):
                self.assertEqual(self.found_in("p", "-g", f"!{glob}", path), ["p/src/a.py"], (path, glob))
            self.assertEqual(self.found_in("p", "-g", "src/*.py", path), ["p/src/a.py"], path)
        for path in ("src/gen", "./src/gen/", "src/gen/*.py", top / "src"):
            self.assertNotIn("p/src/gen/b.py", self.found_in("p", "-g", "!gen", path))
        self.assertEqual(self.found_in("tmp", "-g", f"!{self.folder.name}", "-g", "!p", top / "src/gen"),
                         ["p/src/gen/b.py"])
        self.assertIn("is a folder", self.pleach("rewrite", *RENAME, "--check", ".", "-g", "p/src/", status=2)[1])
        self.assertEqual(self.found_in("p/src/gen", "-g", "!**/a.py", ".."), ["p/src/gen/b.py"])

    def test_braces(self):
        self.sources("a.py", "b.js", "c.ts", "{{x}}/d.py", "e/f.py")
        self.assertEqual(self.found("-g", "?.{js,t{s,sx}}"), ["b.js", "c.ts"])
        self.assertEqual(self.found("-g", "!{e,{{x}}}", "-g", "!*.{js,ts}"), ["a.py"])
        self.assertEqual(self.found("{a,b,z}.*", "{e,g}/f.py"), ["a.py", "b.js", "e/f.py"])
        self.assertIn("more than 4096", self.pleach("search", "x", "-g", "{a,b}" * 40, status=2)[1])

    def test_an_existing_name_is_not_a_glob(self):
        self.sources("app/[id]/a.js", "app/i/a.js", "[id]/a.js", "id/a.js")
        self.assertEqual(self.found("[id]", "app/[id]/*.js"), ["[id]/a.js", "app/[id]/a.js"])
        self.assertEqual(self.found("app", "-g", "!app/[id]"), ["app/i/a.js"])

    def test_a_list_from_git(self):
        self.sources("é.py", 'q"\t.py', '"x.py"/a.py', "vendor/deep/b.py")
        self.git("init")
        for flags in ((), ("-z",)):
            said = self.pleach("search", "old($x)", "--files-from", "-", "-g", "!vendor",
                               stdin=self.git("ls-files", "-o", *flags, "*.py"))[1]
            self.assertEqual(said, "3 matches in 3 of 3 files\n")

    def test_a_listed_link_is_not_followed(self):
        self.sources("outside/a.py")
        (self.folder / "folder").symlink_to("outside")
        (self.folder / "file.py").symlink_to("outside/a.py")
        said = self.pleach("rewrite", *RENAME, "-w", "--files-from", "-", stdin=b"folder\nfile.py\n")[1]
        self.assertEqual((said.count("symbolic link"), self.text("outside/a.py")), (2, "old(1)\n"))


class ArgumentTest(RepositoryTest):
    def test_a_pattern_is_taken_as_typed(self):
        self.write("a.js", "a = [1]; b = [1, 2]; c = -d; --e; f = [[3]];\n")
        for pattern in ("[$x]", "[$x, $y]", "[[$x]]", "-$x", "--$x"):
            expected = self.pleach("search", "-p", pattern, "a.js")
            self.assertEqual(self.pleach("search", pattern, "a.js"), expected)
            self.assertEqual(self.pleach("search", "-j1", "--", pattern, "a.js"), expected)

    def test_a_value_is_taken_as_typed(self):
        for flags, expected in ((("--replacement=",), ""), (("-r", ""), ""), (("-r", "[$x, 2]"), "[1, 2]\n"),
                                (("-wr", "-$x"), "-1\n"), (("-r-x",), "-x\n"), (("--replacement", "--x"), "--x\n")):
            self.sources("a.py", "b.py")
            self.pleach("rewrite", "-w", "-p", "old($x)", *flags, "a.py", "b.py")
            self.assertEqual((self.text("a.py"), self.text("b.py")), (expected, expected), flags)

    def test_odd_names(self):
        for name in ("++", "[a,b]", " a", "convert"):
            self.write(name, "F(1)")
            self.assertEqual(self.output("convert", name), "F(1)\n")
        self.write("-o", "F(2)")
        self.assertEqual(self.output("convert", "--", "-o"), "F(2)\n")


class DiffTest(RepositoryTest):
    def test_a_diff_applies_at_the_root_and_in_each_folder_above_the_file(self):
        names = ("a/x y.py", "a/a/x y.py", "a/a/a/x y.py", "b/x y.py", "x y.py")
        self.git("init")
        for made_in, path in ((".", "a/a/x y.py"), ("a", "a/x y.py"), ("a/a", "x y.py"), ("b", "../a/a"),
                              ("b", self.folder / "a/a/x y.py")):
            for applied_in in (".", "a", "a/a"):
                self.sources(*names)
                diff, said = self.finish(self.start("rewrite", *RENAME, path, "-g", f"!{self.folder}/a/a/a",
                                                    cwd=self.folder / made_in))
                self.assertEqual("outside the current folder" in said, made_in == "b")
                self.git("apply", folder=applied_in, stdin=diff.encode())
                self.assertEqual([name for name in names if "new" in self.text(name)], ["a/a/x y.py"])

    def test_outside_a_repository_names_are_from_the_current_folder(self):
        self.sources("a/x.py", "b/x.py")
        diff = self.finish(self.start("rewrite", *RENAME, ".", self.folder / "b", cwd=self.folder / "a"))[0]
        self.git("apply", "--unsafe-paths", folder="a", stdin=diff.encode())
        self.assertEqual(self.text("a/x.py") + self.text("b/x.py"), "new(1)\n" * 2)
