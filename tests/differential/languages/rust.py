"""Rust 2021, after its reference."""

import re

import compiled
from judge import CHILDREN, LABEL
from language import Language, Rule, lines, templates
from languages.braces import BLOCK, GAPS, element_deletions, kind, operator_rules, relabel

OPERATORS = "+ - * / % << >> & | ^ < <= > >= == != && || .. ..= = += <<=".split()

GRAMMAR = {
    "file": [*lines(r"async fn f() {\n\t$block\n}") * 7, *lines(r"$item\n\n$item")],
    "NAME": lines("a  b  c  d  a  b  c  é  self  r#in  union  default  k::a"),
    "LITERAL": lines('''1  0  1.  1.5  1e3  0xe  1_0u8  'c'  b'c'  "q"  "//"  r#"q"#  "p¶␣␣q"  true  ()'''),
    "e": ["$NAME", "$NAME", "$NAME", "$LITERAL", "$LITERAL", "($e)", "($e)", *["$operation"] * 10, *["$primary"] * 10,
          *["$braced"] * 4, "$async", *["$open"] * 3, *lines("-$e  !$e  *$e  &$e  &mut $e  &&$e  $e as $t  $e as u8")],
    "operation": [f"$e {operator} $e" for operator in OPERATORS] + lines("$e-$e  $e*$e  $e<$e  $e..$e  $e/$e  $e|$e"),
    "open": lines("""
        || $e  |x| $e  move |$pattern, y: $t| $e  |x| -> $t { $e }  return $e  return  break $e  break 'l  break 'l $e
        continue  $e..  ..$e  ..  ..=$e
    """),
    "primary": lines("""
        $e.p  $e.p  $e.0  $e.q($arguments)  $e.q()  $e.r::<$t>($arguments)  $e()  $e($arguments)  g($arguments)  $e[$e]
        $e?  $e?  $e.await  [$arguments]  [$e; $e]  ($e,)  ($e, $arguments)  S { $fields }  k::S { $fields }  S {}
        g::<$t>  <$t>::r  <$t as R>::r  g::<{ $e }>()  v!(a, 1)  v![a; 1]  v! { a }
    """),
    "braced": lines(r"""
        { $e }  {\n\t$block\n}  unsafe { $e }  const { $e }  'l: { $e }
        if $condition { $e } else { $e }  if $condition {\n\t$block\n}  if $e {\n\t$block\n} else if $condition { $e }
        match $e {\n\t$arms\n}  match $e {\n\t$arms\n}  loop {\n\t$block\n}  'l: while $condition {\n\t$block\n}
        for $pattern in $e {\n\t$block\n}
    """),
    "condition": lines("$e  $e  let $pattern = $e"),
    "arms": lines(r"$arm  $arm\n$arms  $arm\n$arm"),
    "arm": lines(r"""
        _ => $e,  $pattern => $e,  $pattern if $e => $e,  $pattern => {\n\t$block\n}  #[k]\n$pattern => $e,
    """),
    "fields": lines("x: $e  x: $e, $fields  y  x: $e,  ..$e  0: $e"),
    "arguments": lines("$e  $e  $e, $e  $e, $arguments  $e,"),
    # The argument of a macro, in which no rule sees a site.
    "tokens": lines("a  a + b  -a  a.p  a as u8  a..b  || a  g(a, b)  a || b  S { x: a }  if a { b } else { c }"),
    "values": lines("$e  $e, $e  $e, $values"),
    "pattern": lines("""
        x  _  1  -1  1..=2  'c'..  ref mut x  x @ $pattern  &$pattern  Some($pattern)  k::A  S { x, y: $pattern, .. }
        ($pattern, ..)  [$pattern, y @ ..]  $pattern | $pattern  ($pattern)
    """),
    "t": lines("""
        u8  T  k::T  V<$t>  V<$t>  M<'l, $t, X = $t>  N<{ $e }>  &$t  &'l mut $t  *const $t  [$t]  [$t; $e]  ($t, $t)
        ($t,)  ()  !  _  ($t)  fn($t) -> $t  for<'l> unsafe extern "C" fn()  dyn R  dyn R + Send  impl R + 'l
        impl Fn($t) -> $t  dyn Fn() -> $t  <$t as R>::X  v!(a)
    """),
    "async": lines(r"async { $e }  async move {\n\t$block\n}"),
    "statements": BLOCK,
    "block": [*BLOCK, "$e", "$s\n$e"],
    "s": lines(r"""
        $e;  $e;  $e;  $e;  let x = $e;  let $pattern: $t = $e;  let x: $t;  let $pattern = $e else { return };
        let Some(x) = $e else {\n\t$block\n};  $braced  $braced  $braced  $attribute\nlet x = $e;  $attribute g($e);
        $item
    """),
    "attribute": lines("""#[k]  #[cfg(any(k, j = "q"))]  #[allow(j)]"""),
    "item": lines(r"""
        struct S;  const X: $t = $e;  static mut X: $t = $e;  type X<Y = $t> = $t;  struct S { x: $t, pub y: $t }
        struct S($t);  enum E { P = $e, Q($t) }  pub(crate) fn f<X: R>(x: $t) -> $t where V<$t>: R {\n\t$block\n}
        impl<X> R for $t {\n\tfn f(&self) {\n\t\t$block\n\t}\n}  trait R { const X: $t = $e; fn f(x: $t); }
        mod k {\n\t$item\n}  use k::{a, b as c, j::*};  $attribute\nstruct S;  $attribute\nfn f() { $block }
        extern "C" { fn f(x: $t); }
    """),
}

