"""Times the page of `--trace-html` at 10,000 steps in Chromium: writing it, loading it, and going to a step."""
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from browser import Browser

STEPS = 10_000
RUNS = 5
JUMPS = 200
MAX_LOAD = 1000  # In ms.
MAX_STEP = 50

PEANO = Path(__file__).resolve().parents[1] / "examples" / "peano.trm"
RULES = """module fold
imports libstratego-lib
signature constructors Add : Int * Int -> Int
strategies
  main = bottomup(try(Fold))
  Fold : Add(a, b) -> <add> (a, b)
"""

# Reading offsetHeight forces the browser to lay out the page, so that the time includes layout.
LOAD = "document.body.offsetHeight, performance.getEntriesByType('navigation')[0].loadEventStart"
JUMP = """{{
  const slider = document.getElementById("slider");
  const start = performance.now();
  slider.value = {};
  slider.dispatchEvent(new Event("input"));
  document.body.offsetHeight;
  performance.now() - start;
}}"""


def balanced_sum(first: int, last: int) -> str:
    middle = (first + last) // 2
    return str(first) if first == last else f"Add({balanced_sum(first, middle)},{balanced_sum(middle + 1, last)})"


def main(pleach: str) -> int:
    terms = {"deep": "plus(" + "s(" * (STEPS - 1) + "z" + ")" * (STEPS - 1) + ",z)",
             "wide": f"[{','.join(f'Add({i},1)' for i in range(STEPS))}]",
             "bushy": balanced_sum(0, STEPS)}
    is_responsive = True
    browser = Browser()
    with tempfile.TemporaryDirectory() as scratch:
        rules, subject, page = (Path(scratch, name) for name in ("fold.str", "term", "trace.html"))
        rules.write_text(RULES)
        for name, term in terms.items():
            subject.write_text(term)
            command = [pleach, *(("reduce", str(PEANO)) if name == "deep" else ("run", str(rules))), "-i", str(subject)]
            writing, loading = [], []
            for _ in range(RUNS):
                start = time.perf_counter()
                subprocess.run([*command, "--trace-html", str(page)], stdout=subprocess.DEVNULL, check=True)
                writing.append((time.perf_counter() - start) * 1000)
                browser.open(page)
                loading.append(browser.evaluate(LOAD))
            if browser.evaluate("document.getElementById('counter').value") != f"Step 1 of {STEPS:,}":
                sys.exit(f"wrong result: the {name} page has not {STEPS} steps")
            jumps = [browser.evaluate(JUMP.format(1 + i * 7919 % STEPS)) for i in range(JUMPS)]
            load, step = statistics.median(loading), statistics.median(jumps)
            print(f"{name:6}{page.stat().st_size / 1e6:5.2f} MB, written in {statistics.median(writing):4.0f} ms, "
                  f"loaded in {load:4.0f} ms, a step in {step:4.1f} ms (at most {max(jumps):.0f})")
            is_responsive &= load <= MAX_LOAD and step <= MAX_STEP
    browser.close()
    return 0 if is_responsive else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
