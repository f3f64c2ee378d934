"""JavaScript after ECMA-262, with JSX. TypeScript and TSX add to it in typescript.py."""

import shutil
import subprocess

from judge import BUILD, CHILDREN, JUDGES, LABEL, is_stale
from language import VALUE_MARK, Language, Rule, lines, templates
from languages.braces import seldom

OPERATORS = "+ - * / % ** << >> >>> < > <= >= == != === !== & | ^ && || ?? in instanceof".split()
ASSIGNMENTS = "= += -= *= /= **= >>= >>>= &&= ||= ??=".split()
PREFIXES = ["-", "+", "!", "~", "typeof ", "void ", "delete ", "await "]

GRAMMAR = {
    "file": seldom([*lines(r"""
        $block  $block  async function* f() {\n\t$block\n}  async function* f() {\n\t$block\n}
        async function* f() { $block }  function f() {\n\t$block\n}
    """), "$export", "$export"], "class A { @($e) k = 1 }"),
    "export": lines(r"""
        export default $e$END  export default $e$END\n$s  export const x = $e$END  export function g() { $block }
        export default class extends $e {}  export default function () { $block }\n$s
        import p, { q as r } from "p"$END\n$s  $s\nexport * as p from "p"$END  import "p"$END\n$s
    """),
    "END": [";", ";", ""],
    "NAME": lines("a  b  c  d") * 12 + lines("é  $$  of  async  get  type  as"),
    "LITERAL": lines(r"""
        1  0  1.  .5  1e3  0xf  1_0  2n  null  true  this  undefined  'q'  "q"  `q`  `p¶␣␣q`  /r/  /[/]/g  /=/  '//'  []
        {}
    """),
    "e": ["$NAME", "$NAME", "$LITERAL", "$LITERAL", "($e)", "($e)", *["$operation"] * 9, *["$unary"] * 4,
          *["$access"] * 8, *["$primary"] * 4, *["$loose"] * 6],
    "operation": [f"$e {operator} $e" for operator in OPERATORS] + lines("""
        $e+$e  $e-$e  $e/$e  $e<$e  $e>$e  $e ** $e  $e ?? $e  $e in $e  $e < $e > $e  $e < $NAME > ($e)
        $e < -$e > ($e)
    """),
    "unary": [f"{prefix}$e" for prefix in PREFIXES] + lines("++$target  --$target  $target++  $target--  delete $e.p"),
    "access": lines("""
        $e.p  $e.p  $e.p($arguments)  $e.new  $e()  $e($arguments)  $e($arguments)  $e[$e]  $e[$sequence]  $e?.p
        $e?.p.q  $e?.[$e]  $e?.($arguments)  $e`q`  new $e  new $e($arguments)  new $e.p()  import($e)
    """),
    "primary": lines("""
        [$elements]  [$elements]  {$properties}  { $properties }  ({ $properties })  $TEMPLATE  function () { $block }
        function () {}  function* g($parameters) {}  async function () {}  class {}  class extends $e {}
        class { $members }  ($sequence)  import.meta  new.target
    """),
    "loose": [*(f"$target {operator} $e" for operator in ASSIGNMENTS[::2]), *lines("""
        $e ? $e : $e  $e ? $e : $e  $e ? $e : $e  $e?$e:$e  x = $e  $pattern = $e  x => $e  () => $e
        ($parameters) => $e  async x => $e  async ($parameters) => $e  () => {}  x => { $block }  yield  yield $e
        yield* $e
    """)],
    "TEMPLATE": lines("`$${$e}`  `p$${$e}q$${$sequence}`  `p¶$${$e}¶`  g`$${$e}`"),
    "sequence": lines("$e  $e  $e  $e, $e"),
    "target": lines("x  x  $e.p  $e[$e]"),
    "variable": lines("x  ($e).p  a[$e]"),
    "arguments": lines("$e  $e  $e, $e  $e, $arguments  ...$e  $e,"),
    "elements": lines("$e  $e, $e  $e, $elements  ...$e  $e,  , $elements  $e, , $e  $e, ,"),
    "properties": lines("$property  $property  $property, $properties  $property,"),
    "property": lines("""
        k: $e  k: $e  a  [$e]: $e  ...$e  'k': $e  1: $e  g($parameters) { $block }  get k() { return $e }
        set k(x) {}  async *[$e]() {}
    """),
    "pattern": lines("""
        [x]  [, x]  [x = $e, , ...y]  [$pattern]  { x }  { x = $e }  { k: x = $e, ...y }  { [$e]: $pattern }
    """),
    "binding": lines("x  x  y  $pattern"),
    "parameters": lines("x  x = $e  $pattern  $pattern = $e  x, ...y  x, y = $e,"),
    "members": lines(r"$member  $member  $member\n$member  $member $member  $member\n$member\n$member"),
    "member": lines("""
        k = $e$END  k = $e$END  k$END  static k = $e$END  #k = $e$END  [$e] = $e$END  [$e]() {}  *g() {}
        static { $block }  g($parameters) { $block }  get l() { return $e; }  static async *h() { $block }
        #l() { return #l in $e || $e.#l }  @a.b($arguments) g() {}  @a k = 1$END  i() { super.i($arguments) }
    """),
    "block": lines(r"$s  $s  $s  $s\n$s  $s\n$s  $s $s  $s\n\n$s\n$s"),
    "s": lines("$simple  $simple  $simple  $compound  $compound  $declaration"),
    "body": lines(r"$simple  $simple  $simple  $compound  { $block }  {\n\t$block\n}"),
    "simple": lines("""
        $e;  $sequence$END  $sequence$END  $e$END  $e$END  x = $e$END  return $sequence$END  return $e$END  return$END
        throw $sequence$END  var $binding = $e$END  yield $e$END  ($e).p()$END  [$e].p()$END  debugger$END
    """),
    "compound": lines(r"""
        if ($sequence) $body  if ($e)\n\t$body  if ($e) $body else $body  if ($e) $body\nelse $body
        if ($e) $body\nelse if ($e) $body\nelse $body  while ($sequence) $body  do $body while ($sequence)$END
        for ($sequence; $sequence; $sequence) $body  for ($e;;) $body  for (let $binding = $e; $e;) $body
        for (var x = $e, y = $e;;) $body  for (const $binding of $e) $body  for ($variable of $e) $body
        for (const x in $sequence) $body  for ($variable in $e) $body  for await (const x of $e) $body  l: $body
        l: for (;;) { $s\ncontinue l$END }  { $block }  try { $block } catch ($binding) { $block }
        try {\n\t$block\n} catch {} finally {\n\t$block\n}
        switch ($sequence) {\n\tcase $sequence:\n\t\t$block\n\t\tbreak$END\n\tdefault: $block\n}
    """),
    "declaration": lines(r"""
        const $binding = $e$END  let z = $e$END  let u = $e, v = $e$END  let w$END  function g($parameters) { $block }
        async function h() {\n\t$block\n}  class A extends $e {}  class B {\n\t$members\n}  class C { $members }
    """),
}

