"""Stratego on large terms and large programs, and its generated C++."""
import re

from support import ENGINES, ROOT, SANITIZED, CliTest, wait_until

HEADER = "module m imports libstratego-lib\nsignature constructors F : a -> a  Z : a\nstrategies\n"
UNOPTIMISED = str(ROOT / "tests" / "unoptimised-c++")


class StrategoTest(CliTest):
    def results(self, body, *arguments):
        program = self.write("m.str", HEADER + body)
        return {self.output("run", program, "--engine", engine, *arguments) for engine in ENGINES}

    def test_a_list_of_five_million_and_a_term_a_million_deep(self):
        length, depth = (500_000, 100_000) if SANITIZED else (5_000_000, 1_000_000)
        body = f"""
          list = <copy> ({length}, 1); map(inc); topdown(try(inc)); bottomup(try(inc)); foldr(!0, add)
          deep = <repeat(!F(<id>) | {depth})> 0; topdown(try(inc)); bottomup(try(inc <+ ?F(<inc>)))
          main = !(<list>, <deep>)"""
        self.assertEqual(self.results(body), {f"({4 * length},{depth + 2})\n"})

    def test_innermost_does_not_walk_normal_forms_again(self):
        """A naive `innermost` would take 10^10 steps."""
        body = """
          Move : (F(x), y) -> (x, F(y))
          main = !(<repeat(!F(<id>) | 100000)> Z(), Z()); innermost(Move); Snd; term-size"""
        self.assertEqual(self.results(body, "--timeout", 120), {"100001\n"})

    def test_a_traversal_that_changes_nothing_copies_nothing(self):
        """Through sharing, a million nodes take only 21 cells. An unshared copy would exceed the memory limit."""
        body = "main = <repeat(!(<id>, <id>) | 20)> Z(); ?t; bottomup(try(?F(<id>))); topdown(id); ?t; !0"
        self.assertEqual(self.results(body, "--max-memory", "2M"), {"0\n"})

    def test_long_programs(self):
        rules = "".join(f"  R : F({n}) -> {n + 1}\n" for n in range(3000))
        body = f"{rules}  main = !(<R> F(<inc> 2998), <length> [{', '.join(['Z()'] * 100_000)}])"
        self.assertEqual(self.results(body), {"(3000,100000)\n"})

    def test_rules_for_many_strings_are_looked_up(self):
        """Trying the rules one by one would take 10^10 comparisons."""
        rules = "".join(f'  R : "k{n}" -> "k{n + 1}"\n' for n in range(2000))
        rounds = 100 if SANITIZED else 5000
        self.env["CXX"] = UNOPTIMISED
        self.assertEqual(self.results(f'{rules}  main = repeat(<repeat(R)> "k0" | {rounds})'), {'"k2000"\n'})

    def test_keys_that_differ_only_in_annotations_or_deep_down(self):
        """If these keys all had the same hash, the run would take 10^10 comparisons."""
        count = 10_000 if SANITIZED else 100_000
        body = f"""
          define = ?k; rules(R : k -> 1  Bag :+ 0 -> k)
          annotated = <range> {count}; map(!Z(){{<id>}}; define)
          deep = <repeat(define; !F(<id>) | {count})> Z()
          main = ((annotated; deep) /Bag\\ annotated); !(<all-keys-R; length>, <<bagof-Bag; nub; length> 0>)"""
        self.assertEqual(self.results(body, "--timeout", 120), {f"({2 * count},{count})\n"})

    def test_scopes_that_were_handed_out_are_freed(self):
        """All the scopes together would exceed the memory limit. The first is still referenced, so it must survive."""
        body = """
          handed-out = {| R : list := <range> 1000; rules(R : 1 -> list); (get /R\\ get); get |}
          get = dr-get-rule-set(|"R")
          scratch = dr-new-rule-set; dr-add-scope; dr-set-in-rule-set(|1, <range> 1000)
          main = handed-out => first; repeat(handed-out; scratch | 2000)
            ; <dr-set-rule-set(|"R")> first; <R; length> 1"""
        self.assertEqual(self.results(body, "--max-memory", "16M"), {"1000\n"})

    def test_a_long_quotation(self):
        lines = "".join(f"{n}=[x]\n" for n in range(5000))
        expected = "".join(f"{n}=v\\n" for n in range(5000))
        self.write("m.str", f'{HEADER}main = x := "v"; !$[{lines}]')
        self.assert_long_equal(self.output("run", "m.str", "--engine", "vm"), f'"{expected}"\n')

    def test_the_free_variables_of_a_long_chain(self):
        body = "main = <foldl(!(<Snd>, F(<Fst>)))> (<range> 200000, Z()); free-vars(\\ F(x) -> [x] \\, fail); length"
        self.assertEqual(self.results(body, "--timeout", "300"), {"200000\n"})

    def test_a_failure_leaves_the_output_file_as_it_was(self):
        output = self.write("out.aterm", "old")
        self.failure(1, "run", self.write("m.str", HEADER + "main = fail"), "-o", output)
        self.assertEqual(output.read_text(), "old")

    def test_the_cpp_is_short(self):
        program = self.write("m.str", "module m signature constructors Foo: a*a -> a\nstrategies\n  main = !Foo(1,2)")
        cpp = self.output("compile", program, "--emit-cpp", "-o", "-")
        function = re.search(r"^Word f_main\([^;]*?\) \{\n(.*?)^\}", cpp, re.M | re.S)
        self.assertEqual(function[1], "  // main = !Foo(1,2)\n  return build(m, s_Foo, integer(1), integer(2));\n")

    def test_a_compiled_tool_keeps_its_own_flags_and_its_text_stays_text(self):
        self.write("m.str", HEADER + 'main = io-wrap(!(<id>, "*/ ??/ \\\\ \\" )x\\"")) // \\\n')
        self.env["CXX"] = UNOPTIMISED
        self.output("compile", "m.str", "-o", "tool")
        self.output("-i", self.write("in", "F(1)"), "--output", "out", program=self.folder / "tool")
        self.assertEqual((self.folder / "out").read_text(), '(F(1),"*/ ??/ \\\\ \\" )x\\"")\n')

    def test_auto_starts_again_natively(self):
        self.write("m.str", HEADER + "main = <repeat(not(?0); dec)> 1000000000")
        self.assertIn("engine:    vm, then native\n", self.finish(self.start("run", "m.str", "--stats"))[1])

    def test_auto_repeats_no_effect_and_keeps_the_code_for_the_next_run(self):
        self.write("m.str", HEADER + 'main = say(!"once"); repeat(not(<file-exists> "go"))')
        process = self.start("run", "m.str", "--stats")
        wait_until(lambda: any(self.cache.glob("*.so")))
        self.write("go", "")
        self.assertRegex(self.finish(process)[1], r"\Aonce\nengine:    vm(, then native)?\n")
        self.assertRegex(self.finish(self.start("run", "m.str", "--stats"))[1], r"\Aonce\nengine:    native\n")