RULES = [
    *[Rule("put", "e", "MARK($e1)", "$e1")] * 12,
    *operator_rules(OPERATORS),
    *templates("put", "e", "MARK($e1)", """
        -$e1  !$e1  *$e1  &$e1  &mut $e1  $e1?  $e1.await  $e1.p  $e1.0  $e1.q()  $e1()  $e1[0]  a[$e1]  $e1 as u8
        $e1 as V<T>  $e1..  ..$e1  || $e1  move |x| $e1  return $e1  break $e1  break 'l $e1  ($e1,)  [$e1; 2]
        S { x: $e1 }  S { ..$e1 }  unsafe { $e1 }  async { $e1 }  loop { $e1; }  match $e1 { _ => 0 }
        match a { _ if $e1 => $e1 }  if let Some(x) = $e1 { x } else { 0 }  while $e1 {}  for x in $e1 {}  $e1 * $e1
        v!($e1)
    """),
    *templates("put", "e", "MARK($e1, $e2)", """
        if $e1 { $e2 } else { 0 }  $e1[$e2]  $e1($e2)  ($e1 + $e2) * 2  $e1 as u8 + $e2  unsafe { $e1; $e2 }
    """),
    *templates("put", "e", "MARK", "a || b  1  1.  -1  a as u8  || 0  a..  ..  return  S {}  a.p  v! {}  loop {}"),
    *templates("put", "e", "MARK!($tokens1)", "$tokens1?  $tokens1 * 2  g($tokens1)"),
    Rule("put", "e", "MARK", "a", source="S { MARK }", intended="S { MARK: a }"),
    *templates("put", "e", "MARK($values1...)", "g($values1...)  a.q(0, $values1...)  [$values1...]"),
    *templates("put", "e", "MARK::<$t1>($e1)", "$e1 as $t1  <$t1>::r($e1)  $e1.r::<$t1>()  |x: $t1| $e1"),
    *(Rule("put", "e", "MARK::<$t1>()", "$t1::r()", source=f"MARK::<{form}>()", intended=f"<{form}>::r()")
      for form in lines("V<$t1>  k::T  &$t1  [$t1]")),
    *[Rule("put", "t", "MARK<$t1>", right) for right in lines("""
        $t1  &$t1  *mut $t1  V<$t1>  [$t1; 2]  ($t1,)  fn() -> $t1  impl Fn() -> $t1 + Send  dyn R<$t1> + Send
        <$t1 as R>::X
    """)],
    *templates("put", "arm", "MARK($pattern1) => $e1,", """
        Some($pattern1) => $e1,  &$pattern1 => $e1,  x @ $pattern1 => g($e1),
    """),
    Rule("put", "arm", "loop { MARK($e1) }", "$e1", source="_ => loop { MARK($e1) }", intended="_ => $e1,"),
    *templates("put", "s", "MARK($e1, $e2);", r"""
        $e1;\n$e2;  $e1 = $e2;  $e1.q($e2);  let x = $e1 else { $e2 };  if $e1 {\n\t$e2;\n}
        for x in $e1 {\n\tg($e2);\n}  while let Some(x) = $e1 {\n\t$e2\n}  match $e1 {\n\tx => $e2,\n}
        return $e1 + $e2;
    """),
    *[Rule("put", "s", "if MARK { $statements1... }", "$statements1...")] * 4,
    *templates("wrap", "e", "MARK($e1)", "g(g($e1))  !g($e1)  g($e1) || a  g($e1)?  unsafe { g($e1) }  g($e1) as u8"),
    *templates("wrap", "e", "$e1.MARK", "g($e1.p)  &$e1.p  if a { $e1.p } else { b }"),
    *templates("wrap", "e", "$e1 + MARK", "g($e1 + 1)  ($e1 + 1) * 2"),
    *templates("wrap", "s", "MARK = $e1;", r"if a {\n\tx = $e1;\n}  g();\nx = $e1;\ng();  unsafe { x = $e1 };"),
    *templates("wrap", "s", "while MARK { $block1... }", r"""
        if a {\n\twhile b {\n\t\t$block1...\n\t}\n}  loop {\n\tg();\n\t$block1...\n}
    """),
    *(Rule("delete", "s", left, "", source=above + left) for above in ("", "", "$attribute1\n", "#[k] $attribute1 ")
      for left in lines("MARK($values1...);  MARK!($tokens1);  let MARK = $e1;  while MARK { $block1... }")),
    *(Rule("delete", "item", "fn MARK() { $block1... }", "", source=above + "fn MARK() { $block1... }")
      for above in ("", "$attribute1\n", "///␣MARK¶")),
    *(Rule("delete", "arm", "MARK => $e1,", "", source=above + "MARK => $e1,") for above in ("", "$attribute1\n")),
    *element_deletions("g(@)  a.q(@)  [@]"),
    *(Rule("delete", "e", "MARK()", "", source=source, intended=intended) for source, intended in [
        ("($e1, MARK())", "($e1,)"), ("(MARK(), $e1)", "($e1,)"), ("[#[k] MARK(), $e1]", "[$e1]")]),
    *templates("move", "e", "MARK($e1, $e2)", "$e1.q($e2)  $e2.q($e1)  g($e2, $e1)  $e2 - $e1  ($e2, $e1)"),
    *templates("move", "e", "$e1.MARK($e2)", "g($e1, $e2)  $e2.q($e1)  $e1 == $e2  $e1[$e2]  $e1.q($e2)"),
    *[Rule("move", "e", "if MARK { $block1... } else { $block2... }", "if a { $block2... } else { $block1... }")] * 3,
    *[Rule("move", "s", "if MARK { $statements1... } else { $statements2... }",
           "$statements2...\n$statements1...")] * 2,
    Rule("move", "s", "let x = $e1;\nMARK($e2);", "g($e2);\nlet x = $e1;"),
]

