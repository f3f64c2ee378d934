"""Go 1.19, after its specification."""

import compiled
from judge import CHILDREN, LABEL, ROLE
from language import Language, Rule, lines, templates
from languages.braces import GAPS, element_deletions, kind, operator_rules

OPERATORS = "+ - * / % << >> & &^ | ^ < <= > >= == != && ||".split()
PREFIXES = "- + ! ^ & <-".split()

GRAMMAR = {
    "file": [*lines(r"package k\n\nfunc f() {\n\t$block\n}") * 7, *lines(r"package k\n\n$top\n\n$top")],
    "NAME": lines("a  b  c  d  a  b  c  é  nil  len  iota"),
    "LITERAL": lines("""1  0  1.  .5  1e3  0xe  0x1p-2  1_0  2i  'c'  "q"  "//"  `p¶␣␣q`"""),
    "e": ["$NAME", "$NAME", "$NAME", "$LITERAL", "$LITERAL", "($e)", "($e)", *["$operation"] * 10, *["$primary"] * 10,
          *(f"{prefix}$e" for prefix in [*PREFIXES, "*", "*"]), "$composite", "$composite", "$composite"],
    "operation": [f"$e {operator} $e" for operator in OPERATORS] + lines("$e+$e  $e-$e  $e*$e  $e<$e  $e&$e  $e/$e"),
    "primary": lines(r"""
        $e.p  $e.p  $e.q($arguments)  $e()  $e($arguments)  g($arguments)  $e[$e]  $e[$e]  $e[$e:$e]  $e[:$e:$e]  $e[:]
        $e.($t)  ($t)($e)  []$t($e)  make($t, $e)  new($t)  g[$t, $t]($arguments)  g[$t]($e)  (*T).q
        func($parameters) $result {\n\t$block\n}  func() { $s }()
    """),
    "composite": lines("""
        T{}  T{$elements}  k.T{$elements}  G[$t]{$elements}  []$t{$elements}  [...]$t{$elements}  map[$t]$t{$e: $e}
        struct{ x $t }{$e}  &T{x: $e}
    """),
    "elements": lines(r"$e  $e, $elements  x: $e  ($e): $e,  {$elements}  \n\t$e,\n\t$e,\n"),
    "arguments": lines(r"$e  $e  $e, $e  $e, $arguments  $e,  $e...  \n\t$e,\n\t$e,\n"),
    "values": lines("$e  $e, $e  $e, $values"),
    "list": lines("$e  $e  $e  $e, $e"),
    "t": lines(r"""
        int  T  k.T  G[$t]  k.G[$t, $t]  *$t  *$t  []$t  [2 * $e]$t  map[$t]$t  chan $t  <-chan $t  chan<- $t  ($t)
        func()  func($parameters) $result  func() $t  struct{ $field }  struct {\n\t$field\n\t$field\n}  interface{}
        interface{ q($parameters) $result; ~int | $t }
    """),
    "field": lines("x $t  x, y $t `q`  T  *k.T"),
    "parameters": lines("x $t  $t  $t, $t  x, y $t  x ...$t  x $t, y $t,"),
    "result": lines("$t  $t  ($t, error)  (x $t)"),
    "block": lines(r"$s  $s  $s  $s  $s\n$s  $s; $s  $s\n\n$s\n$s"),
    "s": lines("""
        $simple  $simple  $simple  $simple  $other  $other  $compound  $compound  $compound  $compound  $declaration
    """),
    # A statement in the header of another, and a call where it takes no parentheses.
    "header": ["$simple"],
    "call": lines("g()  $e($arguments)  $e.q($arguments)"),
    "simple": lines("""
        $call  $call  x := $e  x, y := $list  $list = $list  $e = $e  $e += $e  $e &^= $e  $e <<= $e  $e++  $e--
        $e <- $e  <-$e
    """),
    "other": lines(r"return $list  return $e  return  go $call  defer $call  break  continue l  goto l  l:\n$call"),
    "compound": lines(r"""
        if $e {\n\t$block\n}  if $e { $s }  if $header; $e {\n\t$block\n} else {\n\t$block\n}
        if $e {\n\t$block\n} else if $e {\n\t$block\n}  for {\n\t$block\n}  for $e {\n\t$block\n}
        for $header; $e; $header {\n\t$block\n}  for x, y := range $e {\n\t$block\n}  for $e = range $e {}
        for range $e {}  switch $e {\ncase $list:\n\t$block\n\tfallthrough\ndefault:\n\t$block\n}  switch $header; $e {}
        switch {\ncase $e: $s\n}  switch x := $e.(type) {\ncase $t, nil:\n\t$block\n}  {\n\t$block\n}
        if $e == k.T {\n\t$call\n}\n{\n\t$block\n}  for $header; $e; x = k.T {}\n{\n\t$block\n}
        select {\ncase $e <- $e:\n\t$block\ncase x := <-$e:\n\t$block\ncase <-$e:\ndefault:\n}
    """),
    "declaration": lines(r"""
        var x $t  var x = $e  var x, y $t = $list  const x = $e  const (\n\tx $t = $e\n\ty\n)
        var (\n\tx = $e\n\ty $t\n)  type X $t  type X = $t  type X [a * b]int  var x [$e]int
    """),
    "top": lines(r"""
        $declaration  $declaration  func f($parameters) $result {\n\t$block\n}  func (r *T) f() {\n\t$block\n}
        func f[X $t, Y ~int | $t](x X) {}  type X[Y any] $t  type X[Y $t,] struct{}
    """),
}

