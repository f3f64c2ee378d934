# flake8: noqa
"""Model-written scoping puzzles for `tests/differential/names`. The code is only compiled."""
from __future__ import annotations
import os.path
import json as codec, sys
from . import sibling
from ..package.module import thing as other, item

try:
    import fast
except ImportError:
    fast = None


def late_bindings(flag, /, item=item, *rest: other, key: "other" = sys, **named) -> item:
    print(os, codec, sibling, sys, error, first, "é", rest, named)
    del os
    import pickle as codec
    for sibling, (first, *more) in flag:
        sys += 1
    try:
        with key as (a, [b, c]), item as d.attribute:
            return a, b, c, more, dict(key=key).key
    except fast.Error as error:
        raise error


def comprehensions(x, rows):
    squares = [x for x in x if x]
    nested = {x: [y for y in x for x in y] for x in rows}
    found = any((last := row) for row in rows)
    return squares, nested, found, last, row, [lambda x=x: x for x in (lambda: x)()]


def counters():
    count = total = 0

    def bump(step=count):
        nonlocal count
        global total, made
        count += step
        total = made = count
        return lambda: (total, count)

    return bump, total, made


def classes(item, sys, decorate):
    @decorate(item)
    class Local(item, metaclass=sys):
        item = 1
        doubled = [item for _ in range(item)]
        sys = sys
        __hidden = decorate

        def method(self, default=item, *, __private: Local = None):
            return item, self.item, Local, __private, self.__hidden, super().method()

    return Local


def patterns(subject, Point):
    match subject:
        case Point(x=x, y=[y, *others]) if x:
            return x, y, others
        case {"key": value, Point.origin: _, **remaining}:
            return value, remaining
        case (1 | 2) as small:
            return small
        case os.sep:
            return subject


async def strings(value, width, shown):
    import xml.dom
    from math import pi, tau as turn
    declared: int
    return f"{value!r:{width}} {shown=}", xml.dom, pi, turn, declared, [each async for each in value]
