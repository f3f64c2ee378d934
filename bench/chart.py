"""Draws docs/images/race.svg from the table of REC benchmarks in docs/performance.md."""
import math
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
SERIES = (("native", "#1b5e9e"), ("native, --no-memo", "#d9822b"), ("VM, --no-memo", "#8a8f98"))
TICKS = (0.001, 0.01, 0.1, 1, 10)
LEFT, TOP, WIDTH, ROW = 130, 70, 560, 20


def rows() -> list[tuple[str, list[float]]]:
    """Returns the name of each benchmark, with the ratios in the last columns of its row."""
    table = re.search(r"^\| benchmark .*?\n\n", (DOCS / "performance.md").read_text(), re.M | re.S)
    assert table is not None
    lines = [line.replace("*", "").strip("|").split("|") for line in table[0].strip().splitlines()[2:]]
    return [(cells[0].strip(), [float(cell) for cell in cells[-len(SERIES):]]) for cells in lines]


def x_of(ratio: float) -> float:
    return round(LEFT + WIDTH * math.log(max(ratio, TICKS[0]) / TICKS[0], TICKS[-1] / TICKS[0]), 1)


def chart() -> str:
    benchmarks = rows()
    bottom = TOP + ROW * len(benchmarks)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 30}" height="{bottom + 30}"'
             ' font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>',
             f'<text x="{LEFT}" y="20" font-size="14">CPU time, as a share of the faster of GHC and OCaml</text>']
    for number, (name, colour) in enumerate(SERIES):
        x = LEFT + 5 + 160 * number
        parts.append(f'<circle cx="{x}" cy="42" r="5" fill="{colour}"/><text x="{x + 10}" y="46">{name}</text>')
    for tick in TICKS:
        colour = "black" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{x_of(tick)} {TOP - ROW / 2}V{bottom - ROW / 2}" stroke="{colour}"/>')
        parts.append(f'<text x="{x_of(tick)}" y="{bottom + 10}" text-anchor="middle">{tick}</text>')
    for number, (name, ratios) in enumerate(benchmarks):
        y = TOP + ROW * number
        parts.append(f'<text x="{LEFT - 12}" y="{y + 4}" text-anchor="end">{name}</text>')
        parts.append(f'<path d="M{LEFT} {y}h{WIDTH}" stroke="#f0f0f0"/>')
        for ratio, (_, colour) in reversed(list(zip(ratios, SERIES))):
            parts.append(f'<circle cx="{x_of(ratio)}" cy="{y}" r="5" fill="{colour}" fill-opacity="0.85"/>')
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "images" / "race.svg").write_text(chart())
