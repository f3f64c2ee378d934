"""syntax.py PLEACH [CHECKOUTS]: times parsing by an SDF3 grammar against tree-sitter, and the loading of grammars.

CHECKOUTS holds checkouts of metaborg/java-front and apache/commons-lang, in folders of those names. The default is
$PLEACH_CHECKOUTS. Without them, only the small grammar is timed.
"""
import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from measure import Run, fastest, from_empty_cache

RUNS = 7
MAX_MEMORY_RATIO = 40
MAX_GROWTH = 13  # For ten times the text.


def one_file(sources: list[Path]) -> bytes:
    """Joins Java files into one. Their package and import declarations, which cannot repeat, become comments."""
    return b"".join(re.sub(rb"(?m)^(?=(package|import) )", b"//", source.read_bytes()) for source in sources)


def small_grammar(productions: int) -> str:
    """A language of expressions and statements, half of its productions each, with a chain of priorities."""
    operators = range(productions // 2 - 4)
    statements = range(productions - len(operators) - 4)
    return "\n".join([
        "module small context-free start-symbols Stm",
        "lexical syntax ID = [a-z] [a-z0-9]*  LAYOUT = [\\ \\n]",
        "lexical restrictions ID -/- [a-z0-9]  context-free restrictions LAYOUT? -/- [\\ \\n]",
        "template options keyword -/- [a-z0-9]  ID = keyword {reject}",
        "context-free syntax Exp.Var = ID  Exp = <(<Exp>)> {bracket}",
        *(f"Exp.Op{each} = <<Exp> op{each} <Exp>> {{left}}" for each in operators),
        *(f'Stm.Do{each} = <do{each} <{{Exp ", "}}*> {{ <Stm*> }}>' for each in statements),
        "context-free priorities " + " > ".join(f"Exp.Op{each}" for each in operators)])


def check(title: str, value: float, limit: float, unit: str) -> bool:
    print(f"{title:<62}{value:9.2f} {unit:<5} (at most {limit:g}){'' if value <= limit else '  MISSED'}")
    return value <= limit


def cold(command: list[str | Path]) -> Run:
    return min((from_empty_cache(command) for _ in range(RUNS)), key=lambda each: each.wall)


def race_java(pleach: Path, checkouts: Path, folder: Path) -> list[bool]:
    grammar: list[str | Path] = ["--grammar", checkouts / "java-front/lang.java/syntax/metaborg-java.sdf3",
                                 "--start", "Start"]
    sources = sorted((checkouts / "commons-lang/src/main/java").rglob("*.java"))
    text = one_file(sources)
    for name, content in (("empty", b"class A {}"), ("once", text), ("tenfold", text * 10)):
        (folder / f"{name}.java").write_bytes(content)

    def parse(name: str, flags: list[str | Path]) -> Run:
        return fastest([pleach, "parse", folder / f"{name}.java", "--to", "aterm", *flags], folder, RUNS)

    ours, theirs = parse("once", grammar), parse("once", [])
    tenfold, warm = parse("tenfold", grammar), parse("empty", grammar)
    megabytes = len(text) / 2**20
    print(f"{len(sources)} files, {megabytes:.1f} MB. With loading and writing the term: SDF3 {ours.cpu:.3f} s, "
          f"{megabytes / ours.cpu:.1f} MB/s; tree-sitter {theirs.cpu:.3f} s, {megabytes / theirs.cpu:.1f} MB/s")
    return [check("CPU time, of tree-sitter's", ours.cpu / theirs.cpu, 1, ""),
            check("peak memory, of the size of the text", ours.megabytes / megabytes, MAX_MEMORY_RATIO, ""),
            check("ten times the text, of the time for it once", tenfold.cpu / ours.cpu, MAX_GROWTH, ""),
            check("loading Java's grammar and parsing one class, empty cache",
                  1000 * cold([pleach, "parse", folder / "empty.java", *grammar]).wall, 1000, "ms"),
            check("the same again", 1000 * warm.wall, 50, "ms")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pleach", type=Path)
    parser.add_argument("checkouts", type=Path, nargs="?", default=os.environ.get("PLEACH_CHECKOUTS"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "small.sdf3").write_text(small_grammar(50))
        (folder / "small.txt").write_text("do1 a op2 (b op3 c), d { do2 { } }\n")
        small = cold([arguments.pleach, "parse", folder / "small.txt", "--grammar", folder / "small.sdf3"])
        verdicts = [check("loading 50 productions and parsing one line, empty cache", 1000 * small.wall, 20, "ms")]
        if arguments.checkouts:
            verdicts += race_java(arguments.pleach, arguments.checkouts, folder)
        else:
            print("Java is left out: name the folder of the checkouts, or set PLEACH_CHECKOUTS")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
