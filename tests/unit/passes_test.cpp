// Each test shows the IR before and after one pass. The property tests check that no pass changes a result.
#include <gtest/gtest.h>

#include "ir/text.hpp"
#include "ir_support.hpp"

namespace pleach::internal {
namespace {

using ir::Pass;
using test::rec;
using test::strategies;
using test::tram;
using test::without;

/// Each text starts with a line break, as a raw string does that starts on the next line.
struct Change {
  std::string before;
  std::string after;
};

/// The IR around the first run of `pass`: of the functions whose names start with `prefix`, or of the whole module.
Change across(std::string_view pass, const test::Compiler& compiler, std::string_view prefix = "",
              ir::Passes passes = {}) {
  Change change;
  const ir::PassObserver observer = [&](std::string_view name, const ir::Module& module) {
    if (!change.after.empty()) return;
    std::string text = prefix.empty() ? "\n" + ir::to_text(module) : "";
    for (const ir::FunctionId id : module.functions.ids()) {
      if (!prefix.empty() && module.functions[id].name.starts_with(prefix)) text += "\n" + ir::to_text(module, id);
    }
    (name == pass ? change.after : change.before) = text;
  };
  passes.observer = &observer;
  compiler(passes);
  return change;
}

/// For an optimisation that is a part of `pass`: the IR after that pass without the optimisation, and with it.
Change by_enabling(Pass optimisation, std::string_view pass, const test::Compiler& compiler,
                   std::string_view prefix = "") {
  return {across(pass, compiler, prefix, without(optimisation)).after, across(pass, compiler, prefix).after};
}

const std::string append = "append(nil, L) = L; append(cons(H, T), L) = cons(H, append(T, L));";

const std::string naturals = R"(
  SORTS Nat
  CONS
    z : -> Nat
    s : Nat -> Nat
)";

const std::string bits = R"(
  SORTS Bit Two
  CONS
    o : -> Bit
    i : -> Bit
    two : Bit Bit -> Two
  OPNS shift : Two -> Two
  VARS X Y : Bit
  RULES shift(two(X, Y)) -> two(Y, o)
)";

TEST(Passes, AMatchTreeInspectsATermOnce) {
  const Change change = by_enabling(Pass::match_trees, "lowering", tram("f(a) = b; f(c(X)) = X;"));
  EXPECT_EQ(change.before, "TODO:AMatchTreeInspectsATermOnce.before");
  EXPECT_EQ(change.after, "TODO:AMatchTreeInspectsATermOnce.after");
}

TEST(Passes, AMatchTreeThatWouldExplodeIsSplit) {
  constexpr int pairs = 40;
  std::string rules;
  for (int rule = 0; rule < pairs; ++rule) {
    for (int i = 0; i < 2 * pairs; ++i) rules += (i == 0 ? "f(" : ",") + std::string(i / 2 == rule ? "a" : "*");
    rules += formatted(") = #{};", rule);
  }
  EXPECT_LT(tram(rules)({}).functions.front().blocks.size(), 20000);
}

TEST(Passes, NumeralsAreFoundInPatternsButWrappersAreNot) {
  const Change change = by_enabling(Pass::counters, "lowering", tram("f(s(X)) = some(s(f(X))); f(Y) = some(s(s(z)));"));
  EXPECT_EQ(change.before, "TODO:NumeralsAreFoundInPatternsButWrappersAreNot.before");
  EXPECT_EQ(change.after, "TODO:NumeralsAreFoundInPatternsButWrappersAreNot.after");
}

TEST(Passes, AGroundTermIsDataAndIsStoredOnce) {
  const Change change = by_enabling(Pass::ground_terms, "lowering", tram("f(X) = t(X, c(a, f(b)), c(a, f(b)));"));
  EXPECT_EQ(change.before, "TODO:AGroundTermIsDataAndIsStoredOnce.before");
  EXPECT_EQ(change.after, "TODO:AGroundTermIsDataAndIsStoredOnce.after");
}

TEST(Passes, OnlyWhatTheTermsReachIsCompiled) {
  std::string rules = "f(X) = X;";
  for (int i = 0; i < 200; ++i) rules += formatted("g{0}(c(X)) = g{0}(X);", i);
  const ir::RuleSystem system = test::load("rules.trm", rules).system;
  const std::vector entries{system.rules[0].head()};
  const Change change = across("reachability", [&](ir::Passes passes) { return ir::compile(system, passes, entries); });
  EXPECT_NE(change.before.find("function @g199("), std::string::npos);
  EXPECT_EQ(change.after, "TODO:OnlyWhatTheTermsReachIsCompiled.after");
  EXPECT_EQ(ir::compile(system, {}).functions.size(), 201);
}

TEST(Passes, SortsPackSmallTermsAndDecideTests) {
  const Change change = across("sorts", rec(bits));
  EXPECT_EQ(change.before, "TODO:SortsPackSmallTermsAndDecideTests.before");
  EXPECT_EQ(change.after, "TODO:SortsPackSmallTermsAndDecideTests.after");
}

