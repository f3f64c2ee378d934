"""Java 17, after chapter 19 of its specification."""

import compiled
from judge import CHILDREN, LABEL, ROLE
from language import Language, Rule, lines, templates
from languages.braces import (BLOCK, BODY, BRACES, GAPS, STATEMENT, STATEMENT_RULES, element_deletions, kind,
                              normaliser, operator_rules)

OPERATORS = "+ - * / % << >> >>> < <= > >= == != & ^ | && ||".split()
ASSIGNMENTS = "= += -= *= /= %= <<= >>= >>>= &= ^= |=".split()

GRAMMAR = {
    "file": [*lines(r"class A {\n\tint f() {\n\t\t$block\n\t}\n}") * 14, *lines(r"""
        class A {\n\t$member\n}  class A {\n\t$member\n\t$member\n}  package k;\n\n$import\n$import\n\n$declaration
    """)],
    "import": lines("import k.A;  import k.*;  import static k.A.g;"),
    "NAME": lines("a  b  c  d  a  b  c  é  record  var  module  sealed  to  $$x"),
    "LITERAL": lines('''
        1  0  1.  .5f  1e3  0xe  0x1p3  1_0L  0b1  'c'  '"'  "q"  "//"  null  true  this  """¶␣␣q¶␣␣␣"""
    '''),
    "e": ["$NAME", "$NAME", "$NAME", "$LITERAL", "$LITERAL", "($v)", "($e)", *["$operation"] * 10,
          *["$primary"] * 9, *lines("""
        -$e  +$e  ~$e  !$e  ++$target  --$target  $target++  $target--  $e ? $e : $e  $e ? $v : $v  (int) $e  (double)$e
        ($r) $e  ($class & B) $v  $e instanceof $r  $e instanceof $r x  $e instanceof final A x  ($NAME) - $e
        ($NAME) + $e  $assignment  $assignment  switch ($e) { $arms }
    """)],
    "operation": [f"$e {operator} $e" for operator in OPERATORS] + lines("$e+$e  $e-$e  $e<$e  $e/$e  $e < $e > $e"),
    "assignment": ["$target = $v"] * 6 + [f"$target {operator} $e" for operator in ASSIGNMENTS],
    "target": lines("$NAME  $NAME  $e.p  $e[$e]"),
    "primary": lines("""
        $e.p  $e.p  $e.q($arguments)  $e.q($arguments)  $e.q()  g($arguments)  g()  $e.<$r>r($arguments)  $e[$e]  $e[$e]
        new $class($arguments)  new A<>()  new A() { $member }  $e.new A()  new int[$e]  new $class[$e][]
        new int[$e][$e]  new int[] { $initialisers }  $raw.class  A.this  super.r($arguments)  A.super.r()  super.s
    """),
    "v": lines("$e  $e  $e  $e  $function"),
    "function": lines("""
        x -> $v  () -> $v  (x, y) -> $v  ($t x) -> $v  (var x) -> { $block }  $e::r  $class::new  int[]::new  super::r
        $r::<A>r
    """),
    "arguments": lines("$v  $v  $v, $v  $v, $arguments"),
    "initialisers": lines("$initialiser  $initialiser, $initialisers  $initialiser,"),
    "initialiser": lines("$v  $v  $v  $v  { $initialisers }  {}"),
    # javac 17 refuses some valid expressions directly after `yield`, such as `int.class`.
    "arms": lines("""
        default -> $v;  case $label -> $e; $arms  case 1, 2 -> { yield a + $e; } $arms  default: yield g($v);
    """),
    "t": lines("int  $r  $r  $r  boolean  char"),
    "r": lines("A  $class  $class  $class  $t[]  int[][]  @N A"),
    "raw": lines("A  int  k.A  A[]  void"),
    "class": lines("A  B  k.A  L<$argument>  M<$argument, $argument>  L<$r>.B"),
    "label": lines("a  1  ($e)  -$e  a + $e  $e + a"),  # Since Java 21, `case f()` is a pattern.
    "argument": lines("$r  $r  $r  ?  ? extends $r  ? super $r"),
    "annotation": lines("@N  @N($e)  @N(k = $e, j = {$e, $e})  @k.N({@N})"),
    "block": BLOCK,
    "s": lines("$simple  $simple  $simple  $compound  $compound  $compound  $local  $local"),
    "body": BODY,
    "branch": BODY,
    # An expression that may be a statement, where it takes no parentheses.
    "effect": lines("""
        g()  g($arguments)  $e.q($arguments)  $assignment  $assignment  $target++  --$target  new A($arguments)
    """),
    "simple": lines("""
        $effect;  $effect;  $effect;  $effect;  return $v;  return $e;  return;  throw $e;  assert $e;  assert $e : $e;
        break;  continue l;  while ($e);
    """),
    "local": lines("""
        $t x = $initialiser;  $t x = $e, y = $e;  var x = $v;  final $t x;  int x[] = $initialiser;
        $annotation $t x = $e;  class B { $member }  record R($t x) {}
    """),
    "compound": lines(r"""
        if ($e) $body  if ($e)\n\t$body  if ($e) $body else $body  if ($e)\n\t$body\nelse\n\t$body
        if ($e) $body\nelse if ($e) $body\nelse $body  while ($e) $body  do $body while ($e);  l: $body
        for ($t x = $e; $e; $effect) $body  for ($effect, $effect;;) $body  for ($t x : $e) $body  {\n\t$block\n}
        synchronized ($e) {\n\t$block\n}  try {\n\t$block\n} catch (A | $class x) {\n\t$block\n} finally {\n\t$block\n}
        try ($class x = $e; a) {\n\t$block\n}  switch ($e) {\ncase $label:\n\t$block\ndefault:\n\t$block\n}
        switch ($e) {\n\tcase $label, 2 -> $arm\n\tdefault -> {\n\t\t$block\n\t}\n}
    """),
    "arm": lines("$effect;  throw $e;"),
    "member": lines(r"""
        int x;  $t x = $initialiser;  static final $t x = $e, y;  $t f($t x, $t... y) throws $class {\n\t$block\n}
        $annotation\n<X extends $class & B> void f();  A() {\n\tthis($arguments);\n\t$block\n}  A() { g($e).super(); }
        static {\n\t$block\n}  $declaration
    """),
    "declaration": lines(r"""
        class B {}  $annotation\nclass B<X> extends $class implements $class {\n\t$member\n}
        enum E { P($arguments), Q { $member }; $member }  sealed interface I extends $class permits A { $t x = $e; }
        record R($t x) { R {\n\t$block\n} }  @interface N { $t k() default $e; }
    """),
}

