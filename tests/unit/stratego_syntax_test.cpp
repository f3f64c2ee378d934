// The trees that the Stratego parser builds, and the errors that it reports.
#include <gtest/gtest.h>

#include <map>

#include "platform/fiber.hpp"
#include "stratego/syntax/parser.hpp"

namespace pleach::internal::stratego::syntax {
namespace {

using Lines = std::vector<std::string>;

struct Parsed {
  Module module;
  Lines errors;  // "line:column: message".
  std::vector<Code> codes;
};

Parsed parse(const std::string& text, const std::string& path = "test.str") {
  Parsed parsed;
  Diagnostics diagnostics([&](const Diagnostic& diagnostic) {
    const Position position = position_of(diagnostic.span);
    parsed.errors.push_back(formatted("{}:{}: {}", position.line, position.column, diagnostic.message));
    parsed.codes.push_back(diagnostic.code);
  });
  parsed.module = parse_module(make_source(path, text), diagnostics);
  return parsed;
}

/// Prints a node as its kind, its text and its children. A `nothing` node is `-`, and a group is only its brackets.
std::string show(const Node& node) {
  using enum Kind;
  // clang-format off
  static const std::map<Kind, std::string> marks = {
      {nothing, "-"}, {group, ""}, {name, ""}, {wildcard, "_"}, {real, ""}, {application, ""}, {tuple, "tuple"},
      {list, "list"}, {annotated, "anno"}, {alias, "@"}, {exploded, "#"}, {applied, "app"}, {wrapped, "wrap"},
      {quotation, "$"}, {id, "id"}, {fail, "fail"}, {match, "?"}, {build, "!"}, {sequence, "seq"}, {choice, "or"},
      {guarded, "guard"}, {conditional, "if"}, {cases, "switch"}, {negation, "not"}, {where, "where"}, {with, "with"},
      {recursion, "rec "}, {let, "let"}, {scope, "scope"}, {fresh, "fresh"}, {then_match, "=>"}, {assignment, ":="},
      {lambda, "lambda"}, {rule, "rule"}, {all, "all"}, {one, "one"}, {some, "some"}, {reference, ""},
      {call, "call "}, {dynamic_call, "dynamic"}, {proceed, "proceed"}, {primitive, "prim "},
      {import_term, "import "}, {type_test, "is"}, {literal_congruence, "literal"}, {quoted_congruence, "cong "},
      {tuple_congruence, "tuple-cong"}, {list_congruence, "list-cong"}, {exploded_congruence, "#-cong"},
      {annotated_congruence, "anno-cong"}, {dynamic_rules, "rules"}, {label_scope, "label "}, {set_rule, "set"},
      {add_rule, "add"}, {set_rule_match, "set-match"}, {undefine_rule, "undefine"}, {assign_rule, "assign"},
      {append_rule, "append"}, {rule_head, ""}, {dynamic_scope, "rule-scope"}, {rule_name, ""},
      {computed_names, "~"}, {fork, "fork"}, {fixed_point, "fix"}, {definition, "def "}, {parameter, ""},
      {ascribed, "::"}, {unparsed, "unparsed"}, {cast, "cast"}, {sort, ""}, {tuple_type, "tuple"}, {dynamic_type, "?"},
      {strategy_type, "type "},
  };
  // clang-format on
  if (node.kind == integer) return std::to_string(node.number);
  if (node.kind == string) return '"' + node.text + '"';
  if (node.kind == splice) return '<' + node.text + show(node[0]) + '>';
  std::string text = marks.at(node.kind) + node.text + (node.number != 0 ? formatted("+{}", node.number) : "");
  if ((node.kind == wildcard || node.kind == rule_name) && !node[0].is_present()) return text;
  if (node.children.empty() && node.kind != group && node.kind != application) return text;
  text += '(';
  for (const Node& child : node.children) text += (&child == node.children.data() ? "" : ", ") + show(child);
  return text + ')';
}

Lines definitions(const std::string& text, const std::string& path = "test.str") {
  const Parsed parsed = parse("module m\nstrategies\n" + text, path);
  Lines shown = parsed.errors;
  for (const Node& definition : parsed.module.definitions) shown.push_back(show(definition));
  return shown;
}

/// The tree of a strategy, or the first error in it.
std::string shape(const std::string& strategy, const std::string& path = "test.str") {
  const Parsed parsed = parse("module m strategies f =\n" + strategy, path);
  return parsed.errors.empty() ? show(parsed.module.definitions.at(0)[2]) : parsed.errors[0];
}

void expect_shapes(std::initializer_list<std::pair<const char*, const char*>> cases,
                   const std::string& path = "test.str") {
  for (const auto& [strategy, expected] : cases) EXPECT_EQ(shape(strategy, path), expected) << strategy;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

void on_a_large_stack(const std::function<void()>& work) {
  Budget budget(std::size_t{256} << 20);
  Stack stack(budget);
  Fiber(stack).run(work);
}

TEST(StrategoSyntax, ChoicesAreLoosestAndGroupToTheRight) {
  expect_shapes({
      {"a; b <+ c; d + e", "or(seq(a, b), seq(c, d), e)"},
      {"a; b < c; d + e; f", "guard(seq(a, b), seq(c, d), seq(e, f))"},
      {"a < b + c + d", "guard(a, b, or(c, d))"},
      {"a <+ b < c + d <+ e", "or(a, guard(b, c, or(d, e)))"},
      {"a < b <+ c + d", "guard(a, or(b, c), d)"},
      {"a < b < c + d + e", "guard(a, guard(b, c, d), e)"},
      {"a < b + c < d + e", "guard(a, b, guard(c, d, e))"},
      {"a +> b <+ c", "or(or(b, c), a)"},
  });
}

TEST(StrategoSyntax, MatchesAndAssignmentsBindTighterThanSequences) {
  expect_shapes({
      {"a; <b> c => d => e; f", "seq(a, =>(=>(app(b, c), d), e), f)"},
      {"x := <a> y => z; b", "seq(=>(:=(x, app(a, y)), z), b)"},
      {"(a, b) := c; (a, b)", "seq(:=(tuple(a, b), c), tuple-cong(a, b))"},
      {"F(x){y} := c; F(x){y}", "seq(:=(anno(F(x), list(y, -)), c), anno-cong(call F((x), -), y))"},
      {"[x | y] := c; [x | y]", "seq(:=(list(x, y), c), list-cong(x, y))"},
      {"c#(x) := t; c#(x)", "seq(:=(#(c, x), t), #-cong(c, x))"},
      {"x@_ := t; <a> x := t", "seq(:=(@x(_), t), :=(app(a, x), t))"},
      {"\"c\"(a); 'a'; -1.5", "seq(cong \"c\"(a), literal(97), literal(-1.5))"},
  });
}

TEST(StrategoSyntax, ATermTakesItsSuffixes) {
  expect_shapes({
      {"?x{a, b}; !y{}", "seq(?(anno(x, list(a, b, -))), !(anno(y, list(-))))"},
      {"?x@F(){a}", "?(@x(anno(F(), list(a, -))))"},
      {"?x@c#(y)", "?(@x(#(c, y)))"},
      {"!<a> c#(y)", "!(app(a, #(c, y)))"},
      {"!<a>{b}", "!(anno(wrap(a), list(b, -)))"},
      {"?x{^as}", "?(anno(x, list(as)))"},
      {"!((a), (), [x*, y'])", "!(tuple(a, tuple, list(x*, y', -)))"},
      {"(a-b->c)", "rule(a-b, c)"},
  });
}

TEST(StrategoSyntax, AnglesAreToldFromGuards) {
  expect_shapes({
      {"!<a> <b + c> d", "!(app(a, app(or(b, c), d)))"},
      {"!<a> < b + c", "guard(!(wrap(a)), b, c)"},
      {"!<a> < b < c + d + e", "guard(!(wrap(a)), guard(b, c, d), e)"},
      {"<!<a> < b + c> d", "app(guard(!(wrap(a)), b, c), d)"},
      {"?_ < a + b", "guard(?(_), a, b)"},
  });
}

TEST(StrategoSyntax, KeywordsAreNamesWhereTheyCannotBeKeywords) {
  expect_shapes({
      {"if !<a> then b else c end", "if(!(wrap(a)), b, c)"},
      {"if (a, b); c then <d> end end", "if(seq(tuple-cong(a, b), c), app(d, end), -)"},
      {"if(a, b); c", "seq(call if((a, b), -), c)"},
      {"with(a); with(a|b)", "seq(with(a), call with((a), (b)))"},
      {"switch a case !<b> x: c otherwise: d end", "switch(a, d, !(app(b, x)), c)"},
      {"rec x(a; x); rec", "seq(rec x(seq(a, x)), rec)"},
      {"call(a); call(t|a|u)", "seq(call call((a), -), dynamic(t, (a), (u)))"},
      {"test(a); not(all(one(some(fail))))", "seq(where(a), not(all(one(some(fail)))))"},
      {R"(prim("p", x); prim("p", a|x))", "seq(prim p((), (x)), prim p((a), (x)))"},
      {"import-term(../a/b.tbl); proceed", "seq(import ../a/b.tbl, proceed(-, -))"},
  });
}

TEST(StrategoSyntax, RulesAndScopes) {
  expect_shapes({
      {"\\ x -> y where a; b with c \\; d", "seq(lambda(rule(x, y, where(seq(a, b)), with(c))), d)"},
      {"(\\ x -> y \\)", "lambda(rule(x, y))"},
      {"(x -> <a> with b)", "rule(x, wrap(a), with(b))"},
      {"{x, y: a}; {x}; {x := y}", "seq(scope(x, y, a), fresh(x), fresh(:=(x, y)))"},
      {"(let g: x -> <a> h = b in g end)", "let(def g+1((), (), rule(x, wrap(a))), def h((), (), b), g)"},
  });
}

TEST(StrategoSyntax, DynamicRules) {
  expect_shapes({
      {"rules(A: x -> <a> B.l :+ y -> z depends on d)",
       "rules(set(A((), (), -), rule(x, wrap(a)), -), add(B((), (), l), rule(y, z), d))"},
      {"rules(A + l  B+l :- x  C(s|t): x)",
       "rules(label A(l), undefine(B+1((), (), l), x), set-match(C((s), (t), -), x))"},
      {"rules(A := <id> B: k :+= v)", "rules(assign(A((), (), -), -, wrap(id)), append(B((), (), -), k, v))"},
      {"{| A, B.l : a |}", "rule-scope((A, B(l)), a)"},
      {"a; b => x /A, B\\ c; d", "seq(a, fork(=>(b, x), c, (A, B), -), d)"},
      {"a /A\\ b /A\\ c", "fork(a, fork(b, c, (A), -), (A), -)"},
      {"a /A\\ b \\B/ c", "fork(fork(a, b, (A), -), c, -, (B))"},
      {"a /A\\B/ b", "fork(a, b, (A), (B))"},
      {"a /~x\\ b", "fork(a, b, ~(x), -)"},
      {R"(/A\* a; \B/* b => x; /A\B/* c /* why */)", "seq(fix(a, (A), -), =>(fix(b, -, (B)), x), fix(c, (A), (B)))"},
      {"\\ x /* why */ -> y \\", "lambda(rule(x, y))"},
  });
}

TEST(StrategoSyntax, ADefinitionEndsWhereTheNextBegins) {
  EXPECT_EQ(definitions("a: x -> <b>\nc(s : a -> b|[t], u : T) = !<d> imports\ninternal e = rec\nf(s) = s\n"
                        "external g(s|)\noverride h = id"),
            (Lines{"def a+1((), (), rule(x, wrap(b)))", "def c((s), (list(t, -), u), !(app(d, imports)))",
                   "def e+4((), (), rec)", "def f((s), (), s)", "def g+2((s), (), -)", "def h+16((), (), id)"}));
}

TEST(StrategoSyntax, TypesAreKept) {
  EXPECT_EQ(definitions("a: x -> <b>\nc(A -> B, ?|List(a * ?)) :: (A * B) -> ?\nexternal d :: (TP|int, int) A -> B\n"
                        "e = ?F(_x, y :: int); is(List(?)); cast(A)",
                        "test.str2"),
            (Lines{"def a+1((), (), rule(x, wrap(b)))", "def d+2((s1), (t1, t2), -)",
                   "def e((), (), seq(?(F(_(x), ::(y, int))), is(List(?)), cast(A)))"}));
}

TEST(StrategoSyntax, ImportsSignaturesAndOverlays) {
  const auto [module, errors, codes] = parse(R"(module a/b-c
    imports rules/x d.e f/-
    signature sorts A List(a) constructors
      Nil : List(a)
      "+" : A* (A * B) * List(A) -> A
          : A -> B
      internal Hidden : A
    overlays O(x) = F(x, _ G())  P = _)");
  ASSERT_EQ(errors, Lines());
  EXPECT_EQ(module.name, "a/b-c");
  Lines shown;
  for (const Import& import : module.imports) shown.push_back(import.path + (import.is_wildcard ? " all" : ""));
  for (const Constructor& each : module.constructors) {
    const Node arguments{.kind = Kind::group, .children = each.argument_types};
    shown.push_back((each.is_internal ? "internal " : "") + each.name + show(arguments) + show(each.result_type));
  }
  for (const Overlay& each : module.overlays) {
    shown.push_back(formatted("{}/{} {}", each.name, each.parameters.size(), show(each.term)));
  }
  EXPECT_EQ(shown, (Lines{"rules/x", "d.e", "f all", "Nil()List(a)", "\"+\"(A, tuple(A, B), List(A))A",
                          "internal Hidden()A", "O/1 F(x, _(G()))", "P/0 _"}));
}

TEST(StrategoSyntax, Literals) {
  expect_shapes({
      {R"(!["\t\"\\é", '\n', '\'', '"', 'é'])", "!(list(\"\t\"\\é\", 10, 39, 34, 233, -))"},
      {"!-9223372036854775808", "!(-9223372036854775808)"},
      {"!9223372036854775808", "2:2: this integer does not fit in 64 bits"},
      {R"(!"a\q")", "2:4: this backslash starts no escape"},
  });
}

TEST(StrategoSyntax, QuotationsDropTheirMargin) {
  expect_shapes({
      {"!$[ a [x]\n      b [y] ]", "!($(\"a \", <  x>, \"\n  b \", <    y>))"},
      {"!$[ a\n  b\n   c]", "!($(\"a\nb\n c\"))"},
      {"!$[ a\n\n     b\n ]", "!($(\"a\n\n b\n\"))"},
      {"!$[\ta\n\t\t[x]]", "!($(\"a\n\t\", <\tx>))"},
      {"!${[$}$ // \"\\n{x}}", R"(!($("[} // "\n", <           x>)))"},
      {"!$<<<f> x>$>; !$(($[[y]]))", "seq(!($(<app(f, x)>, \"$\")), !($(<$(<y>)>)))"},
      {"!$[]", "!($)"},
  });
}

TEST(StrategoSyntax, LineEndingsDoNotMatter) {
  const auto with = [](const std::string& end) {
    return shape("// why" + end + "!(\"a" + end + "b\", $[c" + end + end + "        [x]" + end + "])" + end);
  };
  EXPECT_EQ(with("\n"), "!(tuple(\"a\nb\", $(\"c\n\n  \", <  x>, \"\n\")))");
  EXPECT_EQ(with("\r\n"), with("\n"));
  EXPECT_EQ(with("\r"), with("\n"));
}

TEST(StrategoSyntax, EachBadDefinitionGetsOneError) {
  EXPECT_EQ(
      definitions("a = f(x\n"
                  "b = let x = ?( in\n"
                  "      y = z\n"
                  "    in x end\n"
                  "c = x;\n"
                  "d = if x then y\n"
                  "e = [x)\n"
                  "f = [_]\n"
                  "good = x\n"
                  "       y; let z = x in\n"
                  "       z end\n"),
      (Lines{"3:6: expected `)` before the definition of `b`, to close this `(`",
             "4:16: expected a term, found the keyword `in`",
             "7:6: expected a strategy after `;`, found the definition of `d`",
             "8:5: expected `end` before the definition of `e`, to close this `if`", "9:7: expected `]`, found `)`",
             "10:6: expected a strategy, found a term", "12:8: expected `=` or `:` to define `y`",
             "def a((), (), unparsed(f, x))", "def b((), (), unparsed(x, y, z, x, end))",
             "def c((), (), seq(x, unparsed))", "def d((), (), unparsed(if, x, then, y))", "def e((), (), unparsed(x))",
             "def f((), (), list-cong(unparsed, -))", "def good((), (), seq(x, unparsed(y, z, x, z, end)))"}));
}

TEST(StrategoSyntax, MistakesInTheTextAreNamed) {
  EXPECT_EQ(parse(" // nothing\n").errors, Lines{"2:1: the file is empty, or holds only comments"});
  EXPECT_EQ(parse("strategies a = b").errors, Lines{"1:1: the module header is missing"});
  EXPECT_EQ(definitions("a = !\"x\nb = !\"y\"\nc = !\"z\"").front(), "3:6: this string has no closing `\"`");
  expect_shapes({
      {"!\"x", "2:2: this string has no closing `\"`"},
      {"a /* x", "2:3: this comment has no closing `*/`"},
      {"!$[ x", "2:2: this quotation has no closing `]`"},
      {"café", "2:4: characters outside ASCII may stand only in strings and comments"},
      {"a)", "2:2: this `)` closes nothing"},
      {"F^D(a)", "2:2: threading and distributing congruences are not supported"},
      {"f(|[x])", "call f((), (list(x, -)))"},
  });
  const Parsed parsed = parse("module m rules\nA: e |[ x + 0 ]| -> |[ x ]|\nB: |[ y ]| -> y");
  EXPECT_EQ(parsed.errors, Lines{"2:6: concrete syntax with a sort, `e |[ ... ]|`, is not supported"});
  EXPECT_EQ(parsed.codes, std::vector{Code::unsupported});
}

TEST(StrategoSyntax, NoPrefixOfAModuleUpsetsTheParser) {
  const std::string text =
      "module m imports a/- signature constructors C : A* B -> C overlays O(x) = _ 'a' rules\n"
      "r(s|t) : x@[y|z]{a} -> $<a <<f> x>> where {| R.l : rules(R :+ x -> \"y\") /R\\ \\R/* s |} // end";
  ASSERT_EQ(parse(text).errors, Lines());
  for (std::size_t length = 0; length < text.size(); ++length) {
    EXPECT_LE(parse(text.substr(0, length)).errors.size(), 2U) << text.substr(0, length);
  }
}

TEST(StrategoSyntax, NestingIsLimited) {
  on_a_large_stack([] {
    const auto codes = [](const std::string& strategy) { return parse("module m rules f = " + strategy).codes; };
    const auto nested = [](const std::string& open, const std::string& close, std::size_t depth) {
      return repeated(open, depth) + "x" + repeated(close, depth);
    };
    const std::vector refused{Code::too_large};
    // The definition, the build and the variable are levels too.
    EXPECT_TRUE(codes("!" + nested("F(", ")", max_nesting - 3)).empty());
    EXPECT_EQ(codes("!" + nested("F(", ")", max_nesting - 2)), refused);
    for (const auto& [open, close] : std::initializer_list<std::pair<const char*, const char*>>{
             {"(", ")"}, {"a < b + ", ""}, {"", " => x"}, {"", "{a}"}, {"a /R\\ ", ""}, {"let g = ", " in g end"}}) {
      EXPECT_EQ(codes(nested(open, close, 10 * max_nesting)), refused) << open << close;
    }
    EXPECT_TRUE(codes(nested("a; b <+ ", "", 10 * max_nesting)).empty());
    // Each of these would take 2^100 steps if both readings were tried at each level.
    for (const char* open : {"(", "!<a> < b + (", "if(a, b); (", "<!<a> < b + c> x; (", "(x -> y where "}) {
      EXPECT_TRUE(codes(nested(open, ")", 100)).empty()) << open;
    }
  });
}

}  // namespace
}  // namespace pleach::internal::stratego::syntax
