"""Swaps the operands of binary operators, turns first arguments into receivers, and searches for calls.

The judge's tree of a file gives the sites. The intended text is the file with each site rewritten and its moved parts
in parentheses. The judge must read pleach's result as it reads that text, outside the sites that are reported as left.
"""

import re
from collections import Counter
from typing import Callable, Iterator, NamedTuple, Optional

from judge import BEGIN, CHILDREN, END, LABEL, ROLE, Node, Verdict, walk
from repository_checkout import Checkout, Range, Rewritten, Source, Tally, contains, kind, line_at

VALUES = ("expression", "call")
# Only these new errors from clang count. Others come from macros, whose arguments need not be expressions.
SYNTAX_ERROR = re.compile(r"expected|extraneous|unterminated|parenthes")
DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(?:el)?if\b(?:\\\r?\n|.)*", re.M)


class Site(NamedTuple):
    range: Range
    kind: str
    parts: list[bytes | Range]  # Its new text. A range stands for the original's text there, itself rewritten.
    name: str = ""  # The name of the called function, if the site is a call.


def span(node: Node) -> Range:
    return node[BEGIN], node[END]


def operands(node: Node) -> list[Node]:
    """Returns the children in source order. In CPython's tree, a list of children is a node with its parent's range."""
    lists = (child[CHILDREN] if span(child) == span(node) else [child] for child in node[CHILDREN])
    return sorted((child for children in lists for child in children), key=span)


def grouped(node: Node) -> list[bytes | Range]:
    # Parentheses around a macro would regroup its body, which pleach cannot know.
    return [span(node)] if kind(node) in ("Macro", "Array", "Object", "Scalar") else [b"(", span(node), b")"]


def swap_site(checkout: Checkout, data: bytes, node: Node) -> Optional[Site]:
    if node[ROLE] not in VALUES or kind(node) == "Macro":
        return None
    children = operands(node)
    if len(children) != 2 or not all(child[ROLE] in VALUES for child in children):
        return None
    left, right = children
    before, between, after = (node[BEGIN], left[BEGIN]), (left[END], right[BEGIN]), (right[END], node[END])
    if checkout.language == "json":
        is_site = node[LABEL] == "Array"
    else:
        start, operator, end = (b" ".join(re.sub(checkout.profile.comment + rb"|[()\\]", b" ",
                                                 data[i:j]).split()).decode()
                                for i, j in (before, between, after))
        is_site = not start and not end and operator in checkout.profile.operators
    parts = [before, *grouped(right), between, *grouped(left), after]
    # In TypeScript, `(a) < (b), (c) > (d)` would be a call.
    is_ambiguous = checkout.language in ("typescript", "tsx") and data[slice(*between)].strip() == b"<"
    return Site(span(node), node[LABEL], [b"(", *parts, b")"] if is_ambiguous else parts) if is_site else None


def receiver_site(checkout: Checkout, data: bytes, node: Node) -> Optional[Site]:
    children = operands(node) if node[ROLE] == "call" and kind(node) != "Macro" else []
    if len(children) < 2 or children[1][ROLE] not in VALUES:
        return None
    callee, argument = children[:2]
    name = data[callee[BEGIN]:callee[END]]
    if callee[BEGIN] != node[BEGIN] or not re.fullmatch(rb"\w+",
                                                        name) or name.decode() in checkout.profile.keywords.split():
        return None
    if kind(argument) == "GeneratorExp" and argument[END] == node[END]:  # As in `f(x for x in y)`.
        return Site(span(node), kind(argument), [span(argument), b"." + name + b"()"], name.decode())
    gap = rb"(?:\s|" + checkout.profile.comment + rb")*+"
    opening = re.compile(rb"(?:%s\()+%s" % (gap, gap)).fullmatch(data, callee[END], argument[BEGIN])
    if not opening:
        return None
    depth = re.sub(checkout.profile.comment, b"", opening[0]).count(b"(") - 1
    closing = re.compile(rb"(?:%s\)){%d}%s(?:,|(?=\)))" % (gap, depth, gap)).match(data, argument[END])
    parts = [*grouped(argument), b"." + name + b"(", (closing.end(), node[END])] if closing else None
    return parts and Site(span(node), kind(argument), parts, name.decode())


def sites_in(checkout: Checkout, source: Source,
             site_at: Callable[[Checkout, bytes, Node], Optional[Site]]) -> list[Site]:
    sites = filter(None, (site_at(checkout, source.data, node) for node in walk(source.verdict.tree)))
    return list({site.range: site for site in sites}.values())


