"""Translates a specification into an OCaml program that prints what `pleach reduce` prints."""
import json
from textwrap import indent
from typing import Iterator

from clauses import Body, IfEqual, Let, Match, Pattern, Return, function_body, parameters
from spec import Apply, Spec, Term, identifier


def constructed(symbol: str, fields: list[str]) -> str:
    return f"(C_{identifier(symbol)} ({', '.join(fields)}))" if fields else f"C_{identifier(symbol)}"


def pattern(source: Pattern) -> str:
    if source.symbol is None:
        return source.name
    text = constructed(source.symbol, [pattern(field) for field in source.fields])
    return text if source.name == "_" else f"({text} as {source.name})"


def reachable(spec: Spec) -> dict[str, set[str]]:
    """Maps each function to those that it calls, directly or not."""
    callees = {name: {callee for rule in rules
                      for term in (rule.right, *(side for each in rule.conditions for side in (each.left, each.right)))
                      for callee in spec.calls(term)} for name, rules in spec.rules.items()}
    for middle in callees:
        for reached in callees.values():
            if middle in reached:
                reached |= callees[middle]
    return callees


class Translation:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.reaches = reachable(spec)

    def is_lazy(self, function: str) -> bool:
        """A recursive constant stays a function, since a value in a `let rec` makes all its calls indirect."""
        return not self.spec.signatures[function].arguments and function not in self.reaches[function]

    def term(self, source: Term) -> str:
        if isinstance(source, str):
            return source
        arguments = [self.term(argument) for argument in source.arguments]
        if source.symbol not in self.spec.rules:
            return constructed(source.symbol, arguments)
        name = f"f_{identifier(source.symbol)}"
        return f"(Lazy.force {name})" if self.is_lazy(source.symbol) else f"({name} {' '.join(arguments) or '()'})"

    def body(self, source: Body) -> str:
        match source:
            case Return(value):
                return self.term(value)
            case Let(name, value, rest):
                return f"let {name} = {self.term(value)} in\n{self.body(rest)}"
            case IfEqual(sort, left, right, then, otherwise):
                return (f"if {self.test(sort)} {self.term(left)} {self.term(right)} then (\n"
                        f"{self.nested(then)}\n) else (\n{self.nested(otherwise)})")
            case Match(subjects, clauses):
                arms = "".join(f"| {', '.join(map(pattern, left))} ->\n{self.nested(rest)}\n" for left, rest in clauses)
                return f"(match {', '.join(map(self.term, subjects))} with\n{arms}| _ -> raise No_rule_applies)"
        return "raise No_rule_applies"

    def nested(self, source: Body) -> str:
        return indent(self.body(source), "  ")

    def function(self, name: str) -> str:
        body = self.nested(function_body(self.spec, name))
        if self.is_lazy(name):
            return f"f_{identifier(name)} = lazy (\n{body})"
        arguments = parameters(len(self.spec.signatures[name].arguments))
        return f"f_{identifier(name)} {' '.join(arguments) or '()'} =\n{body}"

    def functions(self) -> Iterator[str]:
        """Defines callees first, and keeps each `let rec` as small as it can be, so that OCaml can inline."""
        groups: dict[frozenset[str], list[str]] = {}
        for name, reached in self.reaches.items():
            groups.setdefault(frozenset(reached | {name}), []).append(name)
        for _, names in sorted(groups.items(), key=lambda group: len(group[0])):
            keyword = "let rec " if names[0] in self.reaches[names[0]] else "let "
            yield keyword + "\nand ".join(map(self.function, names))

    def fields(self, constructor: str) -> list[str]:
        return [identifier(sort) for sort in self.spec.signatures[constructor].arguments]

    def numbered(self, constructor: str, prefix: str) -> str:
        return constructed(constructor, [f"{prefix}{number}" for number in range(len(self.fields(constructor)))])

    def data_type(self, sort: str) -> str:
        variants = [f"C_{identifier(name)} of t_{' * t_'.join(self.fields(name))}" if self.fields(name)
                    else f"C_{identifier(name)}" for name in self.spec.constructors[sort]]
        return f"t_{identifier(sort)} =\n  | " + "\n  | ".join(variants)

    def equality(self, sort: str) -> str:
        """Spells out equality, because OCaml's polymorphic `=` is much slower."""
        arms = "".join(
            f"\n  | {self.numbered(name, 'a')}, {self.numbered(name, 'b')} -> "
            + " && ".join(f"{self.test(field)} a{number} b{number}"
                          for number, field in enumerate(self.spec.signatures[name].arguments))
            for name in self.spec.constructors[sort] if self.fields(name))
        return f"equal_{identifier(sort)} a b = a == b || match a, b with{arms}\n  | _ -> false"

    def test(self, sort: str) -> str:
        """Returns the function that compares two terms of a sort. The values of an enumeration are plain integers."""
        return f"equal_{identifier(sort)}" if any(map(self.fields, self.spec.constructors[sort])) else "(==)"

    def printer(self, sort: str) -> str:
        arms = ""
        for name in self.spec.constructors[sort]:
            fields = '; put ","; '.join(f"print_{field} a{number}" for number, field in enumerate(self.fields(name)))
            arms += f"\n  | {self.numbered(name, 'a')} -> put {json.dumps(name)}"
            arms += f'; put "("; {fields}; put ")"' if fields else ""
        return f"print_{identifier(sort)} = function{arms or ' _ -> ()'}"

    def output(self, subject: Apply) -> str:
        sort = self.spec.signatures[subject.symbol].result
        return f'let () = print_{identifier(sort)} {self.term(subject)}; put "\\n"'


def translate(spec: Spec) -> str:
    translation = Translation(spec)
    return "\n\n".join([
        "exception No_rule_applies",
        "let buffer = Buffer.create 65536",
        "let flush_buffer () = Buffer.output_buffer stdout buffer; Buffer.clear buffer",
        "let put text = Buffer.add_string buffer text; if Buffer.length buffer > 60000 then flush_buffer ()",
        "type " + "\nand ".join(map(translation.data_type, spec.constructors)),
        "let rec " + "\nand ".join(map(translation.equality, spec.constructors)),
        "let rec " + "\nand ".join(map(translation.printer, spec.constructors)),
        *translation.functions(),
        *map(translation.output, spec.subjects),
        "let () = flush_buffer ()\n"])