JSX = {
    "e": ["$element"] * 3,
    "element": lines(r"""
        <A />  <a.B $attributes />  <A $attributes>$CHILDREN</A>  <p>$CHILDREN</p>  <>$CHILDREN</>
        <p>\n\t$CHILDREN\n\t$CHILDREN\n</p>  <A k=$attribute_element />
    """),
    "attributes": lines("$attribute  $attribute  $attribute $attributes"),
    "attribute": lines("""k={$e}  k={$e}  k  k="q"  data-k='"'  n:k="q"  {...$e}"""),
    "attribute_element": ["<B />"],
    "CHILDREN": lines("$child  $child  $child$child  p␣$child␣q  $child␣$child  $child&amp;"),
    "child": lines("{$e}  {$e}  $nested  $nested  {...$e}"),
    "nested": ["$element"],
}


def extend(grammar, *additions):
    """Adds productions to a grammar."""
    result = dict(grammar)
    for addition in additions:
        for name, productions in addition.items():
            result[name] = result.get(name, []) + productions
    return result


STATEMENT = "s body"

RULES = [
    *[Rule("put", "e", "MARK($e1)", "$e1")] * 16,
    *(Rule("put", "e", "MARK($e1, $e2)", f"$e1 {operator} $e2") for operator in OPERATORS),
    *(Rule("put", "e", "MARK($e1)", f"{prefix}$e1") for prefix in PREFIXES),
    *templates("put", "e", "MARK($e1)", """
        $e1.p  $e1?.p  $e1()  $e1?.()  $e1[0]  a[$e1]  $e1`q`  `$${$e1}`  new $e1  new $e1()  new $e1.p()  new A($e1)
        $e1.p++  --$e1.p  x = $e1  $e1.p = 1  [x] = $e1  ({ x } = $e1)  () => $e1  async x => $e1  (x = $e1) => x
        yield $e1  yield* $e1  [...$e1]  g(...$e1)  ({ k: $e1 })  ({ ...$e1 })  ({ [$e1]: 1 })  (class extends $e1 {})
        (function () { return $e1; })  import($e1)  $e1 ** $e1  () => { throw $e1; }
    """),
    *templates("put", "e", "MARK($e1, $e2)", """
        $e1 ? $e2 : 0  a ? $e1 : $e2  $e1, $e2  $e1[$e2]  $e1($e2)  $e1+$e2  $e1-$e2  $e1/$e2  $e1<$e2  ($e1 + $e2) * 2
        !($e1 in $e2)
    """),
    Rule("put", "e", "MARK($e1, $e2)", "g($e1 < a, b > $e2)", intended="g(($e1 < a), (b > $e2))"),
    *templates("put", "e", "MARK", """
        a || b  a ?? b  1  -1  () => {}  a ? b : c  a, b  a?.b  g()  new A  /r/  `q`  a in b
    """),
    *(Rule("put", "e", "MARK", "a || b", source=form.replace("_", "MARK"), intended=form.replace("_", "MARK: a || b"))
      for form in lines("({_})  ({ $property1, _ })  ({ _, $property1 })")),
    *templates("put", "e", "MARK($arguments1...)", "g($arguments1...)  new A(0, $arguments1...)  [$arguments1...]"),
    *templates("put", "e", "[MARK, $elements1...]", "[$elements1...]  [0, $elements1...]"),
    *templates("put", STATEMENT, "MARK($e1, $e2);", r"""
        $e1;\n$e2;  $e1.p = $e2;  return $e1, $e2;  throw $e1 + $e2;  const k = $e1, l = $e2;  if ($e1) $e2;
        if ($e1) g(); else $e2;  for (const x of $e1) $e2;  for ($e1; $e2;) g();  for (let x = $e1;;) $e2;
        while ($e1) if ($e2) g();  do $e1; while ($e2);  function k() { return $e1 || $e2; }
        class K extends $e1 { k = $e2; }  switch ($e1) {\n\tcase $e2:\n\t\tg();\n}  [$e1].p($e2);
    """),
    *(Rule("put", STATEMENT, "var MARK = $e1", right, source=f"var MARK = $e1{end}")
      for right in lines("var k = $e1  const k = $e1") for end in ("", ";")),
    *[Rule("put", STATEMENT, "if (MARK) { $block1... }", "$block1...")] * 4,
    *templates("put", STATEMENT, "if (MARK) $branch1", "$branch1  if (a) $branch1 else g();  do $branch1 while (a);"),
    Rule("put", "s", "const [MARK, $holes1...] = $e1;", "const [$holes1...] = $e1;"),
    Rule("put", "member", "MARK() { return $e1; }", "get k() { return $e1; }"),
    *templates("wrap", "e", "MARK($e1)", "g(h($e1))  !g($e1)  g($e1) || 0  g($e1)?.p  await g($e1)  () => g($e1)"),
    *templates("wrap", "e", "$e1.MARK", "g($e1.p)  -$e1.p  a ? $e1.p : b  new $e1.p()"),
    *templates("wrap", "e", "$e1 + MARK", "g($e1 + 1)  ($e1 + 1) * 2"),
    *(Rule("wrap", STATEMENT, "MARK = $e1;", right) for right in lines(r"""
        if (a) x = $e1;  if (a) {\n\tx = $e1;\n}  try {\n\tx = $e1;\n} finally {\n\tg();\n}  g();\nx = $e1;\nh();
    """)),
    *templates("wrap", STATEMENT, "while (MARK) { $block1... }", r"""
        if (a) {\n\twhile (b) {\n\t\t$block1...\n\t}\n}  g(() => {\n\t$block1...\n\th();\n});
    """),
    *(Rule("delete", STATEMENT, "MARK($arguments1...)", "", source=f"MARK($arguments1){end}") for end in ("", ";") * 2),
    Rule("delete", STATEMENT, "var MARK = $e1;", ""),
    Rule("delete", STATEMENT, "if (MARK) $branch1", ""),
    *(Rule("delete", "s", "MARK();", "", source=source) for source in [
        "\n//␣eslint-disable-next-line␣MARK\nMARK();\n", "\nMARK();␣//␣eslint-disable-line␣MARK\n",
        "\n//␣@ts-expect-error␣MARK\nMARK();\n"]),
    *(Rule("delete", "s", left, "", source=before + left.replace("...", ""))
      for left in ("function MARK() { $block1... }", "class MARK { $members1... }")
      for before in ("", "export ", "export default ")),
    Rule("delete", "s", "class MARK {}", "", source="@a\n@b($e1)\nclass MARK {}"),
    *(Rule("delete", "member", "MARK() { $block1... }", "", source=f"{before}MARK() {{ $block1 }}")
      for before in ("", "@a ", "@a\n@b($e1)\n")),
    *(Rule("delete", "e", "MARK()", "", source=form.replace("_", source), intended=form.replace("_", intended))
      for form in ("g(_)", "[_]", "new A(_,)") for source, intended in [
          ("MARK(), $e1", "$e1"), ("$e1, MARK()", "$e1"), ("$e1, MARK(), $e2", "$e1, $e2")]),
    *(Rule("delete", "e", "MARK()", "", source=source, intended=intended) for source, intended in [
        ("g(MARK())", "g()"), ("[MARK(),]", "[]"), ("[$e1, , MARK()]", "[$e1, ,]"), ("[MARK(), , $e1]", "[, $e1]")]),
    *(Rule("delete", "properties", "'MARK': $e1", "", source=source, intended="$property1")
      for source in ("'MARK': $e1, $property1", "$property1, 'MARK': $e1")),
    *templates("move", "e", "MARK($e1, $e2)", """
        $e1.p($e2)  $e2.p($e1)  g($e2, $e1)  $e2 - $e1  $e2 in $e1  $e2?.p($e1)
    """),
    *templates("move", "e", "$e1.MARK($e2)", "g($e1, $e2)  $e2.p($e1)  $e2 ** $e1  $e1[$e2]  new $e2($e1)"),
    *(Rule("move", "e", f"$e1 {operator} MARK($e2)", f"$e2 {operator} $e1") for operator in OPERATORS[::2]),
    Rule("move", "e", "MARK ? $e1 : $e2", "a ? $e2 : $e1"),
    *templates("move", STATEMENT, "if (MARK) $branch1 else $branch2", r"""
        if (a) $branch2 else $branch1  if (a) $branch2 else $branch1  $branch2\n$branch1
    """),
    *templates("move", STATEMENT, "if (MARK) { $block1... } else { $block2... }", r"""
        if (a) { $block2... } else { $block1... }  $block2...\n$block1...
    """),
    Rule("move", "s", "x = $e1;\nMARK($e2);", "$e2;\nx = $e1;"),
]
# A body that a rule captures. It is never a site itself, which might become several statements.
GRAMMAR["branch"] = GRAMMAR["body"]
GRAMMAR["holes"] = lines("u  , u  u, , v  , , ...u  u, ,")