TEST(Passes, AFunctionOfAFewBitsBecomesATable) {
  const Change change = across("tables", rec(bits));
  EXPECT_EQ(change.before, "TODO:AFunctionOfAFewBitsBecomesATable.before");
  EXPECT_EQ(change.after, "TODO:AFunctionOfAFewBitsBecomesATable.after");
}

TEST(Passes, ARepeatedCallIsMadeOnceAcrossConditionsAndRebuiltPatterns) {
  const Change change = across("sharing", tram("f(c(X)) = a if g(c(X)) = a; f(Y) = pair(g(Y), g(Y)); g(a) = a;"), "f");
  EXPECT_EQ(change.before, "TODO:ARepeatedCallIsMadeOnceAcrossConditionsAndRebuiltPatterns.before");
  EXPECT_EQ(change.after, "TODO:ARepeatedCallIsMadeOnceAcrossConditionsAndRebuiltPatterns.after");
}

TEST(Passes, DeadCodeGoesAndSuccessorsMerge) {
  const Change change = across("dead-code", tram("f(pair(X, Y)) = s(s(X)); f(Y) = s(z);"), "f", without(Pass::sharing));
  EXPECT_EQ(change.before, "TODO:DeadCodeGoesAndSuccessorsMerge.before");
  EXPECT_EQ(change.after, "TODO:DeadCodeGoesAndSuccessorsMerge.after");
}

TEST(Passes, ATermThatAnInlinedRuleTakesApartIsNeverBuilt) {
  const Change change = across("inlining", tram("f(X, Y) = left(pair(X, Y)); left(pair(X, Y)) = X;"), "f");
  EXPECT_EQ(change.before, "TODO:ATermThatAnInlinedRuleTakesApartIsNeverBuilt.before");
  EXPECT_EQ(change.after, "TODO:ATermThatAnInlinedRuleTakesApartIsNeverBuilt.after");
}

TEST(Passes, ARecursiveFunctionTakesThePartsOfATermThatIsBuiltForIt) {
  const Change change = across("specialisation", tram("f(X, Y) = last(c(X, Y)); last(c(X, Y)) = last(Y);"));
  EXPECT_EQ(change.before, "TODO:ARecursiveFunctionTakesThePartsOfATermThatIsBuiltForIt.before");
  EXPECT_EQ(change.after, "TODO:ARecursiveFunctionTakesThePartsOfATermThatIsBuiltForIt.after");
}

TEST(Passes, AFunctionThatRecursTwiceGetsAMemo) {
  const Change change = across("memo", tram("f(X) = pair(f(l(X)), f(r(X)));"));
  EXPECT_EQ(change.before, "TODO:AFunctionThatRecursTwiceGetsAMemo.before");
  EXPECT_EQ(change.after, "TODO:AFunctionThatRecursTwiceGetsAMemo.after");
}

TEST(Passes, RecursionOnANumeralRunsUpwards) {
  const test::Compiler sum = rec(naturals + R"(
    OPNS
      plus : Nat Nat -> Nat
      sum : Nat -> Nat
    VARS X Y : Nat
    RULES
      plus(X, z) -> X
      plus(X, s(Y)) -> s(plus(X, Y))
      sum(z) -> z
      sum(s(X)) -> plus(sum(X), X))");
  const Change change = across("iteration", sum, "sum");
  EXPECT_EQ(change.before, "TODO:RecursionOnANumeralRunsUpwards.before");
  EXPECT_EQ(change.after, "TODO:RecursionOnANumeralRunsUpwards.after");
}

TEST(Passes, ARecursiveTailCallBecomesAJump) {
  const Change change = across("tail-calls", tram("last(cons(H, T), Y) = last(T, H); last(X, Y) = Y;"));
  EXPECT_EQ(change.before, "TODO:ARecursiveTailCallBecomesAJump.before");
  EXPECT_EQ(change.after, "TODO:ARecursiveTailCallBecomesAJump.after");
}

TEST(Passes, ACallUnderAConstructorBecomesAJumpThatLeavesAHole) {
  const Change change = across("tail-calls", tram(append));
  EXPECT_EQ(change.before, "TODO:ACallUnderAConstructorBecomesAJumpThatLeavesAHole.before");
  EXPECT_EQ(change.after, "TODO:ACallUnderAConstructorBecomesAJumpThatLeavesAHole.after");
  EXPECT_EQ(across("tail-calls", tram(append), "", without(Pass::tail_constructors)).after, change.before);
}

TEST(Passes, ALoopThatOnlyCountsLeaps) {
  const Change change = across("leaps", tram("f(s(s(X)), Y) = s(f(X, s(Y))); f(z, Y) = Y;"));
  EXPECT_EQ(change.before, "TODO:ALoopThatOnlyCountsLeaps.before");
  EXPECT_EQ(change.after, "TODO:ALoopThatOnlyCountsLeaps.after");
}

TEST(Passes, ALoopThatDoesMoreThanCountDoesNotLeap) {
  for (const std::string rule :
       {"f(s(X), Y) = f(Y, X);", "f(s(X), Y) = f(X, Y) if X <> Y;", "f(s(X), Y) = c(a, f(X, Y));"}) {
    const Change change = across("leaps", tram("f(z, Y) = s(s(Y));" + rule));
    EXPECT_NE(change.before.find("jump @f("), std::string::npos) << rule;
    EXPECT_EQ(change.after, change.before) << rule;
  }
}

