"""`pleach check` finds mistakes that are made mechanically in the example compiler.

With PLEACH_ALL_MISTAKES=1, it tries every mistake and not a sample, and prints how many of each kind are found.
"""
import os
import re
import shutil
from collections import Counter

import seeding
from support import ROOT, CliTest

SPRIG = ROOT / "examples" / "sprig"


class SeededMistakes(CliTest):
    def places(self, mistake=None):
        """Returns the places of the diagnostics, and those of their notes."""
        shutil.copytree(SPRIG, self.folder, dirs_exist_ok=True)
        if mistake:
            (self.folder / mistake.file).write_text(mistake.text)
        report = self.start("check", "sprig.str", "--grammar", "Sprig.sdf3").communicate()[1]
        return [{(file, int(line)) for file, line in re.findall(start + r"(\S+?):(\d+):\d+: ", report, re.M)}
                for start in ("^", "^  note: ")]

    def test_nine_in_ten_are_reported_at_their_line(self):
        self.assertEqual(self.places(), [set(), set()])
        mistakes = [each for file in sorted(SPRIG.glob("*.str"))
                    for each in seeding.mistakes_in(file.name, file.read_text())]
        tries_all = "PLEACH_ALL_MISTAKES" in os.environ
        tried, reported, noted, missed = Counter(), Counter(), Counter(), []
        for each in mistakes if tries_all else seeding.sample(mistakes, 50, seed=1):
            lines = {(each.file, line) for line in each.lines}
            diagnostics, notes = self.places(each)
            tried[each.kind] += 1
            if lines & diagnostics:
                reported[each.kind] += 1
            else:
                noted[each.kind] += bool(lines & notes)
                missed.append(f"{each.file}:{each.lines[0]}: {each.change}")
        for kind in seeding.KINDS if tries_all else ():
            print(f"{kind}: {reported[kind]} of {tried[kind]} at their line, and {noted[kind]} more in a note")
        self.assertGreaterEqual(reported.total(), 0.9 * tried.total(), "\n".join(missed))
