"""Python 3.11, after the grammar in its language reference."""

import sys

from judge import CHILDREN, JUDGES, LABEL
from language import Language, Rule, lines, templates

BINARY = "+ - * / // % @ ** << >> & | ^ and or".split()
COMPARISONS = ["<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not"]
OPERATORS = BINARY + COMPARISONS

GRAMMAR = {
    "file": lines(r"""
        $block  async def f():\n\t$block  async def f():\n\t$block  def f():\n\t$block
    """),
    "NAME": lines("a  b  c  d") * 12 + lines("é  match  type  print  case  exec  _"),
    "LITERAL": lines(r"""
        1  0  1.  .5  1e3  0xf  1_0  2j  None  True  ...  'q'  "q"  b'q'  r'\d'  'p'␣"q"  '''p¶␣␣q'''  '#'  ()  []  {}
    """),
    "e": ["$NAME", "$NAME", "$LITERAL", "$LITERAL", "($e)", "($e)", *["$operation"] * 12, *["$primary"] * 9, *lines("""
        -$e  +$e  ~$e  not $e  not $e  await $e  await $e  $e if $e else $e  $e if $e else $e  $e if $e else $e
        lambda: $e  lambda $lambda_parameters: $e  ($NAME := $e)  (yield)  (yield $values)  (yield from $e)
    """)],
    "operation": [f"$e {operator} $e" for operator in OPERATORS] + lines("""
        $e < $e <= $e  $e ** $e  $e and $e  $e or $e  $e+$e  $e-$e  $e*$e  $e/$e  $e<$e
    """),
    "primary": lines("""
        $e.p  $e.p  $e.p($arguments)  $e()  $e($arguments)  $e($arguments)  $e($named $clauses)  $e[$subscript]
        $e[$subscript]  [$elements]  {$elements}  ($element,)  ($element, $elements)  {$pairs}  [$named $clauses]
        {$named $clauses}  ($named $clauses)  {$e: $e $clauses}  $FORMATTED
    """),
    "FORMATTED": lines('''
        f"{$e}"  f'p{$e!r}q'  f"{$e:>4}"  f"{a:{$e}}"  f"{a:{$e}.{$e}}"  f"""{␣$e}"""  f"{{{$e}}}"  "p"␣f"{$e}"
    '''),
    "named": lines("$e  $e  $e  $e  $NAME := $e"),
    "element": lines("$named  $named  *$e"),
    "elements": lines("$element  $element, $element  $element, $element,  $element, $elements"),
    "values": lines("$e  $e  $e  $e  $e, $e  $e,  *$e, $e"),
    "value": lines("$values  $values  $values  $values  yield $values  yield from $e"),
    "pairs": lines("$e: $e  **$e  $e: $e, $pairs  $e: $e,"),
    "arguments": lines("$named  $named, $arguments  $e,  *$e  **$e  k=$e  $e, k=$e  *$e, k=$e, **$e"),
    "subscript": lines("$named  $e  $e:  :$e  $e:$e  $e:$e:$e  ::$e  :  $e, $e  $e,  $e:$e, $e  *$e"),
    "clauses": lines("""
        for x in $e  for $target in $e if $e  for x in $e for y in $e  for x in $e if $e if $e  async for x in $e
    """),
    "target": lines("x  x  $e.p  $e[$subscript]  x, y  (x, $target)  [x, *y]  x,"),
    "lambda_parameters": lines("x  x=$e  *x  x, /, y=$e  *, x=$e, **y"),
    "parameters": lines("x  x=$e  x: $t  x: $t = $e  *x: $t  **x: $t  x, /, y, *, z=$e  *x: *$e  x, y,"),
    "t": lines("$e  $e  $e  $e[$t]  $e[$t, $t]  $t | $t  $e.p  $e[[$t], $t]"),
    "pattern": lines("""
        x  1  -1  1+2j  'q'  None  a.b  [$pattern, *y]  (x, 1)  {'k': $pattern, **y}  A($pattern, k=1)  1 | 2  [1] as y
    """),
    "block": lines(r"$s  $s  $s  $s  $s\n$s  $s\n\n$s\n$s"),
    "s": lines(r"$simple  $simple  $simple  $simple  $compound  $compound  $compound  $compound  $semicolons"),
    "semicolons": lines("$separated; $separated  $simple;  $separated; $separated; $separated"),
    "separated": ["$simple"],
    "inline": ["$simple"],
    "simple": lines("""
        $values  $values  x = $value  x = $value  $target = $value  x = y = $value  x += $value  $e.p **= $value
        x: $t  x: $t = $value  $e.p: $t = $e  return $values  return $values  return  yield $values  yield from $e
        assert $e  assert $e, $e  raise $e  raise $e from $e  raise  del $target  del $e.p, $e[$e]  pass  global g
        import p.q as r, s  from . import p  from p import (q as r, s,)  print($arguments)  type($e).p = $e
    """),
    "compound": lines(r"""
        if $named:\n\t$block  if $named: $inline  if $e:\n\t$block\nelse:\n\t$block  if $e: $inline\nelse: $inline
        if $e:\n\t$block\nelif $named:\n\t$block\nelse:\n\t$block  while $named:\n\t$block  while $e: $inline
        while $e:\n\t$block\n\tbreak\nelse:\n\t$block  for $target in $values:\n\t$block  for x in $values: $inline
        for x in $e:\n\t$block\n\tcontinue\nelse:\n\t$block  async for x in $e:\n\t$block
        with $e:\n\t$block  with $e as $target:\n\t$block  with $e, $e as x: $inline  with ($e as x, $e):\n\t$block
        async with $e as x:\n\t$block  try:\n\t$block\nfinally:\n\t$block  try:\n\t$block\nexcept $e:\n\t$block
        try: $inline\nexcept $e as x:\n\t$block\nexcept:\n\t$block\nelse:\n\t$block
        try:\n\t$block\nexcept* $e:\n\t$block  def g($parameters):\n\t$block  def g() -> $t:\n\t$block
        async def g($parameters) -> $t: $inline  @$named\ndef g():\n\t$block  @$e\n@$e\nclass A:\n\t$block
        class A($arguments):\n\t$block  class A: $inline  match $values:\n\tcase $pattern:\n\t\t$block
        match $named:\n\tcase $pattern if $named:\n\t\t$block\n\tcase _: $inline
    """),
    # Captures that are written without parentheses only as an argument or as a subscript.
    "generator": ["$named $clauses"],
    "tuple": lines("$e, $e  $e,  *$e, $e"),
}