FOUND = {f"_ {operator} _" for operator in OPERATORS} | set(lines("""
    - _  ! _  * _  & _  & mut _  _ ?  _ as _  _ . p  _ [ _ ]
"""))


def is_found(node):
    head, _, words = node[LABEL].partition(" ")
    if head == "MethodCall":
        return words.startswith("_ . q (")
    return head == "Call" or words in FOUND and not head.startswith(("Type", "Pat", "FnArg"))


def with_plain_index(node):
    """Normalises the label of a tuple index. syn reads the `0.1` of `a.0.1` as one token, which neither field owns."""
    return relabel(node, "Field _ . index", node[CHILDREN]) if not re.search("[a-zé]", node[LABEL][5:]) else node


def normalise(label, children):
    plain = {"Path": with_plain_path, "Field": with_plain_index}
    return [plain[kind(child)](child) if kind(child) in plain else child for child in children]


def with_plain_path(node):
    """Normalises a path, so that `<V<T>>::r` and `V::<T>::r` compare equal."""
    if node[LABEL].startswith("Path < _ > : :") and kind(node[CHILDREN][0]) == "TypePath":
        head, *rest = node[CHILDREN]
        node = relabel(node, node[LABEL].replace("< _ >", head[LABEL].partition(" ")[2], 1), head[CHILDREN] + rest)
    return relabel(node, node[LABEL].replace(": : <", "<"), node[CHILDREN])


LANGUAGES = [Language(
    name="rust",
    extension="rs",
    judge=compiled.rust,
    grammar=GRAMMAR,
    groups=dict.fromkeys(["e", "t", "pattern", "tokens"], "($x)"),
    rules=RULES,
    gaps=GAPS,
    patterns=[f"$a {operator} $b" for operator in OPERATORS] + lines("""
        -$a  !$a  *$a  &$a  &mut $a  $a?  $a as $t  $a.p  $a[$b]  $a($b...)  $a.q($b...)
    """),
    is_found=is_found,
    may_be_found=lambda node: kind(node) == "MethodCall",
    may_start=lambda node: node[LABEL].startswith("MethodCall _ . p ("),
    normalise=normalise,
)]