RULES = [
    *[Rule("put", "e", "MARK($v1)", "$v1")] * 12,
    *operator_rules(OPERATORS),
    *templates("put", "e", "MARK($v1)", """
        -$v1  +$v1  ~$v1  !$v1  --$v1.p  $v1[0]++  $v1.p  $v1.q()  $v1[0]  a[$v1]  (int) $v1  (A) $v1  (L<A>) $v1
        (int[]) $v1  $v1 instanceof A  $v1 instanceof A x  $v1::r  $v1.new A()  x -> $v1  a = $v1  a += $v1
        new int[$v1]  new A($v1)  new int[] {$v1}  $v1 * $v1  switch (a) { default -> $v1; }
        switch ($v1) { default: yield g($v1); }
    """),
    *templates("put", "e", "MARK($e1, $e2)", """
        $e1 ? $e2 : 0  a ? $e1 : $e2  $e1[$e2]  $e1.p = $e2  ($e1 + $e2) * 2  -$e1 - -$e2  g(a < $e1, $e2 > b)
    """),
    *templates("put", "e", "MARK()", """
        a || b  1  -1  x -> 0  a ? b : c  (A) a  new int[1]  a instanceof A  A::r  a = b
    """),
    *templates("put", "e", "MARK($arguments1...)", "g($arguments1...)  a.q(0, $arguments1...)  new A($arguments1...)"),
    *templates("put", "e", "a.<$r1>MARK($e1)", "($r1) $e1  $e1 instanceof $r1  new L<$r1>($e1)"),
    *templates("put", "effect", "MARK($e1, $e2)", "$e1.q($e2)  $e1.p = $e2  $e1[$e2]++  new A($e1).q($e2)"),
    *templates("put", "target", "a[MARK($e1)]", "$e1.p  $e1[0]"),
    *templates("put", "r", "MARK<$r1>", "$r1  $r1[]  L<$r1>  M<? extends $r1, L<$r1>>"),
    *templates("put", "class", "MARK<$class1>", "$class1  L<$class1>  k.L<$class1[]>"),
    *STATEMENT_RULES,
    *templates("put", STATEMENT, "MARK($e1, $e2);", r"""
        assert $e1 : $e2;  throw $e1;\ng($e2);  for (var x : $e1) g($e2);  synchronized ($e1) {\n\tg($e2);\n}
    """),
    *templates("put", "arm", "MARK($e1);", r"g($e1);\ng();  if ($e1) g();  return $e1;  throw $e1;"),
    *templates("wrap", "e", "MARK($e1)", "g(g($e1))  !g($e1)  g($e1) || a  (A) g($e1)  () -> g($e1)"),
    *templates("wrap", "e", "$e1.MARK", "g($e1.p)  -$e1.p  a ? $e1.p : b"),
    *templates("wrap", "e", "$e1 + MARK", "g($e1 + 1)  ($e1 + 1) * 2"),
    *templates("wrap", STATEMENT, "MARK($e1);", r"try {\n\tg($e1);\n} finally {\n\tg();\n}  l: g($e1);"),
    Rule("delete", "arm", "MARK();", "", intended=""),
    Rule("delete", "s", "@N($e1) int MARK = $e2;", "", intended=";"),
    Rule("delete", "s", "MARK();", "", source="¶MARK();␣//␣NOPMD␣MARK¶", intended=";"),
    *(Rule("delete", "member", above + left, "")
      for left in ("void MARK() { $block1... }", "class MARK {}") for above in ("", "@N($e1)\n", "@N static ")),
    Rule("delete", "import", "import k.MARK;", ""),
    *element_deletions("g(@)  a.q(@)  new A(@)  new int[] {@}"),
    *templates("move", "e", "MARK($v1, $v2)", "$v1.q($v2)  $v2.q($v1)  g($v2, $v1)  $v2 - $v1  $v2[$v1]"),
    *templates("move", "e", "$e1.MARK($e2)", "g($e1, $e2)  $e2.q($e1)  $e1 == $e2  $e1.q($e2)  !$e1.q($e2)"),
    *templates("move", "effect", "$e1.MARK($e2)", "g($e2, $e1)  $e2.q($e1)"),
]

