"""C17 with GNU's extensions, after annex A of the standard.

clang accepts only well-typed code, so expressions are derived by type: `e` is an int, `l` an int that can be assigned,
`u` a pointer to int, `s_pointer` a pointer to a struct and `record` a struct. A mark that ends in `u` or `s` is
declared to return such a pointer, and any other is declared implicitly.
"""

import re

import compiled
from judge import CHILDREN, LABEL, ROLE
from language import Language, Rule, lines, templates
from languages.braces import (BLOCK, BODY, BRACES, GAPS, STATEMENT, STATEMENT_RULES, element_deletions, kind,
                              normaliser, operator_rules, relabel, seldom)

OPERATORS = "+ - * / % << >> < <= > >= == != & ^ | && ||".split()
ASSIGNMENTS = "= += -= *= /= %= <<= >>= &= ^= |=".split()

# A target with few built-in names, and no predefined macros, halve the time that clang takes for a small file.
FLAGS = ["--target=wasm32", "-undef", "-fno-builtin", "-nostdinc"]

# The productions that cpp.py uses too.
SHARED = {
    "block": BLOCK,
    "s": ["$simple", "$simple", "$simple", "$compound", "$compound", "$compound", "$local", "$local"] * 3 + lines(r"""
        ¶#if␣1¶$block¶#endif¶  ¶#ifndef␣X¶$s¶#else¶;¶#endif¶
    """),
    "body": BODY,
    "branch": BODY,
    "compound": lines(r"""
        if ($e) $body  if ($e)\n\t$body  if ($e) $body else $body  if ($e)\n\t$body\nelse\n\t$body
        if ($e) $body\nelse if ($e) $body\nelse $body  while ($e) $body  do $body while ($e);  {\n\t$block\n}
        for ($e; $e; $e) $body  for (int x = $e;;) $body  while ($e) {\n\t$block\n\tcontinue;\n}
        switch ($e) {\ncase 1:\n\t$block\n\tbreak;\ndefault:\n\t$block\n}  { goto l; l: $body }
    """),
    "values": lines("$e  $e, $e  $e, $values"),
}

GRAMMAR = SHARED | {
    "file": seldom([*lines(r"int f(int n) {\n\t$block\n}") * 12, *lines(r"""
        int f(int n, int U) {\n\t$block\n}  int n;\n$top\n$top  static int f(n)\nint n;\n{\n\t$block\n}
    """)], "int f(int n) {\n    $unusual\n}"),
    "unusual": lines("""
        __typeof__($e) x = $e;  g(sizeof(_Atomic(int)), $e);  (T){$e} = $e;  EACH($e) $body  EACH(a) { $block }
    """),
    "top": lines(r"""
        int x;  int x[sizeof($e)];  typedef $specifiers X;  enum { P = sizeof $e, Q };  _Static_assert(sizeof($e), "q");
        struct { int x : 1 + !sizeof($e); $specifiers *y; } y;  $specifiers *j($specifiers, ...);
        void i(void) {\n\t$block\n}
    """),
    "NAME": lines("a  b  c  n"),
    "LITERAL": lines(r"""1  0  0xe  0xE  017  1u  1L  'c'  L'c'  '"'  ONE  1.  1e3  0x1p3"""),
    "e": ["$NAME", "$NAME", "$NAME", "$LITERAL", "$LITERAL", "($e)", "($e)", *["$operation"] * 11, *["$l"] * 4,
          *["$call"] * 3, *["$unary"] * 6, "$ambiguous", "$ambiguous", "$assignment", "$assignment", *lines("""
        $e ? $e : $e  $e ? $e : $e  $e ?: $e  $e, $e  $u == $u  $u - $u  !$s_pointer  "p"␣"//"[$e]  ({ $block $e; })
        _Generic($e, int: $e, default: $e)  (T){$e}
    """)],
    "operation": [f"$e {operator} $e" for operator in OPERATORS] + lines("$e+$e  $e-$e  $e*$e  $e<$e  $e&$e  $e/$e"),
    "assignment": ["$l = $e"] * 6 + [f"$l {operator} $e" for operator in ASSIGNMENTS],
    "unary": lines("""
        -$e  +$e  ~$e  !$e  ++$l  --$l  $l++  $l--  (int)$e  (T) $e  (unsigned long)$u  sizeof $e  sizeof($e)
        sizeof($t)  _Alignof($t)  __extension__ $e
    """),
    # Only declarations distinguish a cast from an operand or a callee in parentheses. A variable may shadow the type U.
    "ambiguous": lines("""
        ($NAME) - $e  ($NAME) + $e  ($NAME) * $e  ($NAME) & $e  (T) - $e  (T) + $e  (T) * $u  (T) & $l  (T)($e)  (g)($e)
        (U) - $e  (U) & $l  sizeof(T) - $e  sizeof(a) * $e  sizeof (u)[$e]
    """),
    "call": lines("g()  g($arguments)  g($arguments)  (*h)($arguments)  $s_pointer->f($arguments)  TWICE($e)"),
    "arguments": lines("$e  $e  $e, $e  $e, $arguments  $u  $record"),
    "l": lines("$NAME  $NAME  ($l)  *$u  *$u  $u[$e]  $u[$e]  $e[$u]  $s_pointer->p  $s_pointer->p  $record.p"),
    "u": lines("""
        u  u  ($u)  &$l  &$l  $u + $e  $e + $u  $u - $e  u++  --u  u = $u  (int *)$e  (T *)$s_pointer  $e ? $u : $u
        $s_pointer->q  (int[]){$initialisers}  k($e)
    """),
    "s_pointer": lines("""
        s  s  ($s_pointer)  &$record  $s_pointer->n  $s_pointer + $e  (struct S *)$u  s++  $e ? s : $s_pointer
    """),
    "record": lines("o  o  ($record)  *$s_pointer  $s_pointer[$e]  (struct S){.p = $e, .q[1] = $e}  o = $record"),
    "initialisers": lines("$e  $e, $initialisers  $e,  [1] = $e  [0 ... 1] = $e"),
    "specifiers": lines("int  T  unsigned long  const T  struct S  union { int x; }"),
    "t": lines("""
        int  $specifiers  $specifiers *  $specifiers *const *  $specifiers [$e]  $specifiers (*)[2]
        $specifiers (*)($t, ...)
    """),
    "simple": lines("""
        $e;  $e;  $e;  $call;  $assignment;  return $e;  return $e;  while ($e);  a * $e;  g(a);  (void)$e;
        __asm__("" : : "r"($e));
    """),
    "local": lines("""
        int x = $e;  T x = $e, *y = $u;  T * x;  T (y);  U * b;  int z[$e];  int w[] = {$initialisers};  int U = $e;
        struct S v = {$e, {$e}, .n = $s_pointer};  static $specifiers (*j[2])($t);  typedef int c;  enum { U };
        __attribute__((unused)) int x = $e;
    """),
}