JSX_RULES = [
    *[Rule("put", "e nested", "<MARK k={$e1} />", "$e1")] * 3,
    *templates("put", "e nested", "<MARK k={$e1} />", "g($e1)  a && $e1  <B>{$e1}</B>  <B l={$e1} />  <B {...$e1} />"),
    *templates("put", "e", "MARK($e1)", "<B>{$e1}</B>  <B k={$e1} />  <>{$e1}</>"),
    *templates("put", "e nested", "<MARK $attributes1...>$CHILDREN1...</MARK>", """
        <B $attributes1...>$CHILDREN1...</B>  <B k $attributes1...><p>$CHILDREN1...</p></B>
    """),
    Rule("wrap", "e nested", "<MARK $attributes1... />", "<p><B $attributes1... /></p>"),
    Rule("delete", "e", "<MARK />", "", source="<p>\n    {$e1}\n    <MARK />\n    q\n</p>", intended="<p>{$e1}q</p>"),
    Rule("delete", "e", "<MARK />", "", source="<p><MARK />{$e1}</p>", intended="<p>{$e1}</p>"),
    Rule("move", "e nested", "<MARK k={$e1}>{$e2}</MARK>", "<B k={$e2}>{$e1}</B>"),
]

GROUPS = {"e": f"({VALUE_MARK}$x)", "s": ";$x;", "block": ";$x;", "body": "{ $x }", "branch": "{ $x }",
          "member": ";$x;", "nested": "{($x)}"}

