"""The page that `--trace-html` writes, driven in Chromium as a user would."""
import json
import signal
import sys
import unittest

from support import ENGINES, PEANO, ROOT, SANITIZED, SPIN, CliTest, numeral

sys.path.append(str(ROOT / "bench"))
from browser import CHROMIUM, Browser  # noqa: E402

MOST_ELEMENTS = 1500
AWKWARD = r'''"</script><!-- <img src=x onerror='window.ran=1'> \"q\" &amp; \\ é\n\000\377"'''
RULES = """module renew
imports libstratego-lib
signature constructors
  Old : a -> b
  New : a * String -> b
rules
  Renew : Old(x) -> New(x, "</script><script>window.ran=1</script>")
strategies
  main = alltd(Renew)
"""
ENDINGS = """module endings
imports libstratego-lib
signature constructors
  Int : Int -> Exp
  Neg : Exp -> Exp
  Add : Exp * Exp -> Exp
rules
  Cancel : Neg(Neg(x)) -> x
  Small : Int(n) -> Int(n) where <lt> (n, 10)
  Insist : Int(n) -> Int(n) with <lt> (n, 10)
  Refuse : Int(77) -> <fatal-err(|"too large")>
  Spoil : Int(77) -> "text"
  Hang : Int(77) -> <debug; repeat(id)>
  Grow : Int(77) -> <rec x(x; inc)>
strategies
  start = !Add(Neg(Neg(Int(1))), Neg(Int(77))); alltd(Cancel)
  failing = start; Add(Small, Neg(Small))
  scoped = start; {| R : rules(R : 1 -> 2); Add(Small, Neg(Small)) |}
  insisting = start; alltd(Insist)
  refusing = start; alltd(Refuse)
  spoiling = start; alltd(Spoil)
  hanging = start; alltd(Hang)
  growing = start; alltd(Grow)
  leaving = start; <exit> 0
  backtracking = start; try(alltd(Small); fail); alltd(Spoil)
  settling = start; rules(R : 1 -> 2); (/R\\* (alltd(Small); rules(R : 1 -> 3)))
  tool = output-wrap(failing)
"""
DESKTOP, UPRIGHT, SIDEWAYS = (1280, 760), (390, 720), (667, 375)
WAE = ROOT / "examples" / "plt" / "wae.str"


def bush(depth):
    return "Leaf()" if depth == 0 else f"Fork({bush(depth - 1)},{bush(depth - 1)})"


class PageTest(CliTest):
    def trace(self, *arguments, status=0):
        page = self.folder / "trace.html"
        page.unlink(missing_ok=True)
        self.finish(self.start(*arguments, "--trace-html", page, errors="replace"), status)
        return page

    def trace_ending(self, strategy, *flags, status=0):
        self.write("endings.str", ENDINGS)
        return self.trace("run", "endings.str", "-m", strategy, *flags, status=status)

    def trace_renewal(self, term):
        return self.trace("run", self.write("rules.str", RULES), "-i", self.write("term", term))


class FileTest(PageTest):
    def test_the_engine_makes_no_difference(self):
        pages = {self.trace("reduce", PEANO, "-e", "times(s(z), s(z))", "--engine", engine).read_text()
                 for engine in ENGINES}
        self.assertEqual(len(pages), 1)

    def test_the_page_grows_with_the_steps_and_not_with_the_term_at_each(self):
        deep = self.trace("reduce", PEANO, "-e", f"plus({numeral(9999)}, z)")
        self.assertLess(deep.stat().st_size, 1_000_000)
        wide = self.trace_renewal(f"[{','.join(f'Old({i})' for i in range(10_000))}]")
        self.assertLess(wide.stat().st_size, 2_000_000)


