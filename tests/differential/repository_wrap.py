"""Wraps every expression or statement, and unwraps it in a second run of pleach. That must restore the bytes."""

import difflib
import re
import textwrap

from judge import BEGIN, END, ROLE, walk
from repository_checkout import Checkout, Source, Tally, kind, line_at

# Errors that come from what a wrapper means, such as a new scope, and not from how the text is written.
SEMANTIC_ERRORS = re.compile(r"Export '.*' is not defined|not allowed in ambient|integer number too large")


def module(test: str, left: str, right: str) -> str:
    left, right = ("|[\n" + textwrap.indent(side, "    ") + "\n  ]|" for side in (left, right))
    return f"strategies main = bottomup(try(is-site; R))\n  is-site = {test}\nrules R: {left} -> {right}"


def without_needed_text(data: bytes, checkout: Checkout) -> bytes:
    """Removes the punctuation that wrapping may add and that unwrapping cannot know to remove.

    That is the inner parentheses of `w_((a, b))` and `w_((yield))`, those of `new (w_(A))`, the key of a shorthand
    `{a: w_(a)}`, and in Rust the comma of `=> w_({}),`.
    """
    data = re.sub(rb"(?<![\w$])([\w$]+): \1(?![\w$])", rb"\1", data)
    if checkout.language == "rust":
        return data.replace(b"},", b"}")
    strings = rb'''"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\''''
    dropped, brackets = set(), []
    for token in re.finditer(b"|".join([checkout.profile.comment, strings, rb"[][(){},]"]), data):
        at = token.start()
        if token[0] in (b"(", b"[", b"{"):
            brackets.append([at, data.startswith(b"(yield", at) or data.endswith((b"new ", b"@"), 0, at)])
        elif token[0] == b"," and brackets:
            brackets[-1][1] = True
        elif token[0] in (b")", b"]", b"}") and brackets:
            start, is_needed = brackets.pop()
            if is_needed and data[start:start + 1] + token[0] == b"()" and not data.endswith((b"for ", b"for"), 0,
                                                                                             start):
                dropped |= {start, at}
                # In `((a, b))` the outer pair is dropped too, since it is dropped from the original `(a, b)`.
                if data[start - 1:start] + data[at + 1:at + 2] == b"()" and brackets:
                    brackets[-1][1] = True
    return bytes(byte for at, byte in enumerate(data) if at not in dropped)


def hunks(old: bytes, new: bytes) -> list[tuple[int, bytes, bytes]]:
    """Returns each differing hunk: the number of its first line, from 1, its old text and its new text."""
    a, b = old.split(b"\n"), new.split(b"\n")
    return [(i + 1, b"\n".join(a[i:j]), b"\n".join(b[k:m]))
            for tag, i, j, k, m in difflib.SequenceMatcher(None, a, b).get_opcodes() if tag != "equal"]


def shared_lines(source: Source) -> set[int]:
    """Returns the numbers of the lines in which a statement follows other code, as in `if a: b`."""
    data = source.data
    starts = (node[BEGIN] for node in walk(source.verdict.tree) if node[ROLE] == "statement")
    return {data.count(b"\n", 0, at) + 1 for at in starts if data[data.rfind(b"\n", 0, at) + 1:at].strip()}


def compare(checkout: Checkout, sort: str, source: Source, restored: bytes, tally: Tally) -> bool:
    """Returns whether the only differences are those that no printer could avoid."""
    differences = hunks(source.data, restored)
    if sort == "expression":
        differences = hunks(*(without_needed_text(data, checkout) for data in (source.data, restored)))
    # Python's `with` must start a line, so wrapping `b` in `if a: b` adds a line break that unwrapping keeps.
    must_break = set()
    if sort == "statement" and checkout.language == "python" and source.verdict.tree:
        must_break = shared_lines(source)
    is_right = True
    for line, old, new in differences:
        is_layout = re.sub(rb"[\s;]", b"", old) == re.sub(rb"[\s;]", b"", new)
        # A wrapper's name needs a space after a keyword, as in `else{`.
        if re.sub(rb"\b(else|do|return|sizeof) ", rb"\1", old) == re.sub(rb"\b(else|do|return|sizeof) ", rb"\1", new):
            continue
        if is_layout and must_break.issuperset(range(line, line + old.count(b"\n") + 1)):
            continue
        cause = ("a wrapper stays" if re.search(rb"\bw_\b", new) else "white space or semicolons" if is_layout
                 else "brackets" if re.sub(rb"[\s(){}]", b"", old) == re.sub(rb"[\s(){}]", b"", new) else "other text")
        tally.add("other bytes", cause, f"{source.name}:{line}", original=old, result=new)
        is_right = False
    return is_right


def add_unselected(checkout: Checkout, sort: str, test: str, tally: Tally) -> None:
    """Lists the parser's nodes that pleach does not classify as that sort. This is not a failure."""
    found = checkout.search(f"strategies main = {test}")
    roles = ("expression", "call") if sort == "expression" else ("statement",)
    for source in checkout.judged:
        # Parsers differ on whether a statement includes its semicolon, attributes and decorators.
        ends = {end - cut for _, end in found[source.name] for cut in (0, source.data.endswith(b";", 0, end))}
        for node in walk(source.verdict.tree):
            place = node[BEGIN], node[END]
            is_found = place in found[source.name] or sort == "statement" and node[END] in ends
            if node[ROLE] in roles and not is_found:
                tally.add("not selected", kind(node), source.place(place[0]), node=source.data[place[0]:place[1]])


def check_wrapping(checkout: Checkout, sort: str, only: str) -> Tally:
    tally, profile = Tally(), checkout.profile
    wrapper = profile.expression_wrapper if sort == "expression" else profile.statement_wrapper
    if not wrapper:
        return tally
    test = f"is-{sort}"
    test = f"{test}; where({only})"
    wrapped = checkout.rewrite(module(test, "$x", wrapper), {source.name: source.data for source in checkout.sources})
    restored = checkout.rewrite(module("id", wrapper, "$x"), {name: each.data for name, each in wrapped.items()})
    # clang cannot judge wrapped code: a call changes the type and the constness of an expression.
    verdicts = {} if profile.is_clang else checkout.judge_variants(
        {source.name: wrapped[source.name].data for source in checkout.judged})

    for source in checkout.sources:
        there, back = wrapped[source.name], restored[source.name]
        tally.add_reports(source, there)
        tally.counts["wrapped"] += len(re.findall(rb"\bw_\b", there.data))
        for offset, message in verdicts[source.name].errors if source.name in verdicts else []:
            if not SEMANTIC_ERRORS.search(message):
                tally.add("invalid", message, source.name, result=line_at(there.data, offset) if offset else b"")
        if there.skipped:
            continue
        for (begin, end), cause in back.left:
            tally.add("left wrapped", cause, source.name, site=there.data[begin:end])
        if back.skipped:
            tally.add("refused", "unwrapping: " + back.skipped, source.name)
        elif back.data == source.data:
            tally.counts["files restored"] += 1
        elif compare(checkout, sort, source, back.data, tally):
            tally.counts["files restored but for needed " + ("punctuation" if sort == "expression"
                                                             else "white space")] += 1
    if not tally.counts["wrapped"]:
        tally.add("missed", "nothing was wrapped", checkout.language)
    add_unselected(checkout, sort, test, tally)
    return tally