test::Compiler least(const std::string& first_rule) {
  return rec(naturals + "OPNS least : Nat Nat -> Nat\nVARS X Y : Nat\nRULES\n" + first_rule +
             "\nleast(s(X), s(Y)) -> s(least(X, Y))\nleast(X, Y) -> z");
}

TEST(Passes, WithSortsALeapThatTakesEveryIterationLeavesNoLoop) {
  const Change change = across("leaps", least(""));
  EXPECT_EQ(change.before, "TODO:WithSortsALeapThatTakesEveryIterationLeavesNoLoop.before");
  EXPECT_EQ(change.after, "TODO:WithSortsALeapThatTakesEveryIterationLeavesNoLoop.after");
}

TEST(Passes, ALeapThatMayStopEarlyKeepsItsLoop) {
  EXPECT_NE(across("leaps", least(""), "", without(Pass::sorts)).after.find("jump @least("), std::string::npos);
  EXPECT_NE(across("leaps", least("least(s(s(s(z))), Y) -> Y")).after.find("jump @least("), std::string::npos);
}

const std::string ends = "ends(cons(H, T), Y) = ends(T, Y); ends(X, Y) = Y;";

TEST(Passes, AParameterThatIsOnlyInspectedIsBorrowed) {
  const Change change = across("borrowing", tram(ends));
  EXPECT_EQ(change.before, "TODO:AParameterThatIsOnlyInspectedIsBorrowed.before");
  EXPECT_EQ(change.after, "TODO:AParameterThatIsOnlyInspectedIsBorrowed.after");
}

TEST(Passes, OwnershipRetainsWhatIsUsedTwiceAndDropsWhatIsNotUsed) {
  const Change change = across("ownership", tram("f(X, Y) = pair(X, X);"), "", without(Pass::borrowing));
  EXPECT_EQ(change.before, "TODO:OwnershipRetainsWhatIsUsedTwiceAndDropsWhatIsNotUsed.before");
  EXPECT_EQ(change.after, "TODO:OwnershipRetainsWhatIsUsedTwiceAndDropsWhatIsNotUsed.after");
}

TEST(Passes, BorrowingSparesTheCounting) {
  const Change change = by_enabling(Pass::borrowing, "ownership", tram(ends));
  EXPECT_EQ(change.before, "TODO:BorrowingSparesTheCounting.before");
  EXPECT_EQ(change.after, "TODO:BorrowingSparesTheCounting.after");
}

TEST(Passes, ANodeThatDiesGivesItsCellToOneThatIsBuilt) {
  const Change change = by_enabling(Pass::reuse, "ownership", tram("swap(pair(X, Y)) = pair(Y, X);"));
  EXPECT_EQ(change.before, "TODO:ANodeThatDiesGivesItsCellToOneThatIsBuilt.before");
  EXPECT_EQ(change.after, "TODO:ANodeThatDiesGivesItsCellToOneThatIsBuilt.after");
}

TEST(Passes, RecursionPollsButItsBaseCaseDoesNot) {
  const Change change = across("polls", tram("f(c(X, Y)) = f(f(Y)); f(X) = a;"), "", without(Pass::memo));
  EXPECT_EQ(change.before, "TODO:RecursionPollsButItsBaseCaseDoesNot.before");
  EXPECT_EQ(change.after, "TODO:RecursionPollsButItsBaseCaseDoesNot.after");
}

TEST(Passes, AFailureThatCannotHappenIsNotTested) {
  const Change change = across("failures", strategies("strategies main = ?(<id>, _) < main + id"), "main");
  EXPECT_EQ(change.before, "TODO:AFailureThatCannotHappenIsNotTested.before");
  EXPECT_EQ(change.after, "TODO:AFailureThatCannotHappenIsNotTested.after");
}

TEST(Passes, ATermIsBuiltOnlyOnThePathThatNeedsIt) {
  const Change change = across("sinking", strategies("strategies main = ?x; !(x, x); ?p; !x; (?1 < !p + id)"), "main");
  EXPECT_EQ(change.before, "TODO:ATermIsBuiltOnlyOnThePathThatNeedsIt.before");
  EXPECT_EQ(change.after, "TODO:ATermIsBuiltOnlyOnThePathThatNeedsIt.after");
}

TEST(Passes, ARepeatedStepOfInnermostIsMadeOnce) {
  const test::Compiler twice = strategies(R"(
    signature constructors F : T -> T  G : T -> T
    strategies
      normalise(s) = all(normalise(s)); (s < normalise(s) + id)
      main = normalise(R)
    rules
      R : F(x) -> (G(x), G(x))
      R : G(x) -> x)");
  const Change change = across("sharing", twice, "normalise_step_F");
  EXPECT_EQ(change.before, "TODO:ARepeatedStepOfInnermostIsMadeOnce.before");
  EXPECT_EQ(change.after, "TODO:ARepeatedStepOfInnermostIsMadeOnce.after");
}

}  // namespace
}  // namespace pleach::internal
