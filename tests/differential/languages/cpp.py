"""C++20, after annex A of the standard.

A case is the rest of a class template, in which every variable and mark has a dependent type. So clang accepts nearly
any expression that parses. A mark that ends in `t` is a class template, and one that ends in `f` a function template.
"""

import re

import compiled
from cases import DELETION
from judge import LABEL, ROLE
from language import Language, Rule, lines, templates
from languages import c
from languages.braces import BRACES, GAPS, STATEMENT, element_deletions, kind, operator_rules, seldom

MORE_OPERATORS = ["<=>", ".*", "->*", "and", "bitor", "=", "+="]

GRAMMAR = c.SHARED | {
    "file": seldom([*lines(r"T f(T n) {\n\t$block\n}\n};") * 5,
                    *lines(r"$member\n};  $member\n$member\n};  $member\n};\n$top\n$top")], "$unusual\n};"),
    "unusual": lines("""
        void i(T = {}, T y = $e);  T x = $e ? throw $e : $e;  T x = g(throw $e);  T x = $e.operator+($e);
        T x = new ($t);  V<int T::*> x = $e;  template <class X = T *, auto y = $e> void j();
        struct B : decltype($e) {};  T x = typename T::X{$e};  int z : $e = $e;  T x = ($e = $e);
        void i() { throw $e, $e; }
    """),
    "top": lines(r"int x;  void i();  namespace k {\n$top\n}  extern int y;"),
    "NAME": lines("a  b  c  a  b  c  T::x  final"),
    "LITERAL": lines(r"""1  0  0xe  1'0  1.  'c'  "p"␣"//"  u8"q"  R"(p¶␣␣q)"  true  nullptr  this"""),
    "e": ["$NAME", "$NAME", "$NAME", "$NAME", "$LITERAL", "($e)", "($e)", *["$operation"] * 11, *["$primary"] * 9,
          *["$unary"] * 7, "$ambiguous", "$ambiguous", "$lambda", *lines("""
        $e ? $e : $e  $e ? $e : $e  $e ?: $e  ($e, $e)  $target = $e  $target = {$elements}  ({ $block $e; })
    """)],
    "operation": [f"$e {operator} $e" for operator in c.OPERATORS + MORE_OPERATORS[:-2]] + lines("""
        $target = $e  $target += $e  $target <<= $e  $target >>= $e  $target |= $e
        $e+$e  $e-$e  $e*$e  $e<$e  $e&$e  $e/$e  $e->*$e
    """),
    "target": lines("$NAME  $NAME  *$NAME  ($e)  $e.p  $e->p  $e[$e]  $e()"),
    "unary": lines("""
        -$e  +$e  ~$e  !$e  not $e  *$e  *$e  &$e  ++$e  --$e  $e++  $e--  (T)$e  ($t) $e  sizeof $e  sizeof($t)
        alignof($t)  noexcept($e)  new $class  new $class($arguments)  new T{$elements}  new T[$e]  ::new ($e) T
        delete $e
    """),
    "primary": lines("""
        $e.p  $e.p  $e->p  $e->p  $e.q($arguments)  $e->q()  $e()  $e($arguments)  g($arguments)  $e[$e]  $e[$e]
        $e.~T()  $e.template r<$argument>($arguments)  h<$e>($arguments)  static_cast<$t>($e)  reinterpret_cast<T *>($e)
        T($arguments)  T()  $named{$elements}  int($e)  V<$t>::x  decltype($e)::x
        requires(T x) { $e; { $e } noexcept; typename T::X; }
    """),
    # Only declarations distinguish a cast from an operand or a callee in parentheses, and a template from a comparison.
    "ambiguous": lines("""
        ($NAME) - $e  ($NAME) * $e  ($NAME) & $e  (T) - $e  (T) * $e  (T) & $e  (T)($e)  (g)($e)  a < b > ($e)
        h < b > ($e)  a < $e && $e > c  g(a < b, c > ($e))  g(h < b, c > ($e))  a < b >> $e  sizeof(a) * $e
    """),
    "lambda": lines(r"""
        [] { return $e; }  [&](T x) {\n\t$block\n}  [=, y = $e](auto &&x) mutable -> $t { return $e; }
        [this]<class X>(X x) noexcept { $s }  [](auto... x) { return (x + ... + $e); }  [](auto... x) { g($e + x...); }
    """),
    "arguments": lines("$e  $e  $e, $e  $e, $arguments  {$elements}"),
    "elements": lines("$e  $e, $e  $e,  $e, $elements  .p = $e  {$e}, $e"),
    "argument": lines("$t  $e"),
    "named": lines("T  T  V<$t>  N<$e>  V<$t, $t>"),
    "class": lines("T  T  V<$t>  V<$t>  N<$e>  N<$e>  V<$t, $t>  typename T::X  typename V<$t>::X"),
    "t": lines("""
        T  int  $class  $class  $class  const $class &  $class *  $class *const *  $class &&  $class[$e]  $class (*)($t)
        $class ($t, ...)  unsigned long  auto (*)() -> $t  decltype($e)
    """),
    "simple": lines("""
        $e;  $e;  $e;  $e;  g($arguments);  a = $e;  return $e;  return $e;  return {$elements};  while ($e);  a * $e;
        $e, $e;  for ($e, $e;; $e, $e);  return $e, $e;  g(a);  a < b > c;  a & b;  delete[] $e;  throw;  throw $e;
    """),
    "local": lines("""
        T x = $e;  auto x = $e, y = $e;  T x($arguments);  T y(a);  T y(T);  $class x{$elements};  T * x;  T (y);
        T & z = $e;  V<T> z;  auto [v, w] = $e;  static constexpr T z[$e] = {$elements};  using X = $t;
        typedef $class *Y;  static_assert($e);  [[maybe_unused]] T x = $e;  struct L : N<$e> { T x = $e; };
    """),
    "compound": c.SHARED["compound"] + lines(r"""
        for (auto &x : $e) $body  for (T x : {$elements}) $body  if (T x = $e) $body
        if (auto x = $e; $e) $body else $body  if constexpr ($e) $body  while (T x{$e}) $body
        try {\n\t$block\n} catch (const $class &x) {\n\t$block\n}  switch ($e) {\ncase $e:\n\t$block\n}
        if ($e) [[likely]] {\n\t$block\n}
    """),
    "member": lines(r"""
        T x;  T x = $e;  T y{$elements};  int z : ($e);  int z : $unary;  int w[$e];
        void i(T x = $e, T y = $e) const noexcept($e);
        Z() : v($arguments), t{$elements} {\n\t$block\n}\nT v, t;  explicit($e) Z(T) = delete;  ~Z() {\n\t$block\n}
        template <class X = $class, int y = $e> void j();  template <class X> requires (g($e)) void k(X);
        enum E { P = $e, Q };  template <class X> void k(X) requires $constraint;
        auto operator+(T) -> $t {\n\t$block\n}  using X = $t;  friend T operator-(Z, Z) { return $e; }  alignas($e) T r;
        struct B : public V<$t> {\n\t$member\n};  public:\n$member
        T e() {\n\tco_yield $e;\n\tg(co_await $e);\n\tco_return $e;\n}  static_assert($e, "q");
    """),
    "constraint": lines("a  ($unary)  (g($e))  $constraint && $constraint  $constraint || $constraint"),
}