FOUND = {f"_ {operator} _" for operator in OPERATORS + ASSIGNMENTS} | set(lines("""
    - _  + _  ~ _  ! _  ++ _  -- _  _ ++  _ --  _ ? _ : _  _ . p  _ [ _ ]  ( _ ) _
"""))


def is_found(node):
    if node[ROLE] == "call":
        return node[CHILDREN][0][LABEL] in ("IDENTIFIER g", "MEMBER_SELECT _ . q")
    if kind(node) == "TYPE_CAST" and kind(node[CHILDREN][0]) == "INTERSECTION_TYPE":
        return False  # The pattern matches a cast to one type, not to `A & B`.
    return node[ROLE] == "expression" and node[LABEL].partition(" ")[2] in FOUND


def bodies(label, count):
    head = label.partition(" ")[0]
    if head == "IF":
        return slice(1, count)
    if head == "DO_WHILE_LOOP":
        return slice(0, 1)
    is_rule = head == "CASE" and label.endswith("- >")
    if is_rule or head in ("WHILE_LOOP", "FOR_LOOP", "ENHANCED_FOR_LOOP", "LABELED_STATEMENT"):
        return slice(count - 1, count)
    return slice(0, 0)


LANGUAGES = [Language(
    name="java",
    extension="java",
    judge=compiled.java,
    grammar=GRAMMAR,
    groups={"e": "($x)", "v": "($x)", **BRACES, "arm": "{ $x }"},
    rules=RULES,
    gaps=GAPS,
    patterns=[f"$a {operator} $b" for operator in OPERATORS + ASSIGNMENTS] + lines("""
        -$a  +$a  ~$a  !$a  ++$a  --$a  $a++  $a--  $a ? $b : $c  $a.p  $a[$b]  ($t) $a  g($b...)  $a.q($b...)
    """),
    is_found=is_found,
    may_be_found=lambda node: kind(node) == "TYPE_CAST",
    normalise=normaliser("BLOCK", "EMPTY_STATEMENT", bodies),
)]