PRELUDE = """\
typedef int T, U;
struct S { int p, q[2], (*f)(); struct S *n; } o, *s;
int a, b, c, *u, g(), (*h)(), *k();
"""
MACROS = {"ONE": "#define ONE 1\n", "TWICE": "#define TWICE(x) (2 * (x))\n", "EACH": "#define EACH(x) for (; x;)\n"}


def prelude(source):
    marks = sorted(set(re.findall(r"\bm\d+[us]\b", source)))
    return "".join([*(text for name, text in MACROS.items() if name in source), PRELUDE,
                    *(f"{'int' if mark[-1] == 'u' else 'struct S'} *{mark}();\n" for mark in marks)])


# The rules that cpp.py uses too.
SHARED_RULES = [
    *[Rule("put", "e", "MARK($e1)", "$e1")] * 12,
    *operator_rules(OPERATORS),
    *templates("put", "e", "MARK($e1)", """
        -$e1  +$e1  ~$e1  !$e1  (int)$e1  (T)$e1  sizeof $e1  a = $e1  a += $e1  $e1 * $e1  g($e1)  u[$e1]  $e1[u]
        (a) - $e1  ({ $e1; })
    """),
    *templates("put", "e", "MARK($e1, $e2)", """
        $e1 ? $e2 : 0  a ? $e1 : $e2  $e1 ?: $e2  ($e1, $e2)  ($e1 + $e2) * 2  -$e1 - -$e2  $e1 / *&u[$e2]
    """),
    *templates("put", "e", "MARK()", "a || b  1  0xe  -1  a ? b : c  (T)a  sizeof(T)  sizeof a  a = b  *u  a++"),
    *templates("put", "e", "MARK($values1...)", "g($values1...)  g(0, $values1...)"),
    *STATEMENT_RULES,
    *templates("put", STATEMENT, "MARK($e1);", "$e1;  int x[$e1];  int x[] = {$e1};  (void)$e1;"),
    *templates("wrap", "e", "MARK($e1)", "g(g($e1))  !g($e1)  g($e1) || a  (T)g($e1)  a = g($e1)"),
    *templates("wrap", "e", "$e1 + MARK()", "g($e1 + 1)  ($e1 + 1) * 2  a ? $e1 + 1 : b"),
    Rule("delete", "s", "MARK();", "", source="¶MARK();␣//␣NOLINT(MARK)¶", intended=";"),
    *element_deletions("g(@)"),
    *templates("move", "e", "MARK($e1, $e2)", "g($e2, $e1)  $e2 - $e1  $e2 ? $e1 : 0"),
]