PRELUDE = """\
template <class...> struct V;
template <auto...> struct N;
template <class T> struct Z {
template <auto...> static T h(...);
static T a, b, c, g, u, final"""

# A coroutine needs these before its body is parsed.
COROUTINES = """\
namespace std { template <class...> struct coroutine_traits; template <class> struct coroutine_handle; }
"""


def prelude(source):
    # A mark that the case itself declares has the suffix `x`.
    variables, classes, functions = (sorted(set(re.findall(rf"\bm\d+{suffix}\b", source))) for suffix in ("", "t", "f"))
    return "".join([COROUTINES * ("co_yield" in source), PRELUDE, *(f", {mark}" for mark in variables), ";\n",
                    *(f"template <class...> struct {mark};\n" for mark in classes),
                    *(f"template <class...> static T {mark}(...);\n" for mark in functions)])


RULES = [
    *c.SHARED_RULES,
    *operator_rules(MORE_OPERATORS),
    *templates("put", "e", "MARK($e1)", """
        *$e1  &$e1  ++$e1  $e1--  not $e1  $e1.p  $e1->p  $e1()  $e1[0]  $e1.template r<T>()  T($e1)  T{$e1}  new T($e1)
        new T[$e1]  new ($e1) T  delete $e1  h<$e1>()  N<$e1>::x  static_cast<T>($e1)  noexcept($e1)
        [x = $e1] { return x; }  [&] { return $e1; }  decltype($e1)::x
    """),
    *templates("put", "e", "MARK($e1, $e2)", "$e1[$e2]  $e1($e2)  g($e1 < a, b > $e2)  $e1 / *$e2  $e1 & &$e2"),
    *templates("put", "e", "MARK()", "new T  new T *  T()  T(a)  [] {}  a > b  a >> b  &T::x"),
    *templates("put", "e", "MARK($values1...)", "T{$values1...}  new T($values1...)  a.q(0, $values1...)"),
    *templates("put", "e", "MARKf<$t1>($e1)", "($t1)$e1  static_cast<$t1>($e1)  sizeof($t1) * $e1  V<$t1>($e1)"),
    Rule("put", "e", "MARKf<$class1>($e1)", "new $class1($e1)"),
    Rule("put", "e", "MARKf<$named1>($e1)", "$named1{$e1}"),
    *templates("put", "class", "MARKt<$t1>", "V<$t1>  V<V<$t1>>  typename V<$t1>::X  N<sizeof($t1)>  V<T, $t1>"),
    *templates("put", "class", "MARKt<$class1>", "$class1  V<const $class1 *>"),
    *templates("put", STATEMENT, "MARK($e1, $e2);", r"""
        T x($e1, $e2);  T x($e1);\ng($e2);  auto x = $e1, y = $e2;  for (auto x : $e1) g($e2);  $e1($e2);
        if (T x = $e1; $e2) g();  g($e1);\nthrow $e2;  try {\n\t$e1;\n} catch (...) {\n\t$e2;\n}
    """),
    Rule("put", STATEMENT, "MARK($e1, $e2);", "T($e1), $e2;", intended="(T($e1), $e2);"),
    *(Rule("put", "s", "T MARKx = T($values1...);", "T x($values1...);", source=source, intended=intended)
      for source, intended in [("T " + "MARKx = T()".join(DELETION) + ";", "T x{};"),
                               ("T MARKx = T($e1);", "T x(($e1));")]),
    *(Rule("put", "s", "MARKx", "z", source=form.replace("@", "MARKx"), intended=form.replace("@", "z"))
      for form in lines("{ T @; T y(@); }  { T @; @ * a; @ < a > (b); }  { T @; [@] { g(@); }; }")),
    *templates("wrap", "e", "$e1.MARKx", "g($e1.p)  *$e1.p  (T)$e1.p"),
    Rule("delete", "s", "[[maybe_unused]] T MARKx = $e1;", "", intended=";"),
    *(Rule("delete", "member", left, "") for left in ("using MARKx = $t1;", "static_assert(MARK($e1));")),
    *(Rule("delete", "top", "void MARKx() {}", "", source=above + "void MARKx() {}")
      for above in ("", "template <class X>\n", 'extern "C" ')),
    *element_deletions("a.q(@)  T{@}  new T(@)"),
    *templates("move", "e", "MARK($e1, $e2)", "$e1.q($e2)  $e2->q($e1)  $e2[$e1]"),
    *templates("move", "e", "$e1.MARKx($e2)", "g($e1, $e2)  $e2.q($e1)  $e1 == $e2  $e1->q($e2)"),
]

