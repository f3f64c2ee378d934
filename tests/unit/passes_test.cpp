// That each pass does its job. That none changes a result is for the property tests.
#include <gtest/gtest.h>

#include "../support.hpp"

namespace pleach::internal {
namespace {

using ir::Op;
using ir::Pass;

ir::Passes without(Pass pass) { return ir::Passes().without(pass); }

ir::Module compile(const std::string& rules, ir::Passes passes = {}) {
  return ir::compile(test::load("rules.trm", rules).system, passes);
}

/// In the function of the first rule.
std::size_t count(const ir::Module& module, Op op) {
  std::size_t total = 0;
  for (const ir::Block& block : module.functions[0].blocks) {
    total += static_cast<std::size_t>(std::ranges::count(block.instructions, op, &ir::Instruction::op));
  }
  return total;
}

std::size_t count(const ir::Module& module, ir::Exit::Kind kind) {
  return static_cast<std::size_t>(std::ranges::count_if(
      module.functions[0].blocks, [&](const ir::Block& block) { return block.exit.kind == kind; }));
}

const std::string append = "append(nil, L) = L; append(cons(H, T), L) = cons(H, append(T, L));";

TEST(Passes, AMatchTreeInspectsATermOnce) {
  const std::string rules = "f(a) = b; f(b) = c; f(c(X)) = X;";
  EXPECT_EQ(count(compile(rules), ir::Exit::Kind::select), 1);
  EXPECT_EQ(count(compile(rules, without(Pass::match_trees)), ir::Exit::Kind::select), 3);
}

TEST(Passes, AMatchTreeThatWouldExplodeIsSplit) {
  constexpr int pairs = 40;
  std::string rules;
  for (int rule = 0; rule < pairs; ++rule) {
    for (int i = 0; i < 2 * pairs; ++i) rules += (i == 0 ? "f(" : ",") + std::string(i / 2 == rule ? "a" : "*");
    rules += formatted(") = #{};", rule);
  }
  EXPECT_LT(compile(rules).functions[0].blocks.size(), 20000);
}

TEST(Passes, ARepeatedCallIsMadeOnceAcrossConditionsAndRebuiltPatterns) {
  const std::string rules =
      "f(c(X)) = a if g(c(X)) = a; f(Y) = pair(g(Y), g(Y)) if g(Y) = b; f(c(X)) = g(c(X)); g(a) = a;";
  const ir::Module shared = compile(rules);
  EXPECT_EQ(count(shared, Op::call), 2);  // Once if the argument is c(X), once if it is not.
  EXPECT_EQ(count(shared, Op::build), 2);
  EXPECT_GT(count(compile(rules, without(Pass::sharing)), Op::call), 4);
}

TEST(Passes, AFunctionThatOnlyLooksCountsNothing) {
  const std::string rules = "ends(cons(H, T)) = ends(T); ends(nil) = yes; ends(Other) = no;";
  const ir::Module borrowing = compile(rules);
  EXPECT_EQ(count(borrowing, Op::keep) + count(borrowing, Op::drop) + count(borrowing, Op::release), 0);
  EXPECT_EQ(count(compile(rules, without(Pass::borrowing)), Op::release), 1);
}

TEST(Passes, AppendIsALoopThatReusesItsCells) {
  const auto reuses = [](const ir::Module& module) {
    return std::ranges::any_of(module.functions[0].blocks, [](const ir::Block& block) {
      return std::ranges::any_of(block.instructions, [](const ir::Instruction& each) { return each.cell.has_value(); });
    });
  };
  EXPECT_EQ(count(compile(append), Op::call), 0);
  EXPECT_EQ(count(compile(append, without(Pass::tail_constructors)), Op::call), 1);
  EXPECT_EQ(count(compile(append, without(Pass::tail_calls)), Op::call), 1);
  EXPECT_TRUE(reuses(compile(append)));
  EXPECT_FALSE(reuses(compile(append, without(Pass::reuse))));
}

TEST(Passes, NumeralsAreFoundInPatternsButWrappersAreNot) {
  const std::string rules = "f(z, none) = z; f(s(X), some(Y)) = f(X, none);";
  const ir::Module module = compile(rules);
  const SymbolTable& symbols = module.program->symbols;
  ASSERT_EQ(symbols.numerals().size(), 1);
  EXPECT_EQ(symbols[symbols.numerals()[0].successor].name, "s");
  EXPECT_TRUE(compile(rules, without(Pass::counters)).program->symbols.numerals().empty());
}

TEST(Passes, OnlyALoopThatJustCountsLeaps) {
  const auto leaps = [](const std::string& rule, ir::Passes passes = {}) {
    return count(compile("f(z, Y) = s(s(Y));" + rule, passes), ir::Exit::Kind::leap);
  };
  EXPECT_EQ(leaps("f(s(X), Y) = s(f(X, Y));"), 1);
  EXPECT_EQ(leaps("f(s(s(X)), Y) = f(X, s(Y));"), 1);
  EXPECT_EQ(leaps("f(s(X), Y) = s(f(X, Y));", without(Pass::leaps)), 0);
  EXPECT_EQ(leaps("f(s(X), Y) = f(Y, X);"), 0);
  EXPECT_EQ(leaps("f(s(X), Y) = f(X, Y) if X <> Y;"), 0);
  EXPECT_EQ(leaps("f(s(X), Y) = c(a, f(X, Y));"), 0);
}

TEST(Passes, WithSortsALeapThatTakesEveryRoundLeavesNoLoop) {
  const auto jumps = [](const std::string& first_rule, ir::Passes passes = {}) {
    const std::string text = formatted(R"(REC-SPEC Least
      SORTS Nat
      CONS
        z : -> Nat
        s : Nat -> Nat
      OPNS least : Nat Nat -> Nat
      VARS X Y : Nat
      RULES
        {}
        least(s(X), s(Y)) -> s(least(X, Y))
        least(X, Y) -> z
      END-SPEC)",
                                       first_rule);
    return count(ir::compile(test::load("least.rec", text).system, passes), ir::Exit::Kind::jump);
  };
  EXPECT_EQ(jumps(""), 0);
  EXPECT_EQ(jumps("", without(Pass::sorts)), 2);
  EXPECT_GT(jumps("least(s(s(s(z))), Y) -> Y"), 0);
}

TEST(Passes, AGroundTermIsDataAndIsStoredOnce) {
  const std::string rules = "f(X) = t(X, c(a, g(b)), c(a, g(b))); g(c(X, Y)) = g(X);";
  EXPECT_EQ(compile(rules).program->grounds.size(), 1);
  EXPECT_EQ(count(compile(rules), Op::call), 0);
  EXPECT_EQ(count(compile(rules, without(Pass::ground_terms)), Op::call), 1);
}

TEST(Passes, ATermThatAnInlinedRuleTakesApartIsNeverBuilt) {
  const std::string rules = "f(X, Y) = first(pair(X, Y)); first(pair(X, Y)) = X;";
  EXPECT_EQ(count(compile(rules), Op::build) + count(compile(rules), Op::call), 0);
  EXPECT_EQ(count(compile(rules, without(Pass::inlining).without(Pass::specialisation)), Op::build), 1);
}

TEST(Passes, ARecursiveFunctionTakesThePartsOfATermThatIsBuiltForIt) {
  const std::string rules = "f(X, Y) = last(c(X, Y)); last(c(X, Y)) = last(Y); last(nil) = nil;";
  EXPECT_EQ(count(compile(rules), Op::build), 0);
  EXPECT_EQ(count(compile(rules, without(Pass::specialisation)), Op::build), 1);
}

TEST(Passes, SmallSortsArePackedAndTheirFunctionsAreTables) {
  const ir::RuleSystem system = test::load("bits.rec", R"(REC-SPEC Bits
    SORTS
      Bit Two
    CONS
      o : -> Bit
      i : -> Bit
      two : Bit Bit -> Two
    OPNS
      swap : Two -> Two
    VARS
      X Y : Bit
    RULES
      swap(two(X, Y)) -> two(Y, X)
    END-SPEC)")
                                    .system;
  EXPECT_EQ(count(ir::compile(system, {}), Op::look_up), 1);
  EXPECT_EQ(count(ir::compile(system, without(Pass::tables)), Op::pack), 1);
  EXPECT_EQ(count(ir::compile(system, without(Pass::sorts)), Op::build), 1);
}

TEST(Passes, OnlyWhatTheTermsReachIsCompiled) {
  std::string rules = "f(X) = X;";
  for (int i = 0; i < 200; ++i) rules += formatted("g{0}(c(X)) = g{0}(X);", i);
  const ir::RuleSystem system = test::load("rules.trm", rules).system;
  EXPECT_EQ(ir::compile(system, {}, std::vector{system.rules[0].head()}).functions.size(), 1);
  EXPECT_EQ(ir::compile(system, {}).functions.size(), 201);
}

}  // namespace
}  // namespace pleach::internal
