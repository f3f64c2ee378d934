"""Translates a specification into a Haskell program that prints what `pleach reduce` prints.

The extension `Strict` makes fields, arguments and local bindings strict, so the program does the same work as the rules
do, and builds no thunks. A constant is a top-level binding, which is evaluated when it is first used.
"""
import json
from textwrap import indent

from clauses import Body, IfEqual, Let, Match, Pattern, Return, function_body, parameters
from spec import Apply, Spec, Term, identifier

HEADER = """{-# LANGUAGE EmptyCase, EmptyDataDeriving, Strict #-}
module Main (main) where

import Data.ByteString.Builder (Builder, char7, hPutBuilder, string7)
import System.IO (stdout)"""


def applied(head: str, arguments: list[str]) -> str:
    return f"({head} {' '.join(arguments)})" if arguments else head


def together(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def pattern(source: Pattern) -> str:
    if source.symbol is None:
        return source.name
    text = applied(f"C_{identifier(source.symbol)}", [pattern(field) for field in source.fields])
    return text if source.name == "_" else f"{source.name}@{text}"


def term(spec: Spec, source: Term) -> str:
    if isinstance(source, str):
        return source
    prefix = "f_" if source.symbol in spec.rules else "C_"
    return applied(prefix + identifier(source.symbol), [term(spec, argument) for argument in source.arguments])


def body(spec: Spec, source: Body) -> str:
    """Returns an indented expression."""
    match source:
        case Return(value):
            text = term(spec, value)
        case Let(name, value, rest):
            text = f"let {name} = {term(spec, value)} in\n{body(spec, rest)}"
        case IfEqual(_, left, right, then, otherwise):
            text = (f"if {term(spec, left)} == {term(spec, right)} then\n{body(spec, then)}\n"
                    f"else\n{body(spec, otherwise)}")
        case Match(subjects, clauses):
            arms = "\n".join(f"{together([pattern(each) for each in left])} ->\n{body(spec, rest)}"
                             for left, rest in clauses)
            text = f"case {together([term(spec, subject) for subject in subjects])} of\n{indent(arms, '  ')}"
        case None:
            text = 'error "no rule applies"'
    return indent(text, "  ")


def function(spec: Spec, name: str) -> str:
    arguments, result = spec.signatures[name]
    head = f"f_{identifier(name)}"
    return (f"{head} :: {' -> '.join(f'T_{identifier(sort)}' for sort in (*arguments, result))}\n"
            f"{' '.join((head, *parameters(len(arguments))))} =\n{body(spec, function_body(spec, name))}")


def data_type(spec: Spec, sort: str) -> str:
    variants = [" T_".join([f"C_{identifier(name)}", *map(identifier, spec.signatures[name].arguments)])
                for name in spec.constructors[sort]]
    return f"data T_{identifier(sort)}{' = ' if variants else ''}{' | '.join(variants)} deriving Eq"


def printer(spec: Spec, sort: str) -> str:
    head = f"print_{identifier(sort)}"
    lines = [f"{head} :: T_{identifier(sort)} -> Builder", f"{head} value = case value of"]
    for name in spec.constructors[sort]:
        sorts = spec.signatures[name].arguments
        names = parameters(len(sorts))
        fields = " <> char7 ',' <> ".join(f"print_{identifier(each)} {field}" for each, field in zip(sorts, names))
        lines.append(f"  {term(spec, Apply(name, names))} -> string7 {json.dumps(name)}"
                     + (f" <> char7 '(' <> {fields} <> char7 ')'" if fields else ""))
    return "\n".join(lines)


def output(spec: Spec, subject: Apply) -> str:
    sort = spec.signatures[subject.symbol].result
    return f"  hPutBuilder stdout (print_{identifier(sort)} {term(spec, subject)} <> char7 '\\n')"


def translate(spec: Spec) -> str:
    return "\n\n".join([
        HEADER,
        *(data_type(spec, sort) for sort in spec.constructors),
        *(printer(spec, sort) for sort in spec.constructors),
        *(function(spec, name) for name in spec.rules),
        "main :: IO ()\nmain = do",
        *(output(spec, subject) for subject in spec.subjects),
        "  pure ()\n"])
