"""Inputs just within and just beyond each limit in docs/limits.md, under a cap on memory and on processor time."""
import resource
import unittest

from support import ENGINES, ROOT, SANITIZED, CliTest, limited, nested

at_full_size = unittest.skipIf(SANITIZED, "the sanitizers make an input of this size too slow")


class CappedTest(CliTest):
    def start(self, *arguments, **options):
        def cap():
            limited(resource.RLIMIT_CPU, 600 if SANITIZED else 120)()
            if not SANITIZED:
                limited(resource.RLIMIT_AS, 6 << 30)()

        return super().start(*arguments, preexec_fn=cap, **options)

    def check_limit(self, name, text, limit, message, command="check"):
        """Checks that `text(limit)` is accepted, and `text(limit + 1)` is refused."""
        self.output(command, self.write(name, text(limit)))
        self.assertRegex(self.failure(2, command, self.write(name, text(limit + 1))), rf"{message}.*\[too-large\]")


class InputLimitTest(CappedTest):
    def sparse(self, size):
        with (self.folder / "huge.trm").open("w") as file:
            file.write("a = b; !")
            file.truncate(size)
        return "huge.trm"

    @at_full_size
    def test_a_file(self):
        self.assertEqual(self.output("reduce", self.sparse(1 << 30), "-e", "a", "--engine", "vm"), "b\n")
        self.assertIn("larger than the limit of 1 GB", self.failure(2, "check", self.sparse((1 << 30) + 1)))

    @at_full_size
    def test_symbols(self):
        def names(count):
            return "[" + ",".join(f"c{i}" for i in range(count * 200_000)) + "]"

        self.check_limit("many.aterm", names, 20, "different symbols", "convert")

    def test_errors_stop_at_fifty_and_long_lines_are_cut(self):
        self.assertNotIn("no more than", self.failure(2, "check", self.write("bad.trm", "f(X) = Y; " * 49)))
        stderr = self.failure(2, "check", self.write("bad.trm", "f(X) = Y; " * 10_000))
        self.assertEqual(stderr.count("error:"), 50)
        self.assertLess(max(map(len, stderr.splitlines())), 200)


class RuleLimitTest(CappedTest):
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


class StrategoLimitTest(CappedTest):
    HEADER = "module m imports libstratego-lib signature constructors F : a -> a  G : a * a -> a\n"

    def test_a_module(self):
        self.check_limit("m.str", lambda size: "module m //".ljust(size), 16 << 20, "is larger than 16 MB")

    def test_an_imported_term(self):
        def program(size):
            self.write("big.aterm", "1".ljust(size))
            return self.HEADER + "strategies main = import-term(big.aterm)"

        self.check_limit("m.str", program, 16 << 20, "is larger than 16 MB")

    def test_nesting(self):
        # The definition, the `!` and the number each count as one level of nesting.
        self.check_limit("m.str", lambda depth: f"{self.HEADER}strategies main = !{nested('F(', '1', depth - 3)}",
                         5000, "nested more than 5000", "run")

    def test_nesting_at_the_prompt_and_in_a_test(self):
        term = nested("F(", "1", 4990)
        self.write("m.str", f"{self.HEADER}strategies\n// test: !{term} => {term}")
        self.assertEqual(self.output("test", "-q", "m.str"), "1 passed, 0 failed\n")
        with self.write("entries", f"R : {term} -> 7\n!{term}\nR\n").open() as entries:
            self.assertEqual(self.output("repl", "m.str", stdin=entries).splitlines()[-1], "7")

    def test_arguments(self):
        self.check_limit("m.str", lambda count: f"{self.HEADER}strategies main = !({', '.join(['1'] * count)})", 250,
                         "250 arguments at most", "run")

    @at_full_size
    def test_terms_held_at_once(self):
        self.check_limit("m.str", lambda k: f"{self.HEADER}strategies main = !0; ![{', '.join(['<inc>'] * 2500 * k)}]",
                         1, "`main` holds too many terms", "run")

    @at_full_size
    def test_overlays(self):
        def program(depth):
            overlays = "".join(f"O{level + 1}() = G(O{level}(), O{level}())\n" for level in range(depth))
            return f"{self.HEADER}overlays O0() = 1\n{overlays}strategies main = !O{depth}()"

        self.check_limit("m.str", program, 20, "overlays expand to more than")


class GrammarLimitTest(CappedTest):
    def test_brackets(self):
        self.check_limit("g.ag", lambda depth: "DATA T | C\nWRAPPER " + nested("(", "T", depth), 200, "200 deep")

    def test_sets(self):
        def grammar(depth):
            return "".join(f"SET S{i} = S{i + 1}\n" for i in range(depth)) + f"DATA S{depth} | C\nWRAPPER S0"

        self.check_limit("g.ag", grammar, 200, "200 deep")

    def test_includes(self):
        def grammar(depth):
            for level in range(1, depth + 1):
                self.write(f"g{level}.ag", f'INCLUDE "g{level + 1}"' if level < depth else "DATA T | C")
            return 'INCLUDE "g1"'

        self.check_limit("g.ag", grammar, 200, "included more than 200 deep")

    @at_full_size
    def test_attributes(self):
        def grammar(size):
            constructors = " ".join(f"| C{i}" for i in range(1000))
            return f"DATA T {constructors}\nATTR T [ {' '.join(f'a{i} : Int' for i in range(size * 110))} | | ]"

        self.check_limit("g.ag", grammar, 18, "2000000 attributes")

    @at_full_size
    def test_steps_in_a_schedule(self):
        def grammar(steps_in_a_plan):
            constructors = " ".join(f"| C{i}" for i in range(500))
            results = " ".join(f"a{i} USE {{+}} {{0}} : Int" for i in range(steps_in_a_plan - 1))
            return f"DATA T {constructors}\nATTR T [ | | {results} ]\nWRAPPER T"

        self.check_limit("g.ag", grammar, 1000, "more than 500000 steps", "ag")


class Sdf3LimitTest(CappedTest):
    def test_the_size_of_a_module(self):
        self.check_limit("m.sdf3", lambda size: "module m".ljust(size), 4 << 20, "4 MB")

    def test_nesting(self):
        self.check_limit("m.sdf3", lambda depth: "module m syntax A = " + "(" * (depth - 1) + '"a"' + ")" * (depth - 1),
                         200, "nested more than 200 deep")

    def test_the_symbols_of_a_production(self):
        self.check_limit("m.sdf3", lambda count: "module m syntax A = " + '"a" ' * count, 1000, "1000")

    @at_full_size
    def test_productions(self):
        def productions(thousands):
            return "module m syntax " + "\n".join(f'A = "{i}" "x{j}"' for i in range(thousands) for j in range(1000))

        self.check_limit("m.sdf3", productions, 49, "50000")