RULES = [
    *SHARED_RULES,
    *templates("put", "e", "MARK($l1)", "++$l1  $l1--  $l1 = 1  $l1 <<= 1  *&$l1"),
    *templates("put", "e", "MARK($u1, $e1)", "*$u1 * $e1  $u1[$e1]  $e1 / *$u1  *($u1 + $e1)  (T)$u1 & $e1"),
    *templates("put", "e", "MARK($record1)", "$record1.p  (&$record1)->p  sizeof $record1"),
    *templates("put", "e", "MARK($e1)", "(T){$e1}  (struct S){.p = $e1}.p  _Generic($e1, default: $e1)"),
    *templates("put", "e", "MARK(_Alignof($t1))", "!($t1)a  sizeof($t1) - 1"),
    *templates("put", "e", "MARK(($t1)$e1)", "!($t1)-$e1  sizeof($t1) * $e1"),
    *templates("put", "l", "*MARKu($u1, $e1)", "$u1[$e1]  *$u1  *($u1 + $e1)"),
    *templates("put", "u", "MARKu($u1, $e1)", "$u1  $u1  $u1 + $e1  &$u1[$e1]  (int *)$u1  $e1 ? $u1 : 0  u = $u1"),
    *templates("put", "s_pointer", "MARKs($s_pointer1)", """
        $s_pointer1  $s_pointer1->n  &*$s_pointer1  (struct S *)$s_pointer1
    """),
    *templates("put", "record", "*MARKs($s_pointer1)", "*$s_pointer1  $s_pointer1[1]  o = *$s_pointer1"),
    Rule("put", "s", "MARK", "z", source="{ int MARK; MARK * a; g(MARK); }", intended="{ int z; z * a; g(z); }"),
    *(Rule("delete", "top", above + left, "") for above in ("", "__attribute__((unused))\n")
      for left in ("int MARK;", "void MARK(void) { $block1... }")),
    *element_deletions("(int[3]){0, @}[0]")[:3],
    *templates("move", "e", "MARK($s_pointer1, $e1)", "$s_pointer1->f($e1)  $s_pointer1->q[$e1]"),
    *templates("move", "e", "$s_pointer1->f(MARK(), $e1)", "g($s_pointer1, $e1)  $e1 + !$s_pointer1"),
]

FOUND = {f"Binary _ {operator} _" for operator in OPERATORS + ASSIGNMENTS} | set(lines("""
    Unary - _  Unary + _  Unary ~ _  Unary ! _  Unary * _  Unary & _  Unary ++ _  Unary -- _  Unary _ ++  Unary _ --
    ConditionalOperator _ ? _ : _  Member _ . p  Member _ -> p  Subscript _ [ _ ]
"""))
PATTERNS = [f"$a {operator} $b" for operator in OPERATORS + ASSIGNMENTS] + lines("""
    -$a  +$a  ~$a  !$a  *$a  &$a  ++$a  --$a  $a++  $a--  $a ? $b : $c  $a.p  $a->p  $a[$b]  ($t)$a  $a($b...)
""")


def is_found(node):
    label = node[LABEL].removeprefix("MacroArgument ")
    return label in FOUND or node[ROLE] == "call" or label.startswith("CStyleCastExpr")


def bodies(label, count):
    head = label.partition(" ")[0]
    if head == "IfStmt":
        return slice(count - (2 if label.endswith(" else _") else 1), count)
    if head == "DoStmt":
        return slice(0, 1)
    is_loop = head in ("WhileStmt", "ForStmt", "CXXForRangeStmt") or label.startswith("Macro EACH")
    return slice(count - is_loop, count)


ignore_braces = normaliser("CompoundStmt", "NullStmt", bodies)


def without_nested_labels(statements):
    """Makes each label a sibling of its statement. clang nests the statement in the label, which a rewrite changes."""
    for node in statements:
        if kind(node) in ("LabelStmt", "CaseStmt", "DefaultStmt") and node[CHILDREN]:
            *values, statement = node[CHILDREN]
            yield relabel(node, "Label " + node[LABEL].partition(" #")[0].removesuffix(" _"), values)
            while kind(node) == "LabelStmt" and kind(statement) == "CompoundStmt":
                inner = [child for child in statement[CHILDREN] if kind(child) != "NullStmt"]
                if len(inner) != 1:
                    break
                statement, = inner
            is_body = kind(node) == "LabelStmt" and kind(statement) == "CompoundStmt"
            yield from without_nested_labels(statement[CHILDREN] if is_body else [statement])
        else:
            yield node


def without_directives(node):
    """Ignores the directives in a block with labels, since a rewrite can move one between a label and the block."""
    has_labels = any(kind(child) in ("LabelStmt", "CaseStmt", "DefaultStmt") for child in node[CHILDREN])
    return relabel(node, "CompoundStmt { }", node[CHILDREN]) if kind(node) == "CompoundStmt" and has_labels else node


def normalise(label, children):
    children = list(map(without_directives, children))
    children = [relabel(child, re.sub(r"^MacroArgument |\\\s+", "", child[LABEL]), child[CHILDREN])
                for child in children]
    return ignore_braces(label, list(without_nested_labels(children)) if label.startswith("CompoundStmt") else children)


LANGUAGES = [Language(
    name="c",
    extension="c",
    judge=lambda: compiled.clang("-std=gnu17", *FLAGS),
    grammar=GRAMMAR,
    groups={**dict.fromkeys(["e", "l", "u", "s_pointer", "record"], "($x)"), **BRACES},
    rules=RULES,
    gaps=[*GAPS, " \\\n "],
    patterns=PATTERNS,
    is_found=is_found,
    may_be_found=lambda node: kind(node) == "Macro",
    may_start=lambda node: kind(node) == "Macro",
    normalise=normalise,
    prelude=prelude,
)]
