"""TypeScript and TSX: JavaScript, with the types and declarations that the TypeScript compiler parses."""

from dataclasses import replace

from judge import LABEL
from language import Rule, lines, templates
from languages import javascript
from languages.javascript import JAVASCRIPT, JSX, JSX_RULES, extend

GRAMMAR = extend(javascript.GRAMMAR, {
    "e": ["$typed"] * 9,
    "typed": lines("""
        $e as $t  $e as $t  $e as $t  $e as const  $e satisfies $t  $e!  $e!  $e!.p  $e![$e]  $e!($arguments)  $e?.p!.q
        $e<$types>($arguments)  $e.p<$t>()  $e?.<$t>()  new $e<$types>($arguments)  $e<$t>  $e<$t>`q`
        (x): $result => $e  <T,>(x: $t) => $e  async <T extends $t>(x) => $e  function <$type_parameters>(x): $result {}
        $e ? ($e) : x => $e
    """),
    "target": lines("$e!  ($e as $t)"),
    "parameters": lines("x: $t  x?: $t  x: $t = $e  ...x: $t  this: $t  $pattern: $t"),
    "TYPE": lines("""
        A  B  C  T  string  number  void  null  undefined  never  unknown  this  1  -1  'q'  true  a.B  {}  []
    """),
    "t": ["$TYPE", "$TYPE", "$TYPE", "($t)", "($t)", *lines("""
        $t | $t  $t | $t  $t | $t  $t & $t  $t & $t  | $t | $t  $t[]  $t[]  $t[$t]  keyof $t  keyof $t  readonly $t[]
        A<$types>  a.B<$t>  () => $result  () => $t  (x: $t) => $result  <$type_parameters>(x: $t) => $t  new () => $t
        abstract new (x: $t) => $t  $t extends $t ? $t : $t  $t extends $t ? $t : $t  $t extends infer U ? $t : $t
        $t extends [infer U extends $t] ? $t : $t  $t extends (infer U extends $t) ? $t : $t  typeof a  typeof a.b<$t>
        [$tuple]  { $signatures }  { [K in $t]: $t }  { -readonly [K in $t as $t]+?: $t }  $TEMPLATE_TYPE  $imported
    """)],
    "imported": lines('import("p").A  import("p")  typeof import("p")  import("p").A<$t>'),
    "TEMPLATE_TYPE": ["`p$${$t}`"],
    "types": lines("$t  $t  $t, $t"),
    "tuple": lines("$t  $t, $t  $t?  $t, ...$t  k: $t  k?: $t, ...l: $t  $t,"),
    "result": lines("$t  $t  $t  x is $t  asserts x is $t  asserts x"),
    "type_parameters": lines("T  T extends $t  T = $t  const T extends $t = $t  T, U"),
    "signatures": lines(r"""
        $signature  $signature; $signature  $signature, $signature  $signature\n$signature  $signature;
    """),
    "signature": lines("""
        k: $t  l?: $t  readonly n: $t  g(x: $t): $result  (x: $t): $t  new (): $t  [x: string]: $t  get o(): $t
        h?<$type_parameters>(): $t
    """),
    "member": lines("""
        private k: $t = $e$END  readonly l?: $t$END  n!: $t$END  declare o: $t$END
        g<$type_parameters>(x: $t): $result {}  constructor(private x: $t, @a y = $e) {}  [x: string]: $t$END
        accessor q = $e$END  protected override h(): $t {}
    """),
    "declaration": lines(r"""
        type D = $t$END  type D = $t$END  type E<$type_parameters> = $t$END  let z: $t = $e$END  let w!: $t$END
        interface I { $signatures }  interface J<$type_parameters> extends A<$t> {\n\t$signatures\n}
        enum F { P = $e, Q }  declare const k: $t$END  declare function i(x: $t): $result$END
        function j($parameters): $result { $block }  function o(x: $t): $t$END\nfunction o(x) {}
        class G<$type_parameters> extends $e<$t> implements a.I<$t> {}
        abstract class H { abstract g(): $t$END\n$members }  @a($arguments)\nclass K {}  using r = $e$END
    """),
    "export": lines(r"""
        export type D = $t$END  export = $e$END  namespace N.O {\n\t$block\n}  import type { P } from "p"$END\n$s
        declare module "p" { const x: $t }  import p = require("p")$END\n$s  export interface I { $signatures }
    """),
})

