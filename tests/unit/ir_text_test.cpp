// How the text form of the IR spells names and terms. The tests in passes/ show its instructions.
#include <gtest/gtest.h>

#include "ir/text/text.hpp"
#include "ir_support.hpp"

namespace pleach::internal {
namespace {

testing::AssertionResult shows(const ir::Module& module, std::string_view part) {
  const std::string text = ir::to_text(module);
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << part << " is not in\n" << text;
}

TEST(IrText, StringsAreEscapedAndLiteralsKeepTheirType) {
  const ir::Module module = test::strategies(R"(strategies main = !["a\"\n}", 1.0, -7, ()])")({});
  EXPECT_TRUE(shows(module, R"(g0 = Cons("a\"\n}", Cons(1.0, Cons(-7, Cons((), Nil)))))"));
}

TEST(IrText, ANameThatCouldBeMisreadIsQuoted) {
  ir::Module module = test::tram("f(v0) = v1;")({});
  EXPECT_TRUE(shows(module, R"(select v0 ["v0": b1, else: b2])"));
  module.functions.front().name = "two\nlines";
  EXPECT_TRUE(shows(module, R"(function @"two\nlines"()"));
}

TEST(IrText, FunctionsWithOneNameAreNumbered) {
  const ir::Module module = test::tram("f(X) = f(X, X); f(X, Y) = a;")(test::without(ir::Pass::inlining));
  EXPECT_TRUE(shows(module, "function @f#0("));
  EXPECT_TRUE(shows(module, "call @f#1(v0, v0)"));
}

TEST(IrText, PackedWordsAndTagsAreShownAsTerms) {
  const ir::Module module = test::rec(R"(
    SORTS Bin
    CONS
      one : -> Bin
      x0 : Bin -> Bin
      x1 : Bin -> Bin
    OPNS f : Bin -> Bin
    VARS X : Bin
    RULES
      f(one) -> x0(x1(one))
      f(x0(X)) -> X
      f(x1(X)) -> one)")({});
  EXPECT_TRUE(shows(module, "return x0(x1(one))"));
  EXPECT_TRUE(shows(module, "[one: b1, x0(_): b2, x1(_): b3]"));
}

TEST(IrText, ADeepGroundTermIsShortenedWhereItIsUsed) {
  constexpr std::size_t depth = 100'000;
  std::string term;
  for (std::size_t i = 0; i < depth; ++i) term += "c(a, ";
  term += "b" + std::string(depth, ')');
  const ir::Module module = test::tram("f(X) = " + term + ";")({});
  EXPECT_TRUE(ir::to_text(module).starts_with("g0 = " + term + "\n"));
  EXPECT_LT(ir::to_text(module, ir::FunctionId{0}).size(), 300);
}

}  // namespace
}  // namespace pleach::internal
