"""Terms may be as deep as memory allows."""
import resource
import unittest

from support import ENGINES, SANITIZED, CliTest, limited, nested

DEPTH = 300_000 if SANITIZED else 3_000_000
RULES = """
    copy(z) = z;  copy(s(X)) = s(copy(X));  copy(link(X)) = link(copy(X));
    copy(cons(H, T)) = cons(H, copy(T));
    climb(z) = z;  climb(s(X)) = id(s(climb(X)));  climb(link(X)) = id(link(climb(X)));
    climb(cons(H, T)) = id(cons(H, climb(T)));
    id(X) = X;
    check(X) = same(copy(X), climb(X));
    same(X, X) = X;
"""


class DepthTest(CliTest):
    def test_a_deep_term_is_read_reduced_compared_and_printed(self):
        rules = self.write("deep.trm", RULES)
        for opening in ("s(", "link(", "cons(a,"):
            term = nested(opening, "z", DEPTH)
            self.write("input", f"check({term})")
            for flags in (*(("--engine", engine) for engine in ENGINES), ("--max-steps", 10 * DEPTH)):
                with self.subTest(opening=opening, flags=flags):
                    self.assert_long_equal(self.output("reduce", rules, "-i", "input", *flags), term + "\n")

    def test_a_deep_ground_term_in_a_rule_is_stored_as_data(self):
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