PATTERNS = [*(f"$a {operator} $b" for operator in OPERATORS + ASSIGNMENTS[1:]), *(f"{prefix}$a" for prefix in PREFIXES),
            *lines("""
    ++$a  --$a  $a++  $a--  $a ? $b : $c  $a($b...)  $a?.($b...)  $a.$b  $a?.$b  $a[$b]  $a?.[$b]  new $a($b...)  new $a
""")]

FOUND = {"PrefixUnaryExpression", "PostfixUnaryExpression", "TypeOfExpression", "VoidExpression", "DeleteExpression",
         "AwaitExpression", "ConditionalExpression", "CallExpression", "PropertyAccessExpression",
         "ElementAccessExpression", "NewExpression"}


def is_found(node):
    kind, *words = node[LABEL].split(" ")
    # To the judge, a default in a pattern is an assignment too, so `=` is not searched for.
    return words[0] not in (",", "=") if kind == "BinaryExpression" else kind in FOUND


EMPTY = ["EmptyStatement", 0, 0, "", []]
LISTS = {"SourceFile", "Block", "ModuleBlock", "CaseClause", "DefaultClause"}


def normalise(label, children):
    """Leaves out empty statements, the braces around one statement, and the braces of JSX."""
    result = []
    for child in children:
        if child[LABEL] == "Block":
            inner = normalise("Block", child[CHILDREN])
            if len(inner) == 1 and not inner[0][LABEL].endswith("Declaration") and not is_lexical(inner[0]):
                child = inner[0]
            elif not inner:
                child = EMPTY
        elif child[LABEL] == "LabeledStatement":
            child = EMPTY if normalise("", child[CHILDREN])[1][LABEL] == EMPTY[LABEL] else child
        elif child[LABEL] == "JsxExpression" and len(child[CHILDREN]) < 2:
            result += child[CHILDREN]
            continue
        is_optional = label in LISTS or label == "IfStatement" and len(result) == 2
        if child[LABEL] != "SemicolonClassElement" and not (is_optional and child[LABEL] == EMPTY[LABEL]):
            result.append(child)
    return result