STATEMENT = "s s separated inline"

RULES = [
    *[Rule("put", "e", "MARK($named1)", "$named1")] * 12,
    Rule("put", "e", "MARK($generator1)", "$generator1", source="MARK(($generator1))"),
    Rule("put", "e", "MARK[$e1]", "g($e1)"),
    *(Rule("put", "e", "MARK($e1, $e2)", f"$e1 {operator} $e2") for operator in OPERATORS),
    *templates("put", "e", "MARK($named1)", """
        -$named1  +$named1  ~$named1  not $named1  await $named1  $named1.p  $named1()  $named1[0]  a[$named1]
        a[$named1:]  lambda: $named1  lambda x=$named1: x  yield $named1  yield from $named1  (x := $named1)  [$named1]
        [*$named1]  {**$named1}  g(*$named1)  g(**$named1)  g(k=$named1)  ($named1,)  f"{$named1}"  f'{$named1!r:>4}'
        [x for x in $named1]  [x for x in a if $named1]  ($named1 for x in a)  $named1 ** $named1
    """),
    *templates("put", "e", "MARK($e1, $e2)", """
        $e1 if $e2 else 0  0 if $e1 else $e2  {$e1: $e2}  $e1[$e2]  $e1($e2)  $e1 < $e2 < 1  $e1, $e2  -$e1 ** -$e2
        not $e1 in $e2  ($e1 + $e2) * 2
    """),
    *templates("put", "e", "MARK", "a or b  1  -1  lambda: 0  a if b else c  a, b  'q'  a.b  {1: 2}"),
    *templates("put", "t", "MARK[$e1]", "$e1 | None  list[$e1]  $e1"),
    *templates("put", "e", "MARK($arguments1...)", "g($arguments1...)  a.g(0, $arguments1...)"),
    *templates("put", "e", "[MARK, $elements1...]", "[$elements1...]  {$elements1...}  g($elements1...)"),
    *templates("put", STATEMENT, "MARK($e1, $e2)", r"""
        assert $e1, $e2  x = $e1\ny = $e2  return $e1, $e2  raise $e1 from $e2  $e1.p += $e2  del $e1[$e2]
        if $e1:\n\t$e2  for x in $e1:\n\tg($e2)  with $e1 as x:\n\treturn $e2  with $e1:\n\t$e2  x: $e1 = $e2
        @$e1\ndef g(x=$e2):\n\tpass  while $e1:\n\tg()\nelse:\n\t$e2
    """),
    *[Rule("put", "s", "if MARK:\n    $block1...", "$block1...")] * 4,
    Rule("put", "s", "from MARK import $names1...", "from p import $names1...",
         source="from MARK import ($names1)", intended="from p import ($names1)"),
    *templates("wrap", "e", "MARK($e1)", "g(h($e1))  not g($e1)  g($e1) or 0  g($e1).p  await g($e1)"),
    *templates("wrap", "e", "$e1.MARK", "g($e1.p)  -$e1.p  $e1.p if a else b"),
    *templates("wrap", "e", "$e1 + MARK", "g($e1 + 1)  ($e1 + 1) * 2"),
    *templates("wrap", STATEMENT, "MARK = $e1", r"""
        if a:\n\tx = $e1  try:\n\tx = $e1\nfinally:\n\tg()  g()\nx = $e1\nh()
    """),
    *templates("wrap", "s", "while MARK:\n    $block1...", r"""
        if a:\n\twhile b:\n\t\t$block1...  with a:\n\tg()\n\t$block1...\n\th()
    """),
    *[Rule("delete", STATEMENT, "MARK($arguments1...)", "", intended="pass")] * 4,
    Rule("delete", STATEMENT, "MARK = $e1", "", intended="pass"),
    Rule("delete", STATEMENT, "import MARK", "", intended="pass"),
    Rule("delete", "s", "MARK()", "", source="MARK()␣␣#␣noqa:␣MARK¶", intended="pass"),
    Rule("delete", "s", "if MARK:\n    $block1...", "", intended="pass"),
    *(Rule("delete", "s", f"{head}:\n    $block1...", "", source=f"{above}{head}:\n    $block1", intended="pass")
      for head in ("def MARK()", "class MARK") for above in ("", "@$e1\n", "@a\n@$e1\n")),
    *(Rule("delete", "e", "MARK()", "", source=form.replace("_", source), intended=form.replace("_", intended))
      for form in ("g(_)", "[_]", "(_,)", "{_}") for source, intended in [
          ("MARK(), $e1", "$e1"), ("$e1, MARK()", "$e1"), ("$e1, MARK(), $e2", "$e1, $e2")]),
    *(Rule("delete", "e", "MARK()", "", source=source, intended=intended) for source, intended in [
        ("g(MARK())", "g()"), ("[MARK(),]", "[]"), ("($e1, MARK())", "($e1,)"), ("(MARK(),)", "()")]),
    *templates("move", "e", "MARK($e1, $e2)", "$e1.p($e2)  $e2.p($e1)  g($e2, $e1)  $e2 - $e1  $e2 in $e1"),
    *templates("move", "e", "$e1.MARK($e2)", "g($e1, $e2)  $e2.p($e1)  $e2 ** $e1  $e1[$e2]"),
    *(Rule("move", "e", f"$e1 {operator} MARK($e2)", f"$e2 {operator} $e1") for operator in OPERATORS[::2]),
    Rule("move", "e", "$e1 if MARK else $e2", "$e2 if a else $e1"),
    *[Rule("move", "s", "if MARK:\n    $block1...\nelse:\n    $block2...", right) for right in lines(r"""
        if a:\n\t$block2...\nelse:\n\t$block1...  $block2...\n$block1...  if a:\n\t$block2...\n$block1...
    """)] * 2,
    Rule("move", "s", "x = $e1\nMARK($e2)", "g($e2)\nx = $e1"),
]
GRAMMAR["names"] = lines(r"p  p, q  p as q, r,  \n\tp,\n\tq,\n")


def is_found(node):
    kind, *words = node[LABEL].split()
    if kind == "Compare":
        return len(node[CHILDREN][1][CHILDREN]) == 1
    return kind in ("BinOp", "BoolOp", "UnaryOp", "Await", "IfExp", "Call", "Attribute")


LANGUAGES = [Language(
    name="python",
    extension="py",
    judge=lambda: [sys.executable, str(JUDGES / "python_judge.py")],
    grammar=GRAMMAR,
    groups={"e": "(($x))", "t": "($x)", "named": "(($x))", "generator": "($x)", "separated": "pass\n$x\npass",
            "inline": "\n    $x"},
    rules=RULES,
    gaps=["\n", "\n    ", "  # COMMENT\n", "  # COMMENT\n", "\n# COMMENT\n", " \\\n", " "],
    patterns=[f"$a {operator} $b" for operator in OPERATORS] + lines("""
        -$a  +$a  ~$a  not $a  await $a  $a if $b else $c  $a($b...)  $a.$b
    """),
    is_found=is_found,
    normalise=lambda label, children: [child for child in children if child[LABEL] != "Pass"],
)]