# The patterns may also match these nodes, which look like calls, and alternative spellings of their operators.
LOOKALIKES = ("Construct", "CXXStaticCastExpr", "CXXReinterpretCastExpr", "CXXNoexceptExpr")
WORDS = ("Binary _ and _", "Binary _ bitor _", "Unary not _")


def is_found(node):
    # clang's tree has the call of the promise that `co_yield` stands for.
    is_implicit = "co_yield" in node[LABEL] or node[ROLE] == "call" and "(" not in node[LABEL]
    return c.is_found(node) and not is_implicit or node[LABEL] in ("Binary _ <=> _", "Binary _ .* _", "Binary _ ->* _")


LANGUAGES = [Language(
    name="cpp",
    extension="cpp",
    judge=lambda: compiled.clang("-std=gnu++20", *c.FLAGS),
    grammar=GRAMMAR,
    # One pair of parentheses would turn `T() + a` into a cast.
    groups={"e": "(($x))", **BRACES},
    rules=RULES,
    gaps=[*GAPS, " \\\n "],
    patterns=[*c.PATTERNS, "$a <=> $b", "$a .* $b", "$a ->* $b"],
    is_found=is_found,
    may_be_found=lambda node: kind(node) in LOOKALIKES or node[LABEL] in WORDS,
    normalise=c.normalise,
    prelude=prelude,
)]