@unittest.skipUnless(CHROMIUM, "Chromium is not installed; `scripts/need browser` installs it")
class BrowserTest(PageTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        if SANITIZED and "fail" not in self.id():
            self.skipTest("it tests the page's script, and not how pleach ends a run")
        super().setUp()
        self.browser.resize(*DESKTOP)

    def tearDown(self):
        self.assertEqual(self.browser.events_named("Runtime.exceptionThrown"), [])
        requests = self.browser.events_named("Network.requestWillBeSent")
        self.assertEqual([sent["type"] for sent in requests], ["Document"])

    def texts(self, selector):
        return self.browser.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)")

    def text(self, selector):
        (only,) = self.texts(selector)
        return only

    def choose(self, selector, value):
        self.browser.evaluate(f"""{{
            const control = document.querySelector({json.dumps(selector)});
            control.value = {json.dumps(value)};
            for (const kind of ["input", "change"]) control.dispatchEvent(new Event(kind)); }}""")

    def is_visible(self, selector):
        return self.browser.evaluate(f"document.querySelector({json.dumps(selector)}).offsetHeight > 0")

    def assert_small(self):
        self.assertLess(self.browser.evaluate("document.querySelectorAll('*').length"), MOST_ELEMENTS)

    def box(self, selector):
        return self.browser.evaluate(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")

    def has_focus(self, selector):
        return self.browser.evaluate(f"document.activeElement.matches({json.dumps(selector)})")

    def assert_in_sight(self, selector, within):
        """Checks that `selector` matches, and that each match lies wholly inside `within` and inside the window."""
        overhangs = self.browser.evaluate(f"""{{
            const frame = document.querySelector({json.dumps(within)}).getBoundingClientRect();
            [...document.querySelectorAll({json.dumps(selector)})].map(e => e.getBoundingClientRect()).map(box =>
                box.height === 0 ? 999 : Math.max(frame.left - box.left, frame.top - box.top,
                    box.right - Math.min(frame.right, innerWidth), box.bottom - Math.min(frame.bottom, innerHeight)))
        }}""")
        self.assertLessEqual(max(overhangs), 0, selector)

    def assert_failure(self, page, why, where, marked=None):
        self.browser.open(page)
        self.assert_in_sight("#failed", "header")
        self.assertRegex(self.text("#failed"), f"^The run failed: .*{why}")
        self.browser.press("End")
        self.assertEqual((self.text("#counter"), self.texts(".row b")[-1]), ("Failed", "Failed"))
        self.assertTrue(self.is_visible("#failure"))
        self.assertIn(why, self.text("#failure-message"))
        self.assertRegex(self.text("#failure-place"), f"^{where}")
        if marked is not None:
            self.assertEqual(self.texts("#after .marked text"), marked)

    def interrupted(self, *arguments):
        """Returns the page of a run that gets Ctrl-C once it has written to stderr."""
        page = self.folder / "trace.html"
        process = self.start(*arguments, "--trace-html", page,
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        self.finish(process, -signal.SIGINT)
        return page

    def test_a_failure_is_shown_where_it_is_in_the_program_and_in_the_term(self):
        for engine in ENGINES:
            for strategy, why, line in (("failing", "`failing` failed", 9), ("insisting", "`with` failed", 10),
                                        ("refusing", "exited with status 1", 11)):
                page = self.trace_ending(strategy, "--engine", engine, status=1)
                self.assert_failure(page, why, f"endings.str:{line}:", ["Int", "77"])
                self.assertEqual(self.texts("#after .node text"), ["Add", "Int", "Neg", "1", "Int", "77"])
                self.assertEqual(self.texts(".row.discarded"), [])
            self.assertIn("too large", self.text("#failure-details"))
            self.assert_failure(self.trace_ending("scoped", "--engine", engine, status=1), "`scoped` failed",
                                "endings.str:", ["Int", "77"])

    def test_an_error_in_the_input_is_shown_where_it_is_in_the_input(self):
        self.write("free.wae", "{with {x 5} {+ x y}}")
        for engine in ENGINES:
            page = self.trace("run", WAE, "--from", "sexpr", "-i", "free.wae", "--engine", engine, status=1)
            self.assert_failure(page, "free identifier `y`", "free.wae:1:18$", ["Id", '"y"'])
            self.assertIn("{with {x 5} {+ x y}}", self.text("#failure-details"))

    def test_a_run_fails_on_its_input_or_its_output(self):
        self.write("term", "Neg(1)")
        for engine in ENGINES:
            flags = ("--engine", engine)
            self.assert_failure(self.trace_ending("spoiling", "--output-sort", "Exp", *flags, status=1),
                                "the result is not of sort Exp", "$", ['"text"'])
            self.assertIn("Add.2 > Neg.1", self.text("#failure-details"))
            self.assert_failure(self.trace_ending("spoiling", "-i", "term", "--input-sort", "Exp", *flags, status=2),
                                "the input is not of sort Exp", "term:1:")
            self.assertFalse(self.is_visible("#panes"))
            self.assert_failure(self.trace_ending("spoiling", "-o", "/dev/full", *flags, status=2), "No space", "$")
            self.assert_failure(self.trace("reduce", PEANO, "-e", "z", "-o", "/dev/full", *flags, status=2),
                                "No space", "$")

    def test_a_limit_is_a_failure(self):
        self.write("spin.trm", SPIN)
        self.write("grow.trm", "grow(X) = s(grow(X));")
        memory = "4M" if SANITIZED else "20M"
        for engine in ENGINES:
            flags = ("--engine", engine)
            # With the native engine, this time limit is reached during compilation.
            self.assert_failure(self.trace_ending("hanging", "--timeout", "0.05", *flags, status=3), "time limit", "")
            self.assert_failure(self.trace_ending("hanging", "--max-steps", "1000", *flags, status=3), "1000 steps",
                                "endings.str:13:", ["Int", "77"])
            self.assert_failure(self.trace_ending("growing", "--max-memory", memory, *flags, status=3), "memory limit",
                                "endings.str:14:")
            self.assert_failure(self.trace("reduce", "spin.trm", "-e", "a", "-e", "p(a, spin(b))", "--max-steps", "5",
                                           *flags, status=3), "5 steps", "spin.trm:1:", ["spin", "b"])
            self.assert_failure(self.trace("reduce", "grow.trm", "-e", "grow(a)", "--max-memory", memory, *flags,
                                           status=3), "memory limit", "grow.trm:1:")

    def test_a_failure_after_the_page_is_full(self):
        self.write("spin.trm", SPIN)
        page = self.trace("reduce", "spin.trm", "-e", "spin(a)", "--max-steps", "100001", status=3)
        self.assert_failure(page, "100001 steps", "spin.trm:1:")
        self.assertEqual((self.is_visible("#cut"), self.is_visible("#panes")), (True, False))

    def test_ctrl_c_is_a_failure(self):
        self.write("endings.str", ENDINGS)
        self.write("spin.trm", "go = spin(a);\n" + SPIN)
        for engine in ENGINES:
            self.assert_failure(self.interrupted("run", "endings.str", "-m", "hanging", "--engine", engine),
                                "interrupted", "endings.str:13:", ["Int", "77"])
            self.assert_failure(self.interrupted("reduce", "spin.trm", "-e", "go", "--trace-only", "go", "--engine",
                                                 engine), "interrupted", "spin.trm:")

    def test_a_failure_that_the_library_reports_is_traced_to_its_rule(self):
        for engine in ENGINES:
            self.assert_failure(self.trace_ending("tool", "--engine", engine, status=1), "status 1", "endings.str:27:")
            self.assertRegex(self.text("#failure-details"),
                             r"rewriting failed\n.*a failure in `Small` \(endings.str:9\), on Int\(77\)")

    def test_an_exit_with_success_is_no_failure(self):
        for engine in ENGINES:
            self.browser.open(self.trace_ending("leaving", "--engine", engine), "#end")
            self.assertEqual((self.is_visible("#failed"), self.text("#counter")), (False, "End"))

    def test_the_notice_leads_to_the_failure_on_any_screen(self):
        page = self.trace_ending("insisting", status=1)
        for size in (DESKTOP, UPRIGHT, SIDEWAYS):
            self.browser.resize(*size)
            self.browser.open(page)
            self.browser.click("#failed")
            self.assert_in_sight("#failure h2", "#failure")
            self.assert_in_sight("#after .marked rect", "#after .canvas")

    def test_steps_that_were_thrown_away_are_marked(self):
        for engine in ENGINES:
            for strategy, cause in (("backtracking", "backtracking in `backtracking` (endings.str:25)"),
                                    ("settling", "another round of the fixed point in `settling` (endings.str:26)")):
                self.browser.open(self.trace_ending(strategy, "--engine", engine), "#2")
                self.assertEqual(self.texts(".row.discarded span"), ["2"])
                self.assertIn("3 steps, 1 discarded", self.text("#summary"))
                self.assertEqual((self.text("#discard"), self.text("#after b")),
                                 (f"Discarded by {cause}", "Discarded result"))
                self.choose("#filter", "kept")
                self.assertEqual(self.texts(".row span"), ["•", "1", "3", "•"])
                self.assertEqual((self.is_visible("#discard"), self.text("#after b")), (False, "Result"))

    def test_the_steps_of_a_condition_that_fails_are_marked(self):
        rules = self.write("pick.trm", "f(X) = X; pick(X) = one if f(X) = a; pick(X) = two if f(X) = b;")
        self.browser.open(self.trace("reduce", rules, "-e", "pick(b)"))
        self.assertEqual((self.texts(".row.discarded span"), self.text("#counter")), (["1"], "Step 1 of 3"))

    def test_a_focused_node_leaves_the_other_keys_alone(self):
        self.browser.open(self.trace_renewal("[Old(A(B())),Old(2)]"))
        for _ in range(20):
            if not self.has_focus("#before .focus"):
                self.browser.press("Tab")
        for key, drawn in (("Enter", ["Old", "+2"]), (" ", ["Old", "A", "B"])):
            self.browser.press(key)
            self.assertEqual((self.texts("#before .marked text"), self.has_focus("#before .focus")), (drawn, True))
        self.assertEqual(self.browser.evaluate("document.querySelector('#play').ariaPressed"), "false")
        self.browser.press("Tab")
        self.assertTrue(self.has_focus("#before .node:not(.focus)"))
        self.browser.press("Tab", shift=True)
        self.assertTrue(self.has_focus("#before .focus"))
        self.browser.press("ArrowRight")
        self.assertEqual((self.text("#counter"), self.has_focus("#before *")), ("Step 2 of 2", True))

    def test_the_redex_and_the_result_are_in_sight_on_any_screen(self):
        wide = f"Wide({','.join(f'ConstructorWithALongName{i}()' for i in range(8))})"
        redexes = (f"Old({bush(5)})", f"Old({wide})", f"A(B(C(D(E(F({bush(3)},Old({bush(2)})))))))")
        page = self.trace_renewal(f"[{','.join(redexes)}]")
        for size in (DESKTOP, UPRIGHT, SIDEWAYS):
            self.browser.resize(*size)
            for step in (1, 2, 3):
                self.browser.open(page, f"#{step}")
                for side in ("#before", "#after"):
                    self.assert_in_sight(f"{side} .marked rect", f"{side} .canvas")
                    self.assertGreater(self.box(f"{side} .focus rect")["height"], 15)
                self.assert_in_sight("#rule-name, #unfold, #views, #slider, #next, #counter, #theme", "body")

    def test_a_button_shows_the_list_on_a_small_screen(self):
        page = self.trace("reduce", PEANO, "-e", "plus(s(z), z)")
        for size in (UPRIGHT, SIDEWAYS):
            self.browser.resize(*size)
            self.browser.open(page)
            self.assertFalse(self.is_visible("#steps"))
            self.browser.click("#list")
            self.browser.click("#row-2")
            self.assertEqual((self.text("#counter"), self.is_visible("#steps")), ("Step 2 of 2", False))

    def test_the_slider_stays_at_its_end(self):
        page = self.trace("reduce", PEANO, "-e", f"plus({numeral(20)}, z)")
        for size in (DESKTOP, UPRIGHT, SIDEWAYS):
            self.browser.resize(*size)
            self.browser.open(page)
            slider = self.box("#slider")
            middle = slider["top"] + slider["height"] / 2
            self.browser.mouse("mousePressed", slider["left"] + 20, middle)
            for kind, inset in (("mouseMoved", 3), ("mouseMoved", 2), ("mouseMoved", 1), ("mouseReleased", 1)):
                self.browser.mouse(kind, slider["right"] - inset, middle)
                self.assertEqual((self.text("#counter"), self.box("#slider")), ("End", slider))

    def test_what_was_unfolded_stays_so(self):
        self.browser.open(self.trace_renewal(f"Old({bush(8)})"))
        folded = self.texts("#before .node")
        self.browser.click("#before .node[aria-expanded=false]")
        unfolded = self.texts("#before .node")
        self.assertGreater(len(unfolded), len(folded))
        for size in ((1279, 760), UPRIGHT, SIDEWAYS):
            self.browser.resize(*size)
            self.assertEqual((self.texts("#before .node"), self.has_focus("#before .node")), (unfolded, True))
        for key in "as":
            self.browser.press(key)
        self.assertEqual(self.texts("#before .node"), unfolded)

    def test_unfold_all(self):
        self.browser.open(self.trace_renewal(f"[{'Leaf(),' * 20}{'A(B(' * 10}Old({bush(6)}){'))' * 10},Old(Leaf())]"))
        folded = self.texts("#before .node")
        self.browser.click("#unfold")
        for _ in range(2):
            self.assertEqual(self.texts("#before .node").count("Leaf"), 20 + 64 + 1)
            self.assertEqual(self.texts(".node[aria-expanded=false]"), [])
            self.assert_in_sight("#before .focus rect", "#before .canvas")
            self.browser.press("ArrowRight" if self.text("#counter") == "Step 1 of 2" else "ArrowLeft")
        left = self.box("#before .focus")["left"]
        self.browser.press("ArrowRight", shift=True)
        self.assertLess(self.box("#before .focus")["left"], left)
        self.browser.press("u")
        self.assertEqual(self.texts("#before .node"), folded)

    def test_unfold_all_is_limited_on_a_huge_term(self):
        rules = self.write("vast.trm", "d(z, X) = X; d(s(N), X) = d(N, p(X, X));")
        deep = "p(" * 5000 + f"plus({numeral(60)}, z)" + ",a)" * 5000
        for arguments in ((rules, "-e", f"d({numeral(60)}, a)"), (PEANO, "-e", deep)):
            self.browser.open(self.trace("reduce", *arguments, "--max-steps", "50", status=3), "#50")
            self.browser.press("u")
            self.assertIn(len(self.texts("#before .node")), range(2000, 2200))
            self.assert_in_sight("#before .focus rect", "#before .canvas")

    def test_a_step_shows_its_redex_its_result_and_its_rule(self):
        self.browser.open(self.trace("reduce", PEANO, "-e", "plus(s(z), plus(z, z))"))
        self.assertEqual(self.text("#counter"), "Step 1 of 3")
        self.assertEqual(self.texts("#before .node text"), ["plus", "s", "plus", "z", "z", "z"])
        self.assertEqual(self.texts("#before .marked text"), ["plus", "z", "z"])
        self.assertEqual(self.texts("#after .node text"), ["plus", "s", "z", "z"])
        self.assertEqual(self.texts("#after .marked text"), ["z"])
        self.assertIn("plus(z, Y) = Y", self.text("#rule-text"))
        self.assertTrue(self.text("#rule-place").endswith("peano.trm:2:1"))

        self.browser.click("#next")
        self.assertEqual(self.texts("#panes code"), ["plus(s(z), z)", "s(plus(z, z))"])
        self.browser.press("End")
        self.assertEqual((self.text("#counter"), self.text("#after code")), ("End", "s(z)"))
        self.browser.press("ArrowLeft")
        self.browser.click("#views [value=before]")
        self.assertEqual((self.is_visible("#before"), self.is_visible("#after")), (True, False))
        self.browser.press("s")
        self.browser.click(".row")
        self.assertEqual((self.text("#counter"), self.text("#after code")), ("Start", "plus(s(z), plus(z, z))"))

    def test_playing_stops_at_the_end(self):
        self.browser.open(self.trace("reduce", PEANO, "-e", "plus(s(z), z)"))
        self.choose("#speed", "25")
        self.browser.press(" ")
        self.browser.evaluate("""new Promise(done => setInterval(() => {
            if (document.querySelector("#play").ariaPressed === "false") done(); }, 10))""")
        self.assertEqual(self.text("#counter"), "End")

    def test_the_filter_holds_for_the_list_and_the_keys(self):
        self.browser.open(self.trace("reduce", PEANO, "-e", "times(s(s(z)), s(z))"))
        self.choose("#filter", self.browser.evaluate(
            "[...document.querySelectorAll('#filter option')].find(o => o.text.endsWith(':3:1 (2)')).value"))
        self.assertEqual(self.texts(".row span"), ["4", "6"])
        self.browser.press("ArrowRight")
        self.assertEqual(self.text("#counter"), "Step 6 of 7")

    def test_the_theme_follows_the_system_and_then_the_user(self):
        self.browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
        self.browser.open(self.trace("reduce", PEANO, "-e", "z"))
        for scheme in ("dark", "light"):
            self.assertEqual(self.browser.evaluate("getComputedStyle(document.body).colorScheme"), scheme)
            self.browser.click("#theme")

    def test_text_stays_text(self):
        self.browser.open(self.trace("run", self.write('<b>"&.str', RULES), "-i", self.write("in", f"Old({AWKWARD})")))
        self.assertEqual(self.text("#before code"), f"Old({AWKWARD})")
        self.assertEqual(self.text("#before .string title"), AWKWARD)
        self.assertEqual(self.text("#rule-text"), RULES.splitlines()[6].strip())
        self.assertIn('<b>"&.str:7:3', self.text("#rule-place"))
        self.assertEqual(self.browser.evaluate("[typeof ran, document.scripts.length, document.images.length]"),
                         ["undefined", 2, 0])

    def test_ten_thousand_steps_down_a_deep_term(self):
        self.browser.open(self.trace("reduce", PEANO, "-e", f"plus({numeral(9999)}, z)"), "#7000")
        self.assertEqual(self.text("#counter"), "Step 7,000 of 10,000")
        self.assertEqual(self.texts("#before .marked text"), ["plus", "s ×3,000", "z", "z"])
        self.assertIn("7000", self.texts(".row span"))
        above = self.text("#before .more text")
        self.browser.click("#before .node.more")
        self.assertNotEqual(self.text("#before .more text"), above)
        for step in (1, 5000, 10_000):
            self.choose("#slider", step)
            self.assertEqual(self.text("#counter"), f"Step {step:,} of 10,000")
            self.assert_small()

    def test_ten_thousand_steps_along_a_wide_term(self):
        self.browser.open(self.trace_renewal(f"[{','.join(f'Old({i})' for i in range(10_000))}]{{Note()}}"), "#5001")
        self.assertEqual(self.text("#before code"), "Old(5000)")
        self.assertEqual(self.texts("#before .node > text:first-of-type")[:9],
                         ["[ ]", "4,998 more", "New", "New", "Old", "Old", "Old", "4,997 more", "{ }"])
        self.assert_small()
        self.browser.click("#before .node.more")
        self.assertEqual(self.texts("#before .more text"), ["4,990 more", "4,997 more"])
        self.browser.click("#before .node:not(.more)[aria-expanded=false]")
        self.assertIn("4990", self.texts("#before .number text"))

    def test_a_run_past_the_limit_says_that_it_was_cut(self):
        self.browser.open(self.trace("reduce", PEANO, "-e", f"times({numeral(50)}, {numeral(2000)})"))
        self.assertTrue(self.is_visible("#cut"))
        self.assertIn("100,000 steps", self.text("#cut"))
        self.browser.press("End")
        self.assertEqual(self.text("#counter"), "Step 100,000 of 100,000")
        self.assert_small()
