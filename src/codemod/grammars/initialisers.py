"""Formats values as C++ initialisers."""
import json
from collections.abc import Iterable


def quoted(text: str) -> str:
    return json.dumps(text).replace("?", "\\?")


def braced(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def flags(kind: str, **conditions: object) -> str:
    return " | ".join(f"{kind}::{name}" for name, holds in conditions.items() if holds) or "0"