RULES = javascript.RULES + [
    *templates("put", "e", "MARK($e1)", """
        $e1 as A  $e1 as A  $e1 satisfies A  $e1!  $e1!.p  $e1<A>()  $e1 as A[]  new $e1<A>()
    """),
    *templates("put", "e", "MARK<$t1>($e1)", "$e1 as $t1  $e1 as $t1  $e1 satisfies $t1  g<$t1>($e1)"),
    # Without the bar, a type in parentheses would start a function type.
    Rule("put", "e", "MARK<$t1>($e1)", "(x): $t1 => $e1", intended="(x): | $t1 => $e1"),
    *templates("put", "e", "$e1 as MARK", "$e1  g($e1)  $e1!"),
    *[Rule("put", "t", "keyof MARK<$t1>", "$t1")] * 8,
    *templates("put", "t", "keyof MARK<$t1>", """
        $t1[]  readonly $t1[]  keyof $t1  $t1["k"]  A[$t1]  () => $t1  new () => $t1  [$t1?]  [...$t1]  A<$t1>
        { [K in $t1]: K }  $t1 | null
    """),
    *templates("put", "t", "keyof MARK<$t1, $t2>", """
        $t1 | $t2  $t1 & $t2  $t1[$t2]  $t1 extends $t2 ? A : B  A extends B ? $t1 : $t2  (x: $t1) => $t2  ($t1 | $t2)[]
    """),
    *templates("put", "t", "MARK<$t1>", "$t1[]  A<$t1>  $t1 | undefined"),
    *templates("put", "s", "let MARK: $t1 = $e1;", "let k = $e1 as $t1;  type K = $t1;\\n$e1;"),
    *templates("wrap", "t", "keyof MARK<$t1>", "A<keyof $t1>  keyof $t1 | null  () => keyof $t1  (keyof $t1)[]"),
    Rule("delete", "s", "type MARK = $t1;", ""),
    Rule("delete", "s", "type MARK = $t1;", "", source="export type MARK = $t1;"),
    Rule("delete", "s", "interface MARK { $signatures1... }", "", source="declare interface MARK { $signatures1 }"),
    *(Rule("delete", "t", "MARK[]", "", source=form.replace("_", source), intended=form.replace("_", "$t1"))
      for form in ("[_]", "A<_>") for source in ("MARK[], $t1", "$t1, MARK[]")),
    *templates("move", "t", "keyof MARK<$t1, $t2>", "A<$t2, $t1>  $t2 | $t1  $t2 & $t1  $t2[$t1]"),
    Rule("move", "t", "A extends MARK ? $t1 : $t2", "$t2 extends $t1 ? A : B"),
    Rule("move", "e", "$e1 as MARK<$t1>", "g<$t1>($e1)"),
]

PATTERNS = javascript.PATTERNS + lines("""
    $a as $b  $a as const  $a satisfies $b  $a!  $a<$t...>($b...)  $a?.<$t...>($b...)  new $a<$t...>($b...)
    new $a<$t...>  $a[]  keyof $a  $a extends $b ? $c : $d
""")

FOUND = {"AsExpression", "SatisfiesExpression", "NonNullExpression", "TypeAssertionExpression", "ArrayType",
         "TypeOperator keyof", "ConditionalType"}

# A pattern that is an expression may also match the type that is spelled alike.
MAY_BE_FOUND = ("QualifiedName", "UnionType", "IntersectionType", "IndexedAccessType", "TypeQuery")

TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    extension="ts",
    grammar=extend(GRAMMAR, {"typed": lines("<$t>$e  <$t>$e  <T>(x) => $e")}),
    groups=javascript.GROUPS | {"t": "($x)"},
    rules=RULES + [Rule("put", "e", "MARK<$t1>($e1)", "<$t1>$e1"), Rule("put", "e", "<MARK>$e1", "$e1 as A")],
    patterns=PATTERNS + ["<$a>$b"],
    is_found=lambda node: node[LABEL] in FOUND or javascript.is_found(node),
    may_be_found=lambda node: node[LABEL].startswith(MAY_BE_FOUND),
)

LANGUAGES = [TYPESCRIPT, replace(
    TYPESCRIPT,
    name="tsx",
    extension="tsx",
    grammar=extend(GRAMMAR, JSX, {"e": JSX["e"], "element": ["<A<$t> $attributes />"]}),
    rules=RULES + JSX_RULES * 2,
    patterns=PATTERNS,
)]