RULES = [
    *[Rule("put", "e", "MARK($e1)", "$e1")] * 12,
    *operator_rules(OPERATORS),
    *templates("put", "e", "MARK($e1)", """
        -$e1  +$e1  !$e1  ^$e1  &$e1  *$e1  <-$e1  $e1.p  $e1()  $e1[0]  $e1[1:]  a[$e1]  a[:$e1]  $e1.(T)  g($e1...)
        T{$e1}  k.T{x: $e1}  &T{$e1}  G[T]{$e1}  []T{$e1}  map[T]T{$e1: 1}  func() T { return $e1 }  $e1 * $e1
        (*T)($e1)
    """),
    *templates("put", "e", "MARK($e1, $e2)", "$e1[$e2]  $e1($e2)  ($e1 + $e2) * 2  -$e1 - -$e2  T{$e1}.q($e2)"),
    *templates("put", "e", "MARK", "a || b  1  -1  <-a  *a  T{}  k.T{}.p  func() {}"),
    *templates("put", "e", "MARK($values1...)", "g($values1...)  a.q(0, $values1...)  []T{$values1...}"),
    *[Rule("put", "e", "MARK[$t1]($e1)", right) for right in lines("""
        $t1($e1)  $e1.($t1)  make($t1, $e1)  []$t1{$e1}
    """)] * 2,
    *templates("put", "call", "MARK($e1, $e2)", "$e1.q($e2)  $e1($e2)  func() { g($e1, $e2) }()"),
    *[Rule("put", "t", "MARK[$t1]", right) for right in lines("""
        $t1  *$t1  []$t1  chan $t1  <-chan $t1  chan<- $t1  func() $t1  map[$t1]$t1  G[$t1]
    """)] * 2,
    *templates("put", "s header", "x = MARK($e1, $e2)", "$e1 <- $e2  $e1.p = $e2  x, y := $e1, $e2  $e1[$e2]++"),
    *templates("put", "s", "MARK($e1, $e2)", r"""
        g($e1)\ng($e2)  if $e1 {\n\tg($e2)\n}  if x := $e1; $e2 {\n\tg()\n}  for x := range $e1 {\n\tg($e2)\n}
        for $e1 != $e2 {\n}  switch $e1 {\ncase $e2:\n}  switch $e1.(type) {\ndefault:\n\tg($e2)\n}  return $e1, $e2
        defer $e1($e2)  var x, y = $e1, $e2  select {\ncase $e1 <- $e2:\n}
    """),
    *[Rule("put", "s", "if MARK { $block1... }", "$block1...")] * 4,
    *templates("wrap", "e", "MARK($e1)", "g(g($e1))  !g($e1)  g($e1) || a  T{g($e1)}  <-g($e1)"),
    *templates("wrap", "e", "$e1.MARK", "g($e1.p)  *$e1.p  $e1.p + 1"),
    *templates("wrap", "e", "$e1 + MARK", "g($e1 + 1)  ($e1 + 1) * 2"),
    *templates("wrap", "s", "MARK = $e1", r"if a {\n\tx = $e1\n}  g()\nx = $e1\ng()  go func() { x = $e1 }()"),
    *templates("wrap", "s", "for MARK { $block1... }", r"""
        if a {\n\tfor b {\n\t\t$block1...\n\t}\n}  func() {\n\tdefer g()\n\t$block1...\n\tg()\n}()
    """),
    *[Rule("delete", "s header", left, "") for left in lines("MARK($values1...)  MARK = $e1  MARK++")] * 3,
    *(Rule("delete", "s", left, "") for left in lines("defer MARK()  var MARK $t1  if MARK { $block1... }")),
    Rule("delete", "s", "MARK()", "", source="¶MARK()␣//nolint:MARK¶", intended="¶"),
    Rule("delete", "top", "var MARK $t1", "", source="//go:embed␣MARK¶var MARK $t1"),
    Rule("delete", "top", "func MARK() { $block1... }", "", source="//go:linkname␣MARK¶func MARK() { $block1... }"),
    *element_deletions("g(@)  a.q(@)  []T{@}"),
    *templates("move", "e", "MARK($e1, $e2)", "$e1.q($e2)  $e2.q($e1)  g($e2, $e1)  $e2 - $e1  T{$e2, $e1}"),
    *templates("move", "e", "$e1.MARK($e2)", "g($e1, $e2)  $e2.q($e1)  $e1 == $e2  $e1[$e2]  $e1.q($e2)"),
    *[Rule("move", "s", "if MARK { $block1... } else { $block2... }", right) for right in lines(r"""
        if a {\n\t$block2...\n} else {\n\t$block1...\n}  $block2...\n$block1...  if a {\n\t$block2...\n}\n$block1...
    """)] * 2,
    Rule("move", "s", "x := $e1\nMARK($e2)", "g($e2)\nx := $e1"),
    Rule("move", "s", "x := $e1\nif MARK($e2) { $block1... }", "if x := $e1; $e2 {\n    $block1...\n}"),
]