def is_lexical(node):
    return node[LABEL] == "VariableStatement" and not node[CHILDREN][-1][LABEL].endswith(" 0")


def judge(script="judge.js"):
    source, home = JUDGES / "typescript", BUILD / "typescript"
    if is_stale(home / "node_modules" / ".package-lock.json", source / "package-lock.json"):
        shutil.copytree(source, home, dirs_exist_ok=True)
        subprocess.run(["npm", "ci", "--prefer-offline", "--loglevel=error"], cwd=home, check=True,
                       stdout=subprocess.DEVNULL)
    return ["env", f"NODE_PATH={home / 'node_modules'}", "node", "--experimental-vm-modules", "--no-warnings",
            "--max-semi-space-size=64", str(source / script)]


JAVASCRIPT = Language(
    name="javascript",
    extension="mjs",  # In a script, `yield` and `await` could be names.
    judge=judge,
    grammar=extend(GRAMMAR, JSX),
    groups=GROUPS,
    rules=RULES + JSX_RULES,
    gaps=["\n", "\n", "\n    ", " // COMMENT\n", "\n// COMMENT\n", " /* COMMENT */ ", "/* COMMENT\n*/", " "],
    patterns=PATTERNS,
    is_found=is_found,
    may_be_found=lambda node: node[LABEL].startswith("QualifiedName"),
    normalise=normalise,
)

LANGUAGES = [JAVASCRIPT]