class Intended:
    """The intended text of a file, and the places that the sites and the left ranges have in it."""

    def __init__(self, source: Source, sites: list[Site], left: list[Range]):
        self.source, self.data = source, bytearray()
        self.placed: list[tuple[Range, Site]] = []
        self.left: list[Range] = []
        # In JavaScript, a statement that comes to start with a parenthesis would continue the line above.
        self.statement_starts = {child[BEGIN] for node in walk(source.verdict.tree) for child in node[CHILDREN]
                                 if child[LABEL] == "ExpressionStatement"
                                 and kind(node) in ("SourceFile", "Block", "ModuleBlock", "CaseClause",
                                                    "DefaultClause")}
        self.statement_starts &= {site.range[0] for site in sites}
        sites = [site for site in sites if not any(contains(each, site.range) for each in left)]
        self.write((0, len(source.data)), sorted([*sites, *(Site(each, "", []) for each in left)],
                                                 key=lambda site: (site.range[0], -site.range[1])))

    def write(self, stretch: Range, sites: list[Site]) -> None:
        sites, at = [site for site in sites if contains(stretch, site.range)], stretch[0]
        for index, site in enumerate(sites):
            begin, end = site.range
            if begin < at:
                continue
            self.data += self.source.data[at:begin]
            if site.parts and begin in self.statement_starts:
                self.statement_starts.remove(begin)
                self.data += b";"
            start, at = len(self.data), end
            if not site.parts:
                self.data += self.source.data[begin:end]
                self.left.append((start, len(self.data)))
                continue
            for part in site.parts:
                if isinstance(part, bytes):
                    self.data += part
                else:
                    self.write(part, sites[index + 1:])
            self.placed.append(((start, len(self.data)), site))
        self.data += self.source.data[at:stretch[1]]


def clang_label(node: Node) -> str:
    """Returns the label to compare. For large nodes it is only the kind, as their labels include inactive code."""
    return node[LABEL] if kind(node).endswith(("Binary", "Unary", "Name", "Member", "Literal")) else kind(node)


def differences(checkout: Checkout, wanted: Node, given: Node, left: list[Range]) -> Iterator[tuple[Node, Node]]:
    """Yields the outermost pairs of nodes that differ."""
    label = clang_label if checkout.profile.is_clang else lambda node: node[LABEL]
    stack = [(wanted, given)]
    while stack:
        a, b = stack.pop()
        if any(contains(each, span(a)) for each in left):
            continue
        these, those = ([child for child in node[CHILDREN] if child[LABEL] != "EmptyStatement"] for node in (a, b))
        if label(a) != label(b) or len(these) != len(those):
            # In lists of statements whose lengths differ, report the first wrong statement, not the whole list.
            pairs = zip(these, those) if these and these[0][ROLE] == "statement" else []
            yield next((inner for pair in pairs for inner in differences(checkout, *pair, left)), (a, b))
        else:
            stack.extend(zip(these, those))


def compare(checkout: Checkout, intended: Intended, wanted: Verdict, result: bytes, given: Verdict,
            tally: Tally) -> None:
    source = intended.source
    if wanted.errors and not checkout.profile.is_clang:
        offset, message = wanted.errors[0]
        tally.add("not judged", "the intended text is refused: " + message, source.name,
                  intended=line_at(intended.data, offset))
        return
    # clang reports type errors in both texts and recovers from them alike, so only new errors count.
    new_errors = Counter(message for _, message in given.errors) - Counter(message for _, message in wanted.errors)
    if new_errors and not checkout.profile.is_clang:
        offset, message = given.errors[0]
        tally.add("invalid", message, source.name, result=line_at(result, offset) if offset else b"")
        return
    wrong = []
    for a, b in differences(checkout, wanted.tree, given.tree, intended.left):
        wrong.append(span(a))
        near = [site.range[0] for place, site in intended.placed if contains(place, span(a))
                or contains(span(a), place)]
        tally.add("other tree", f"{kind(b)} for {kind(a)}", source.place(near[0]) if near else source.name,
                  intended=bytes(intended.data[a[BEGIN]:a[END]]), result=result[b[BEGIN]:b[END]])
    for message in [] if wrong else filter(SYNTAX_ERROR.search, new_errors):
        offset = next(offset for offset, each in given.errors if each == message)
        tally.add("invalid", re.sub("'.*'", "...", message), source.name, result=line_at(result, offset))
    ends = {node[END] for node in walk(wanted.tree)}
    for place, site in intended.placed:
        if not ends.intersection((place[1], place[1] - (site.parts[-1] == b")"))):
            tally.add("not judged", "the judge drops it from the intended text", source.place(site.range[0]),
                      site=source.data[site.range[0]:site.range[1]])
        elif not any(contains(each, place) or contains(place, each) for each in wrong):
            tally.counts["right"] += 1


def with_original_conditions(source: Source, result: Rewritten) -> bytes:
    """Restores the original `#if` conditions in a result, since swapping in them changes which code clang sees."""
    originals = iter(DIRECTIVE.findall(source.data))
    return DIRECTIVE.sub(lambda found: next(originals, found[0]), result.data)


