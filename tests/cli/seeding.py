"""Makes mistakes in Stratego text mechanically. It looks only at the text, and knows nothing of types."""

import random
import re
from dataclasses import dataclass

# Nothing is changed in comments, declarations of types, strings, characters and quotations of source code.
OPAQUE = re.compile(r"""//[^\n]*|^[^\n]* :: [^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\|\[.*?\]\|""", re.S | re.M)
APPLICATION = re.compile(r"(?<![\w-])[A-Z]\w*\(")
DEFINITION = re.compile(r"^  ([A-Za-z][\w-]{2,})(?:\([^()\n]*\))? *(?::(?!:)|=(?!>))", re.M)
KINDS = ("swapped arguments", "a list for a term", "a misspelt definition")


@dataclass(frozen=True)
class Mistake:
    kind: str
    file: str
    lines: range
    text: str  # The whole file, with the mistake in it.
    change: str


def blanked(text):
    """Returns `text` with `~` for each character of its opaque parts and of its string templates."""
    code = list(OPAQUE.sub(lambda part: re.sub(r"[^\n]", "~", part[0]), text))
    depth = 0
    for at, character in enumerate(code):
        if depth or (character == "[" and code[at - 1] == "$"):
            depth += (character == "[") - (character == "]")
            code[at] = character if character == "\n" else "~"
    return "".join(code)


def argument_lists(text):
    """Yields the start and end of each argument, for each constructor in a build, a match or a congruence."""
    code = blanked(text)
    for head in APPLICATION.finditer(code):
        cuts, depth = [head.end() - 1], 0
        for at in range(head.end(), len(code)):
            if depth == 0 and code[at] in ",)":
                cuts.append(at)
                if code[at] == ")":
                    break
            depth += (code[at] in "([{") - (code[at] in ")]}")
        spans = [(re.compile(r"\s*").match(text, start + 1).end(), end) for start, end in zip(cuts, cuts[1:])]
        yield [(start, end) for start, end in spans if start < end]


def mistakes_in(file, text):
    def edit(kind, start, end, new):
        lines = range(text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 2)
        return Mistake(kind, file, lines, text[:start] + new + text[end:], f"{text[start:end]} -> {new}")

    for arguments in argument_lists(text):
        for (a, b), (c, d) in zip(arguments, arguments[1:]):
            if text[a:b] != text[c:d]:
                yield edit(KINDS[0], a, d, text[c:d] + text[b:c] + text[a:b])
        for a, b in arguments:
            if text[a:b] not in ("_", "id"):
                yield edit(KINDS[1], a, b, f"[{text[a:b]}]")
    for head in DEFINITION.finditer(blanked(text)):
        name = head[1]
        if name != "main" and name[-1] != name[-2]:
            yield edit(KINDS[2], head.start(1), head.end(1), name[:-2] + name[-1] + name[-2])


def sample(mistakes, count, seed):
    """Returns `count` of the mistakes, with the same number of each kind, give or take one."""
    chance = random.Random(seed)
    shares = [(count + i) // len(KINDS) for i in reversed(range(len(KINDS)))]
    return [each for kind, share in zip(KINDS, shares)
            for each in chance.sample([mistake for mistake in mistakes if mistake.kind == kind], share)]