FOUND = {f"BinaryExpr _ {operator} _" for operator in OPERATORS} | {f"UnaryExpr {prefix} _" for prefix in PREFIXES}


def is_found(node):
    if kind(node) == "SelectorExpr":
        return node[CHILDREN][1][LABEL] == "Ident p"
    if node[LABEL] == "BinaryExpr _ | _" and node[ROLE] == "type":
        return False
    if node[ROLE] == "call":
        return node[CHILDREN][0][ROLE] != "type"
    return node[LABEL] in FOUND


def may_be_found(node):
    """A conversion is spelled as a call. In `g[*a]`, only the declaration of `a` tells whether it is a type."""
    return node[ROLE] == "call" or kind(node) == "StarExpr" and node[ROLE] != "type"


LANGUAGES = [Language(
    name="go",
    extension="go",
    judge=compiled.go,
    grammar=GRAMMAR,
    groups={"e": "($x)", "t": "($x)"},
    rules=RULES,
    gaps=GAPS,
    patterns=[*(f"$a {operator} $b" for operator in OPERATORS), *(f"{prefix}$a" for prefix in PREFIXES), "*$a", "$a.p",
              "$a($b...)"],
    is_found=is_found,
    may_be_found=may_be_found,
    normalise=lambda label, children: [child for child in children if kind(child) != "EmptyStmt"],
)]
