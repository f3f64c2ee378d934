"""Parses the EBNF under a language's `rules`, which describes repaired nodes, into the format of grammar.json."""
import re

from automaton import Rule

BLANK: Rule = {"type": "BLANK"}


def read_rule(text: str, original: Rule | None) -> Rule:
    """Parses one rule. `original` is the grammar's own rule, which `...` stands for."""
    words: list[str] = re.findall(r'"[^"]+"|\.\.\.|\w+:?|\S', text)[::-1]

    def choice() -> Rule:
        members = [sequence()]
        while words and words[-1] == "|":
            words.pop()
            members.append(sequence())
        return {"type": "CHOICE", "members": members}

    def sequence() -> Rule:
        members = []
        while words and words[-1] not in ("|", ")"):
            rule = item()
            if words and words[-1] in ("*", "+", "?"):
                repeat = {"*": "REPEAT", "+": "REPEAT1"}.get(words.pop())
                rule = {"type": repeat, "content": rule} if repeat else {"type": "CHOICE", "members": [rule, BLANK]}
            members.append(rule)
        return {"type": "SEQ", "members": members}

    def item() -> Rule:
        word = words.pop()
        if word == "(":
            rule = choice()
            words.pop()
            return rule
        if word == "..." and original:
            return original
        if word.startswith('"'):
            return {"type": "STRING", "value": word[1:-1]}
        if word.endswith(":"):
            return {"type": "FIELD", "name": word[:-1], "content": item()}
        return {"type": "SYMBOL", "name": word}

    return {"type": "PATTERN"} if text == "token" else choice()
