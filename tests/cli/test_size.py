"""Deep terms, and both sides of each limit on a rule's size."""
import resource
import unittest

from support import ENGINES, ROOT, SANITIZED, CliTest, limited

DEPTH = 300_000 if SANITIZED else 10_000_000
RULES = """
    copy(z) = z;  copy(s(X)) = s(copy(X));  copy(link(X)) = link(copy(X));
    copy(cons(H, T)) = cons(H, copy(T));
    climb(z) = z;  climb(s(X)) = id(s(climb(X)));  climb(link(X)) = id(link(climb(X)));
    climb(cons(H, T)) = id(cons(H, climb(T)));
    id(X) = X;
    check(X) = same(copy(X), climb(X));
    same(X, X) = X;
"""


def nested(opening, core, depth):
    return opening * depth + core + ")" * depth


class DepthTest(CliTest):
    def test_a_deep_term_is_read_reduced_compared_and_printed(self):
        rules = self.write("deep.trm", RULES)
        for opening in ("s(", "link(", "cons(a,"):
            term = nested(opening, "z", DEPTH)
            self.write("input", f"check({term})")
            for flags in (*(("--engine", engine) for engine in ENGINES), ("--max-steps", 10 * DEPTH)):
                with self.subTest(opening=opening, flags=flags):
                    self.assert_long_equal(self.output("reduce", rules, "-i", "input", *flags), term + "\n")

    def test_a_deep_ground_term_in_a_rule_is_no_code(self):
        term = nested("cons(a,", "nil", DEPTH // 10)
        rules = self.write("ground.trm", f"f(X) = pair(X, {term});")
        for engine in ENGINES:
            self.assert_long_equal(self.output("reduce", rules, "-e", "f(b)", "--engine", engine), f"pair(b,{term})\n")

    def test_tail_calls_need_no_stack(self):
        rules = self.write("tail.trm", """
            run(z, A, B, C, D, E, F, G) = done;
            run(s(N), A, B, C, D, E, F, G) = back(N);
            back(N) = run(N, a, b, c, d, e, f, g);
            double(z) = z;  double(s(N)) = s(s(double(N)));
        """)
        for engine in ENGINES:
            self.assertEqual(self.output("reduce", rules, "-e", f"back({nested('double(', 's(z)', 22)})",
                                         "--max-memory", "1M", "--engine", engine), "done\n")

    @unittest.skipIf(SANITIZED, "AddressSanitizer reserves terabytes")
    def test_running_out_of_the_systems_memory_is_a_limit_too(self):
        rules = self.write("runaway.trm", "deep(X) = id(deep(X)); id(X) = X; wide(X) = wide(c(X, X));")
        for engine in ENGINES:
            for term in ("deep(a)", "wide(a)"):
                self.assertIn("[memory-limit]", self.failure(3, "reduce", rules, "-e", term, "--engine", engine,
                                                             preexec_fn=limited(resource.RLIMIT_AS, 600 << 20)))


class RuleSizeTest(CliTest):
    def both_sides(self, limit, rule, subject, result):
        self.env["CXX"] = str(ROOT / "tests" / "unoptimised-c++")
        self.write("large.trm", rule(limit))
        for engine in ENGINES:
            self.assert_long_equal(self.output("reduce", "large.trm", "-e", subject, "--engine", engine), result + "\n")
        self.write("large.trm", rule(limit + 1))
        self.assertRegex(self.failure(2, "check", "large.trm"),
                         r"large.trm:1:1: error: .* the limit is \d+ \[too-large")

    def test_arguments(self):
        def rule(count):
            return "f(X) = w({0}); w({0}) = v({0});".format(",".join(["X"] * count))

        self.both_sides(250, rule, "f(c(a))", "v(" + ",".join(["c(a)"] * 250) + ")")

    def test_patterns(self):
        self.both_sides(3998, lambda depth: f"f({nested('c(', 'X', depth)}) = X;", f"f({nested('c(', 'a', 3999)})",
                        "c(a)")

    def test_right_sides(self):
        self.both_sides(9999, lambda depth: f"f(X) = {nested('c(', 'X', depth)};", "f(a)", nested("c(", "a", 9999))

    def test_imports(self):
        for level in range(202):
            self.write(f"m{level}.rec", f"REC-SPEC M {f': M{level + 1}' if level < 201 else ''}\nEND-SPEC\n")
        self.output("check", "m1.rec")
        self.assertIn("imports nest more than 200 deep", self.failure(2, "check", "m0.rec"))

    def test_a_subject_may_be_wider_than_any_rule(self):
        rules = self.write("rules.trm", "a = b;")
        for engine in ENGINES:
            self.assertEqual(self.output("reduce", rules, "-e", "w(" + "a," * 999 + "a)", "--engine", engine),
                             "w(" + "b," * 999 + "b)\n")

    def test_a_file_beyond_a_gigabyte_is_refused_unread(self):
        with (self.folder / "huge.trm").open("w") as file:
            file.truncate((1 << 30) + 1)
        self.assertIn("larger than the limit of 1 GB", self.failure(2, "check", "huge.trm"))

    def test_errors_stop_at_fifty_and_long_lines_are_cut(self):
        stderr = self.failure(2, "check", self.write("bad.trm", "f(X) = Y; " * 10_000))
        self.assertEqual(stderr.count("error:"), 50)
        self.assertLess(max(map(len, stderr.splitlines())), 200)