def check_moves(checkout: Checkout, sites: dict[str, list[Site]], rules: str) -> Tally:
    """Rewrites with the strategy `R`, which `rules` defines, and compares each file with its intended text."""
    tally = Tally()
    found = checkout.search("strategies main = R\n" + rules)
    results = checkout.rewrite("strategies main = bottomup(try(R))\n" + rules,
                               {source.name: source.data for source in checkout.judged})
    intended, texts = {}, {}
    for source in checkout.judged:
        result = results[source.name]
        tally.add_reports(source, result)
        for site in sites[source.name]:
            if site.range not in found[source.name] and site.range not in dict(result.left):
                checkout.add_miss(tally, source, site.kind, site.range)
        matched = [site for site in sites[source.name] if site.range in found[source.name]]
        if not result.skipped and (matched or result.data != source.data):
            intended[source.name] = Intended(source, matched, [place for place, _ in result.left])
            texts[source.name] = with_original_conditions(source, result) if checkout.profile.is_clang else result.data
    wanted = checkout.judge_variants({name: bytes(each.data) for name, each in intended.items()})
    given = checkout.judge_variants(texts)
    for name, each in intended.items():
        compare(checkout, each, wanted[name], texts[name], given[name], tally)
    return tally


def check_swapping(checkout: Checkout) -> Tally:
    sides = [(f"$a {operator} $b", f"$b {operator} $a") for operator in checkout.profile.operators]
    rules = "".join(f"  R: |[ {left} ]| -> |[ {right} ]|\n" for left, right in sides or [("[$a, $b]", "[$b, $a]")])
    return check_moves(checkout, {each.name: sites_in(checkout, each, swap_site) for each in checkout.judged},
                       "rules\n" + rules)


def check_receivers(checkout: Checkout) -> Tally:
    if checkout.language == "json":
        return Tally()
    sites = {source.name: sites_in(checkout, source, receiver_site) for source in checkout.judged}
    # The rule is only for names that the judge knows as functions, and never as macros.
    macros = {word[0].decode() for source in checkout.judged for node in walk(source.verdict.tree)
              if checkout.profile.is_clang and kind(node) == "Macro"
              for word in [re.compile(rb"\w*").match(source.data, node[BEGIN])]}
    names = {site.name for each in sites.values() for site in each} - macros
    sites = {name: [site for site in each if site.name in names] for name, each in sites.items()}
    is_function = " <+\n    ".join(f'?"{name}"' for name in sorted(names)) or "fail"
    return check_moves(checkout, sites, f"  is-function = {is_function}\n"
                       "rules R: |[ $f($a, $rest...) ]| -> |[ $a.$f($rest...) ]| where <source-text; is-function> f")


def is_hidden_from_clang(nodes: list[Node], match: Range) -> bool:
    """Returns whether clang cannot confirm a match: it is a macro, a cast or a construction, or is in inactive code."""
    starting = [node for node in nodes if match[0] <= node[BEGIN] < match[1]]
    # Where clang elides a copy, the object's range ends with that of the copy.
    same = [kind(node) for node in starting if span(node) == match
            or kind(node) == "Construct" and node[BEGIN] == match[0] and node[END] == match[1] + 1]
    return not starting or any(kind(node) == "Macro" and node[BEGIN] == match[0] for node in starting) or any(
        re.fullmatch(r"Construct|CXX\w+CastExpr", each) for each in same)


def without_attachments(data: bytes, attributes: dict[int, int], place: Range) -> Range:
    """Trims Rust's attributes and the semicolon of Java's `super(...);` from a call, since parsers differ on them."""
    begin, end = place
    while begin in attributes:
        begin = re.compile(rb"(?:\s|//.*)*").match(data, attributes[begin]).end()
    return begin, end - data.endswith(b";", 0, end)


def check_calls(checkout: Checkout) -> Tally:
    tally = Tally()
    found = checkout.search("strategies main = " + " <+ ".join(f"?|[ {each} ]|" for each in checkout.profile.calls))
    for source in checkout.judged:
        nodes = list(walk(source.verdict.tree))
        attributes = dict(span(node) for node in nodes if checkout.language == "rust" and kind(node) == "Attribute")
        calls = {without_attachments(source.data, attributes, span(node)): node for node in nodes
                 if (node[LABEL] == "Array" if checkout.language == "json" else node[ROLE] == "call"
                     and kind(node) != "Macro")}
        matches = {without_attachments(source.data, attributes, match) for match in found[source.name]}
        tally.counts["right"] += len(matches & calls.keys())
        for call in sorted(calls.keys() - matches):
            checkout.add_miss(tally, source, " of ".join(map(kind, [calls[call], *calls[call][CHILDREN][:1]])), call)
        for match in sorted(matches - calls.keys()):
            if checkout.profile.is_clang and is_hidden_from_clang(nodes, match):
                tally.counts["in macros, casts or inactive code"] += 1
                continue
            around = min((node for node in nodes if contains(span(node), match)),
                         key=lambda node: node[END] - node[BEGIN])
            tally.add("no call", "in " + kind(around), source.place(match[0]), match=source.data[match[0]:match[1]])
    return tally
