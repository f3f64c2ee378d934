"""Times how fast `pleach convert` reads and writes syntax trees, using the times that --stats reports."""
import filecmp
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MEGABYTES = 50
RUNS = 5
MIN_ATERM_READ_RATE = 100  # In MB/s.

OPERATORS = ["Add", "Sub", "Mul", "Div", "Lt", "Eq", "And", "Or", "ArrayAccess", "FieldAccess"]
WORDS = ["i", "n", "x", "count", "result", "buffer", "index", "node", "getValue", "currentPosition"]


def expression(rng: random.Random, depth: int) -> str:
    roll = rng.random()
    name = f'"{rng.choice(WORDS)}{rng.randrange(100)}"'
    if depth == 0 or roll < 0.2:
        typed = f'Var({name}){{Typed(Int()),Line({rng.randrange(5000)})}}'
        return rng.choice([f"Var({name})", f"Var({name})", f"Int({rng.randrange(1000)})", "Null()", typed])
    if roll < 0.4:
        return f"Call({name},[{','.join(expression(rng, depth - 1) for _ in range(rng.randrange(4)))}])"
    return f"{rng.choice(OPERATORS)}({expression(rng, depth - 1)},{expression(rng, depth - 1)})"


def statement(rng: random.Random, depth: int) -> str:
    if depth == 0 or rng.random() < 0.6:
        return f"Assign({expression(rng, 0)},{expression(rng, 3)})"
    body = ",".join(statement(rng, depth - 1) for _ in range(rng.randrange(5)))
    return f"If({expression(rng, 2)},Block([{body}]),None())"


def program() -> str:
    rng = random.Random(1)
    functions: list[str] = []
    size = 0
    while size < MEGABYTES * 1e6:
        functions.append(f'Function("f{len(functions)}",[("a",Int())],{statement(rng, 4)})')
        size += len(functions[-1])
    return f"Program([{','.join(functions)}])\n"


def convert(pleach: str, source: Path, form: str, target: Path) -> tuple[float, float]:
    """Returns the best rates of reading and writing, in MB/s. Reading includes loading the file."""
    command = [pleach, "convert", str(source), "--to", form, "--stats"]
    reports = [subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True).stderr
               for _ in range(RUNS)]
    subprocess.run([*command, "-o", str(target)], stderr=subprocess.DEVNULL, check=True)
    reading, writing = (min(map(float, re.findall(rf"{what}: +(\S+)", "".join(reports))))
                        for what in ("reading", "writing"))
    return source.stat().st_size / reading / 1e6, target.stat().st_size / writing / 1e6


def main(pleach: str) -> int:
    read_rates = {}
    with tempfile.TemporaryDirectory() as scratch:
        original, back = Path(scratch, "original"), Path(scratch, "back")
        original.write_text(program())
        for form in ("aterm", "pretty", "json"):
            converted = Path(scratch, f"tree.{form}")
            _, write_rate = convert(pleach, original, form, converted)
            read_rates[form], _ = convert(pleach, converted, "aterm", back)
            if not filecmp.cmp(original, back, shallow=False):
                sys.exit(f"wrong result: the term did not come back from {form}")
            size = converted.stat().st_size / 1e6
            print(f"{form:7}{size:4.0f} MB, read at {read_rates[form]:4.0f} MB/s, written at {write_rate:4.0f} MB/s")
    return 0 if read_rates["aterm"] >= MIN_ATERM_READ_RATE else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
