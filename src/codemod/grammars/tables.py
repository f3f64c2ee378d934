"""tables.py NODE_MODULES OUTPUT: writes the tables of table.hpp, from languages/*.toml and the grammars."""
import json
import sys
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from automaton import Automaton, Grammar
from ebnf import read_rule
from initialisers import braced, flags, quoted
from precedence import Levels
from shapes import Shape

Language = dict[str, Any]

# The order matters: the first language that lists an extension owns it, and each comes after the one that it is `like`.
NAMES = ("cpp", "c", "python", "javascript", "typescript", "tsx", "java", "go", "rust", "json")


class Writer:
    """Writes the table of one language. Its rows hold offsets, not pointers, so the loader need not relocate them."""

    def __init__(self, name: str, language: Language, modules: Path) -> None:
        self.name, self.language = name, language
        grammar = Grammar(json.loads((modules / language["grammar"] / "src/grammar.json").read_text()), language)
        repaired = language.get("rules", {})
        grammar.rules.update({kind: read_rule(text, grammar.rules.get(kind)) for kind, text in repaired.items()})
        self.automata = grammar.automata(repaired)
        self.leaves = set(language.get("leaves", ()))
        for variant in language.get("variants", ()):
            self.automata.setdefault(variant["name"], self.automata[variant["kind"]])
        self.automata.update((extra, Automaton()) for extra in grammar.extras)
        self.extras = set(grammar.extras)
        self.numbers = {kind: number for number, kind in enumerate(self.automata)}
        self.expressions = set(grammar.kinds_of(language.get("expressions", ())))
        self.expressions |= {each["name"] for each in language.get("variants", ()) if each["kind"] in self.expressions}
        self.fragments = set(language.get("fragments", ()))
        # The grammar treats the other fragments as expressions.
        self.true_fragments = self.fragments - self.expressions
        self.expressions -= self.fragments
        self.blocks = set(language.get("blocks", ()))
        inside = {kind for block in self.blocks for edge in self.automata[block].edges for kind in edge.kinds}
        self.statements = {kind for kind in inside - self.expressions - self.fragments if self.automata[kind].edges}
        self.statements |= set(language.get("prefix_wrappers", ())) & self.automata.keys()
        self.texts: dict[str, int] = {}
        self.pool_size = 0
        self.kind_sets: dict[frozenset[str], int] = {}
        self.rows: dict[str, list[str]] = {"KindRow": [], "SlotRow": [], "FieldRow": [], "TokenRow": [], "EdgeRow": []}
        for kind, automaton in self.automata.items():
            self.add_kind(kind, automaton)

    def text(self, text: str) -> int:
        if text not in self.texts:
            self.texts[text] = self.pool_size
            self.pool_size += len(text.encode()) + 1
        return self.texts[text]

    def listed(self, key: str, kind: str) -> bool:
        return kind in self.language.get(key, ())

    def add_kind(self, kind: str, automaton: Automaton) -> None:
        shape = Shape(automaton, set(self.language.get("drop", {}).get(kind, ())))
        has_parts = any(edge.kinds or edge.label for edge in automaton.edges)
        is_constant = not shape.slots and len({edge.token for edge in automaton.edges} - {""}) > 1
        is_leaf = kind in self.leaves or not (has_parts or is_constant)
        self.rows["KindRow"].append(braced([self.text(kind), flags(
            "KindRow", is_leaf=is_leaf, is_name=is_leaf and kind.endswith(("identifier", "identifier_pattern")),
            is_string=self.listed("strings", kind), is_comment=kind in self.extras and "comment" in kind,
            is_expression=kind in self.expressions, is_statement=kind in self.statements, is_block=kind in self.blocks,
            is_expression_statement=kind == self.language.get("expression_statement"),
            is_lookalike=self.listed("lookalikes", kind),
            is_macro=self.listed("macros", kind), needs_lone_comma=self.listed("lone_comma", kind),
            is_never_flat=self.listed("never_flat_in", kind), is_not_in_block=self.listed("not_in_block", kind),
            is_tag=self.listed("tags", kind), shares_call_parentheses=self.listed("shares_call_parentheses", kind),
            is_tight=self.listed("tight", kind), ends_line=self.listed("ends_line", kind),
            needs_no_semicolon=self.listed("no_semicolon", kind), is_fragment=kind in self.fragments,
            is_parentheses=self.listed("parentheses", kind), is_prefix_wrapper=self.listed("prefix_wrappers", kind),
            is_optional_part=self.listed("optional_parts", kind), ends_in_body=self.listed("end_in_body", kind))]))
        if not is_leaf:
            self.add_shape(self.numbers[kind], shape)

    def add_shape(self, number: int, shape: Shape) -> None:
        for index, slot in enumerate(shape.slots):
            self.rows["SlotRow"].append(braced([number, flags(
                "SlotRow", is_list=slot.is_list, is_required=slot.is_required, repeats=slot.repeats,
                takes_unnamed=slot.takes_unnamed, has_commas=slot.has_commas,
                holds_statements=slot.kinds & self.statements,
                is_operand=len(slot.kinds & self.expressions) > 2 and not slot.has_commas
                and not slot.kinds & self.true_fragments)]))
            self.rows["FieldRow"] += [braced([number, self.text(label), index]) for label in slot.labels]
        for token in sorted(shape.mandatory - {"\n", "\0"} | {token for token, _ in shape.kept}):
            self.rows["TokenRow"].append(braced([number, self.text(token), flags(
                "TokenRow", is_kept=(token, False) in shape.kept, is_kept_in_field=(token, True) in shape.kept,
                is_mandatory=token in shape.mandatory)]))
        for edge in sorted(shape.edges, key=lambda each: each.source):
            role = ("node" if edge.kinds else "kept_token" if shape.is_part(edge) else "token" if edge.token else
                    "hidden" if edge.is_hidden_text else "nothing")
            if edge.token in ("\n", "\0"):
                role, edge = "hidden", replace(edge, token="")
            value = self.kind_sets.setdefault(edge.kinds, len(self.kind_sets)) if edge.kinds else self.text(edge.token)
            place = next((index for index, slot in enumerate(shape.slots) if edge.label in slot.labels), "no_slot")
            self.rows["EdgeRow"].append(braced([number, edge.source, edge.target, value, f"Step::{role}", place]))

    def arrays(self) -> str:
        pool = "\n".join(quoted(text)[:-1] + '\\0"' for text in self.texts)
        sets = [braced([braced(f"{bits >> shift & (2**64 - 1)}U" for shift in range(0, 320, 64))])
                for bits in (sum(1 << self.numbers[kind] for kind in kinds) for kinds in self.kind_sets)]
        text = f"constexpr char {self.name}_texts[] =\n{pool};\n"
        for row, items in {**self.rows, "KindSet": sets}.items():
            text += f"constexpr {row} {self.name}_{row}[] = {{\n" + ",\n".join(items) + "};\n"
        return text

    def table(self) -> str:
        def strings(entry: Language, *keys: str) -> list[str]:
            return [braced(map(quoted, entry.get(key, ()))) for key in keys]

        def string(entry: Language, *keys: str) -> list[str]:
            return [quoted(entry.get(key, "")) for key in keys]

        language = self.language
        levels = Levels(language.get("precedence", []))
        return braced([
            quoted(self.name), f"tree_sitter_{self.name}",
            *strings(language, "aliases", "extensions", "flatten", "contexts", "lookalike_contexts", "placeholders"),
            *strings(language, "fixed_callees", "may_be_type_in", "reserved_tokens"),
            *strings(language, "modifier_placeholders", "grouped"),
            *(braced(map(quoted, sorted(language.get(key, "").split()))) for key in ("keywords", "standard_modules")),
            *string(language, "block_context", "statement_placeholder", "empty_block", "statement_guard", "block"),
            *(str(language.get(key, False)).lower()
              for key in ("terminated", "preprocessor", "top_level_statements", "numbers_absorb_dot")),
            braced(braced(map(quoted, pair)) for pair in language.get("fields", {}).items()),
            braced(braced(string(each, "kind", "has", "lacks", "name")) for each in language.get("variants", ())),
            braced(braced(map(quoted, group)) for group in language.get("equivalent", ())),
            braced(braced([*strings(each, "in", "parts"), *string(each, "field")])
                   for each in language.get("omissible", ())),
            levels.operators(), levels.places(language.get("places", [])),
            levels.named[language.get("element", "primary")],
            f"{self.name}_texts", *(f"{self.name}_{row}" for row in (*self.rows, "KindSet"))])


def read_languages() -> dict[str, Language]:
    languages: dict[str, Language] = {}
    for name in NAMES:
        entry = tomllib.loads((Path(__file__).parent.parent / "languages" / f"{name}.toml").read_text())
        languages[name] = {**languages.get(entry.get("like", ""), {}), **entry}
    return languages


def main(modules: Path, output: Path) -> None:
    writers = [Writer(name, language, modules) for name, language in read_languages().items()]
    output.write_text("\n".join([
        "// Written by tables.py.", '#include "codemod/syntax/table.hpp"',
        *(f'extern "C" const TSLanguage* tree_sitter_{writer.name}();' for writer in writers),
        "namespace pleach::internal::codemod {", "namespace {", *(writer.arrays() for writer in writers), "}",
        "std::vector<Table> built_in_tables() {", "  return {", *(writer.table() + "," for writer in writers), "  };",
        "}", "}", ""]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
