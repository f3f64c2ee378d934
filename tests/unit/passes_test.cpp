// Each test shows the IR before and after one pass. The property tests check that no pass changes a result.
#include <gtest/gtest.h>

#include "ir/text/text.hpp"
#include "ir/verify/verify.hpp"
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
  EXPECT_NE(change.after, "") << "the pass did not run, or no function has that name";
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
  EXPECT_EQ(change.before, R"(
entry function @f(owned v0) {
b0:
  select v0 [a: b1, else: b2]
b1:  // rule 0
  return b
b2:
  go_to b3
b3:
  select v0 [c(_): b4, else: b5]
b4:  // rule 1
  v2 = field c.0 v0
  return v2
b5:
  go_to b6
b6:
  v1 = stuck f(v0)
  return v1
}
)");
  EXPECT_EQ(change.after, R"(
entry function @f(owned v0) {
b0:
  select v0 [a: b1, c(_): b2, else: b3]
b1:  // rule 0
  return b
b2:  // rule 1
  v2 = field c.0 v0
  return v2
b3:
  go_to b4
b4:
  v1 = stuck f(v0)
  return v1
}
)");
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
  EXPECT_EQ(change.before, R"(
g0 = some(s(s(z)))

entry function @f(owned v0) {
b0:
  select v0 [s(_): b1, else: b2]
b1:  // rule 0
  v2 = field s.0 v0
  v4 = call @f(v2)
  v5 = build s(v4)
  v6 = build some(v5)
  return v6
b2:
  go_to b3
b3:  // rule 1
  v3 = ground g0  // some(s(s(z)))
  return v3
}
)");
  EXPECT_EQ(change.after, R"(
g0 = some(s^2(z))

entry function @f(owned v0) {
b0:
  select v0 [s(_): b1, else: b2]
b1:  // rule 0
  v2 = predecessor s v0
  v4 = call @f(v2)
  v5 = successor s v4, 1
  v6 = build some(v5)
  return v6
b2:
  go_to b3
b3:  // rule 1
  v3 = ground g0  // some(s^2(z))
  return v3
}
)");
}

TEST(Passes, AGroundTermIsDataAndIsStoredOnce) {
  const Change change = by_enabling(Pass::ground_terms, "lowering", tram("f(X) = t(X, c(a, f(b)), c(a, f(b)));"));
  EXPECT_EQ(change.before, R"(
entry function @f(owned v0) {
b0:
  go_to b1
b1:  // rule 0
  v2 = call @f(b)
  v3 = build c(a, v2)
  v4 = call @f(b)
  v5 = build c(a, v4)
  v6 = build t(v0, v3, v5)
  return v6
}
)");
  EXPECT_EQ(change.after, R"(
g0 = c(a, f(b))

entry function @f(owned v0) {
b0:
  go_to b1
b1:  // rule 0
  v2 = ground g0  // c(a, f(b))
  v3 = ground g0  // c(a, f(b))
  v4 = build t(v0, v2, v3)
  return v4
}
)");
}

TEST(Passes, OnlyWhatTheTermsReachIsCompiled) {
  std::string rules = "f(X) = X;";
  for (int i = 0; i < 200; ++i) rules += formatted("g{0}(c(X)) = g{0}(X);", i);
  const ir::RuleSystem system = test::load("rules.trm", rules).system;
  const std::vector entries{system.rules[0].head()};
  const Change change = across("reachability", [&](ir::Passes passes) { return ir::compile(system, passes, entries); });
  EXPECT_NE(change.before.find("function @g199("), std::string::npos);
  EXPECT_EQ(change.after, R"(
entry function @f(owned v0) {
b0:
  go_to b1
b1:  // rule 0
  return v0
}
)");
  EXPECT_EQ(ir::compile(system, {}).functions.size(), 201);
}

TEST(Passes, SortsPackSmallTermsAndDecideTests) {
  const Change change = across("sorts", rec(bits));
  EXPECT_EQ(change.before, R"(
entry function @shift(owned v0) {
b0:
  select v0 [two(_, _): b1, else: b2]
b1:  // rule 0
  v1 = field two.0 v0
  v2 = field two.1 v0
  v3 = build two(v2, o)
  return v3
b2:
  go_to b3
b3:
  give_up
}
)");
  EXPECT_EQ(change.after, R"(
entry function @shift(word v0) -> word {
b0:
  go_to b1
b1:  // rule 0
  v1 = unpack two.0 v0
  v2 = unpack two.1 v0
  v3 = pack two(v2, o)
  return v3
}
)");
}

TEST(Passes, AFunctionOfAFewBitsBecomesATable) {
  const Change change = across("tables", rec(bits));
  EXPECT_EQ(change.before, R"(
entry function @shift(word v0) -> word {
b0:
  go_to b1
b1:  // rule 0
  v1 = unpack two.0 v0
  v2 = unpack two.1 v0
  v3 = pack two(v2, o)
  return v3
}
)");
  EXPECT_EQ(change.after, R"(
table0 {
  two(o, o) -> two(o, o)
  two(i, o) -> two(o, o)
  two(o, i) -> two(i, o)
  two(i, i) -> two(i, o)
}

entry function @shift(word v0) -> word {
b0:
  v1 = table_get table0(v0)
  return v1
}
)");
}

TEST(Passes, ARepeatedCallIsMadeOnceAcrossConditionsAndRebuiltPatterns) {
  const Change change = across("sharing", tram("f(c(X)) = a if g(c(X)) = a; f(Y) = pair(g(Y), g(Y)); g(a) = a;"), "f");
  EXPECT_EQ(change.before, R"(
entry function @f(owned v0) {
b0:
  select v0 [c(_): b1, else: b5]
b1:  // rule 0
  v2 = field c.0 v0
  v6 = build c(v2)
  v7 = call @g(v6)
  if_equal v7, a then b2 else b3
b2:  // rule 0
  return a
b3:
  go_to b4
b4:  // rule 1
  v8 = call @g(v0)
  v9 = call @g(v0)
  v10 = build pair(v8, v9)
  return v10
b5:
  go_to b6
b6:  // rule 1
  v3 = call @g(v0)
  v4 = call @g(v0)
  v5 = build pair(v3, v4)
  return v5
}
)");
  EXPECT_EQ(change.after, R"(
entry function @f(owned v0) {
b0:
  select v0 [c(_): b1, else: b4]
b1:  // rule 0
  v7 = call @g(v0)
  if_equal v7, a then b2 else b3
b2:  // rule 0
  return a
b3:  // rule 1
  v10 = build pair(v7, v7)
  return v10
b4:  // rule 1
  v3 = call @g(v0)
  v5 = build pair(v3, v3)
  return v5
}
)");
}

TEST(Passes, DeadCodeGoesAndSuccessorsMerge) {
  const Change change = across("dead-code", tram("f(pair(X, Y)) = s(s(X)); f(Y) = s(z);"), "f", without(Pass::sharing));
  EXPECT_EQ(change.before, R"(
entry function @f(owned v0) {
b0:
  select v0 [pair(_, _): b1, else: b2]
b1:  // rule 0
  v2 = field pair.0 v0
  v3 = field pair.1 v0
  v4 = successor s v2, 1
  v5 = successor s v4, 1
  return v5
b2:
  go_to b3
b3:  // rule 1
  return s(z)
}
)");
  EXPECT_EQ(change.after, R"(
entry function @f(owned v0) {
b0:
  select v0 [pair(_, _): b1, else: b2]
b1:  // rule 0
  v2 = field pair.0 v0
  v5 = successor s v2, 2
  return v5
b2:
  go_to b3
b3:  // rule 1
  return s(z)
}
)");
}

TEST(Passes, ATermThatAnInlinedRuleTakesApartIsNeverBuilt) {
  const Change change = across("inlining", tram("f(X, Y) = left(pair(X, Y)); left(pair(X, Y)) = X;"), "f");
  EXPECT_EQ(change.before, R"(
entry function @f(owned v0, owned v1) {
b0:  // rule 0
  v3 = build pair(v0, v1)
  v4 = call @left(v3)
  return v4
}
)");
  EXPECT_EQ(change.after, R"(
entry function @f(owned v0, owned v1) {
b0: committed  // rule 0
  return v0
}
)");
}

TEST(Passes, ARecursiveFunctionTakesThePartsOfATermThatIsBuiltForIt) {
  const Change change = across("specialisation", tram("f(X, Y) = last(c(X, Y)); last(c(X, Y)) = last(Y);"));
  EXPECT_EQ(change.before, R"(
entry function @f(owned v0, owned v1) {
b0:  // rule 0
  v3 = build c(v0, v1)
  v4 = call @last(v3)
  return v4
}

entry function @last(owned v0) {
b0:
  select v0 [c(_, _): b1, else: b2]
b1:  // rule 1
  v3 = field c.1 v0
  v4 = call @last(v3)
  return v4
b2:
  v1 = stuck last(v0)
  return v1
}
)");
  EXPECT_EQ(change.after, R"(
entry function @f(owned v0, owned v1) {
b0:  // rule 0
  v4 = call @last_c(v0, v1)
  return v4
}

entry function @last(owned v0) {
b0:
  select v0 [c(_, _): b1, else: b2]
b1:  // rule 1
  v3 = field c.1 v0
  v4 = call @last(v3)
  return v4
b2:
  v1 = stuck last(v0)
  return v1
}

function @last_c(owned v0, owned v1) {
b0:  // rule 1
  v7 = call @last(v1)
  return v7
}
)");
}

TEST(Passes, AFunctionThatRecursTwiceGetsAMemo) {
  const Change change = across("memo", tram("f(X) = pair(f(l(X)), f(r(X)));"));
  EXPECT_EQ(change.before, R"(
entry function @f(owned v0) {
b0:  // rule 0
  v2 = build l(v0)
  v3 = call @f(v2)
  v4 = build r(v0)
  v5 = call @f(v4)
  v6 = build pair(v3, v5)
  return v6
}
)");
  EXPECT_EQ(change.after, R"(
function @f(owned v0) {
b0:  // rule 0
  v2 = build l(v0)
  v3 = call @f(v2)
  v4 = build r(v0)
  v5 = call @f(v4)
  v6 = build pair(v3, v5)
  return v6
}

function @f_memoised(owned v0) {
b0:  // rule 0
  v2 = build l(v0)
  v3 = call @f_gate(v2)
  v4 = build r(v0)
  v5 = call @f_gate(v4)
  v6 = build pair(v3, v5)
  return v6
}

function @f_memoised_lookup(owned v0) {
b0:
  v1 = memo_get memo0(v0)
  if_failed v1 then b1 else b2
b1:
  v2 = call @f_memoised(v0)
  memo_put memo0(v0, v2)
  return v2
b2:
  return v1
}

entry function @f_gate(owned v0) {
b0:
  v1 = memo_is_on memo0()
  if_failed v1 then b1 else b2
b1:
  v3 = call @f(v0)
  return v3
b2:
  v2 = call @f_memoised_lookup(v0)
  return v2
}
)");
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
  EXPECT_EQ(change.before, R"(
entry function @sum(word v0) -> word {
b0:
  select v0 [z: b1, s(_): b2]
b1:  // rule 2
  return z
b2:  // rule 3
  v1 = predecessor s v0
  v2 = call @sum(v1)
  v3 = call @plus(v2, v1)
  return v3
}
)");
  EXPECT_EQ(change.after, R"(
entry function @sum(word v0) -> word {
b0:
  select v0 [z: b1, s(_): b2]
b1:  // rule 2
  return z
b2:  // rule 3
  v4 = call @sum_upwards(z, v0, z)
  return v4
}

function @sum_upwards(word v0, word v1, word v2) -> word {
b0:
  if_equal v0, v1 then b1 else b2
b1:
  return v2
b2:  // rule 3
  v3 = successor s v0, 1
  v7 = call @plus(v2, v0)
  v9 = call @sum_upwards(v3, v1, v7)
  return v9
}
)");
}

TEST(Passes, ARecursiveTailCallBecomesAJump) {
  const Change change = across("tail-calls", tram("last(cons(H, T), Y) = last(T, H); last(X, Y) = Y;"));
  EXPECT_EQ(change.before, R"(
entry function @last(owned v0, owned v1) {
b0:
  select v0 [cons(_, _): b1, else: b2]
b1:  // rule 0
  v3 = field cons.0 v0
  v4 = field cons.1 v0
  v5 = call @last(v4, v3)
  return v5
b2:  // rule 1
  return v1
}
)");
  EXPECT_EQ(change.after, R"(
entry function @last(owned v0, owned v1) {
b0:
  select v0 [cons(_, _): b1, else: b2]
b1:  // rule 0
  v3 = field cons.0 v0
  v4 = field cons.1 v0
  jump @last(v4, v3)
b2:  // rule 1
  return v1
}
)");
}

TEST(Passes, ACallUnderAConstructorBecomesAJumpThatLeavesAHole) {
  const Change change = across("tail-calls", tram(append));
  EXPECT_EQ(change.before, R"(
entry function @append(owned v0, owned v1) {
b0:
  select v0 [nil: b1, cons(_, _): b2, else: b3]
b1:  // rule 0
  return v1
b2:  // rule 1
  v3 = field cons.0 v0
  v4 = field cons.1 v0
  v5 = call @append(v4, v1)
  v6 = build cons(v3, v5)
  return v6
b3:
  v2 = stuck append(v0, v1)
  return v2
}
)");
  EXPECT_EQ(change.after, R"(
loop @append extends

entry function @append(owned v0, owned v1) {
b0:
  select v0 [nil: b1, cons(_, _): b2, else: b3]
b1:  // rule 0
  return v1
b2:  // rule 1
  v3 = field cons.0 v0
  v4 = field cons.1 v0
  extend cons(v3, hole)
  jump @append(v4, v1)
b3:
  v2 = stuck append(v0, v1)
  return v2
}
)");
  EXPECT_EQ(across("tail-calls", tram(append), "", without(Pass::tail_constructors)).after, change.before);
}

TEST(Passes, ALoopThatOnlyCountsLeaps) {
  const Change change = across("leaps", tram("f(s(s(X)), Y) = s(f(X, s(Y))); f(z, Y) = Y;"));
  EXPECT_EQ(change.before, R"(
loop @f defers s

entry function @f(owned v0, owned v1) {
b0:
  select v0 [s(_): b1, z: b4, else: b5]
b1:
  v3 = predecessor s v0
  select v3 [s(_): b2, else: b3]
b2:  // rule 0
  v4 = predecessor s v3
  v5 = successor s v1, 1
  defer_successors 1
  jump @f(v4, v5)
b3:
  go_to b6
b4:  // rule 1
  return v1
b5:
  go_to b6
b6:
  v2 = stuck f(v0, v1)
  return v2
}
)");
  EXPECT_EQ(change.after, R"(
loop @f defers s

entry function @f(owned v0, owned v1) {
b0:
  v8 = leap [v0 >= s^2(z) by 2] then b1 else b2
b1:  // rule 0
  defer_successors 1 * v8
  v9 = count_down s v0, 2 * v8
  v10 = successor s v1, 1 * v8
  jump @f(v9, v10)
b2:
  select v0 [s(_): b3, z: b6, else: b7]
b3:
  v3 = predecessor s v0
  select v3 [s(_): b4, else: b5]
b4:  // rule 0
  v4 = predecessor s v3
  v5 = successor s v1, 1
  defer_successors 1
  jump @f(v4, v5)
b5:
  go_to b8
b6:  // rule 1
  return v1
b7:
  go_to b8
b8:
  v2 = stuck f(v0, v1)
  return v2
}
)");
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
  EXPECT_EQ(change.before, R"(
loop @least defers s

entry function @least(word v0, word v1) -> word {
b0:
  select v0 [z: b1, s(_): b2]
b1:
  go_to b4
b2:
  v2 = predecessor s v0
  select v1 [z: b3, s(_): b5]
b3:
  go_to b4
b4:  // rule 1
  return z
b5:  // rule 0
  v3 = predecessor s v1
  defer_successors 1
  jump @least(v2, v3)
}
)");
  EXPECT_EQ(change.after, R"(
loop @least defers s

entry function @least(word v0, word v1) -> word {
b0:
  v6 = leap [v0 >= s(z) by 1, v1 >= s(z) by 1] then b1 else b2
b1:  // rule 0
  defer_successors 1 * v6
  v7 = count_down s v0, 1 * v6
  v8 = count_down s v1, 1 * v6
  go_to b3(v7, v8)
b2:
  go_to b3(v0, v1)
b3(v9, v10):
  select v9 [z: b4, s(_): b5]
b4:
  go_to b7
b5:
  v2 = predecessor s v9
  select v10 [z: b6, s(_): b8]
b6:
  go_to b7
b7:  // rule 1
  return z
b8:
  give_up
}
)");
}

TEST(Passes, ALeapThatMayStopEarlyKeepsItsLoop) {
  EXPECT_NE(across("leaps", least(""), "", without(Pass::sorts)).after.find("jump @least("), std::string::npos);
  EXPECT_NE(across("leaps", least("least(s(s(s(z))), Y) -> Y")).after.find("jump @least("), std::string::npos);
}

const std::string ends = "ends(cons(H, T), Y) = ends(T, Y); ends(X, Y) = Y;";

TEST(Passes, AParameterThatIsOnlyInspectedIsBorrowed) {
  const Change change = across("borrowing", tram(ends));
  EXPECT_EQ(change.before, R"(
entry function @ends(owned v0, owned v1) {
b0:
  select v0 [cons(_, _): b1, else: b2]
b1:  // rule 0
  v4 = field cons.1 v0
  jump @ends(v4, v1)
b2:  // rule 1
  return v1
}
)");
  EXPECT_EQ(change.after, R"(
entry function @ends(borrowed v0, owned v1) {
b0:
  select v0 [cons(_, _): b1, else: b2]
b1:  // rule 0
  v4 = field cons.1 v0
  jump @ends(v4, v1)
b2:  // rule 1
  return v1
}
)");
}

TEST(Passes, OwnershipRetainsWhatIsUsedTwiceAndDropsWhatIsNotUsed) {
  const Change change = across("ownership", tram("f(X, Y) = pair(X, X);"), "", without(Pass::borrowing));
  EXPECT_EQ(change.before, R"(
entry function @f(owned v0, owned v1) {
b0:  // rule 0
  v3 = build pair(v0, v0)
  return v3
}
)");
  EXPECT_EQ(change.after, R"(
entry function @f(owned v0, owned v1) {
b0:  // rule 0
  drop v1
  retain v0
  v3 = build pair(v0, v0)
  return v3
}
)");
}

TEST(Passes, BorrowingSparesTheCounting) {
  const Change change = by_enabling(Pass::borrowing, "ownership", tram(ends));
  EXPECT_EQ(change.before, R"(
entry function @ends(owned v0, owned v1) {
b0:
  select v0 [cons(_, _): b1, else: b2]
b1:  // rule 0
  v4 = field cons.1 v0
  drop_node v0 as cons(_, v4)
  jump @ends(v4, v1)
b2:  // rule 1
  drop v0
  return v1
}
)");
  EXPECT_EQ(change.after, R"(
entry function @ends(borrowed v0, owned v1) {
b0:
  select v0 [cons(_, _): b1, else: b2]
b1:  // rule 0
  v4 = field cons.1 v0
  jump @ends(v4, v1)
b2:  // rule 1
  return v1
}
)");
}

TEST(Passes, ANodeThatDiesGivesItsCellToOneThatIsBuilt) {
  const Change change = by_enabling(Pass::reuse, "ownership", tram("swap(pair(X, Y)) = pair(Y, X);"));
  EXPECT_EQ(change.before, R"(
entry function @swap(owned v0) {
b0:
  select v0 [pair(_, _): b1, else: b2]
b1:  // rule 0
  v2 = field pair.0 v0
  v3 = field pair.1 v0
  drop_node v0 as pair(v2, v3)
  v4 = build pair(v3, v2)
  return v4
b2:
  v1 = stuck swap(v0)
  return v1
}
)");
  EXPECT_EQ(change.after, R"(
entry function @swap(owned v0) {
b0:
  select v0 [pair(_, _): b1, else: b2]
b1:  // rule 0
  v2 = field pair.0 v0
  v3 = field pair.1 v0
  v5 = drop_node v0 as pair(v2, v3)
  v4 = build pair(v3, v2) in v5
  return v4
b2:
  v1 = stuck swap(v0)
  return v1
}
)");
}

TEST(Passes, RecursionPollsButItsBaseCaseDoesNot) {
  const Change change = across("polls", tram("f(c(X, Y)) = f(f(Y)); f(X) = a;"), "", without(Pass::memo));
  EXPECT_EQ(change.before, R"(
entry function @f(owned v0) {
b0:
  select v0 [c(_, _): b1, else: b2]
b1:  // rule 0
  v3 = field c.1 v0
  drop_node v0 as c(_, v3)
  v4 = call @f(v3)
  jump @f(v4)
b2:  // rule 1
  drop v0
  return a
}
)");
  EXPECT_EQ(change.after, R"(
entry function @f(owned v0) {
b0:
  select v0 [c(_, _): b1, else: b2]
b1:  // rule 0
  v3 = field c.1 v0
  drop_node v0 as c(_, v3)
  poll
  v4 = call @f(v3) keeps_frame
  jump @f(v4)
b2:  // rule 1
  drop v0
  return a
}
)");
}

TEST(Passes, SortsPackAConstructorOfWordsAndRemoveAWrapper) {
  const Change change = across("sorts", rec(R"(
    SORTS Bit Tree Option
    CONS
      o : -> Bit
      i : -> Bit
      leaf : Bit -> Tree
      fork : Tree Tree -> Tree
      none : -> Option
      some : Tree -> Option
    OPNS left : Tree -> Option
    VARS
      B : Bit
      L R : Tree
    RULES
      left(leaf(o)) -> none
      left(leaf(i)) -> none
      left(fork(L, R)) -> some(L))"));
  EXPECT_EQ(change.after, R"(
entry function @left(owned v0) {
b0:
  select v0 [leaf(_): b1, fork(_, _): b4]
b1:
  v1 = unpack leaf.0 v0
  select v1 [o: b2, i: b3]
b2:  // rule 0
  return none
b3:  // rule 1
  return none
b4:  // rule 2
  v2 = field fork.0 v0
  v3 = field fork.1 v0
  return v2
}
)");
}

TEST(Passes, ACallThatIsSureToEndIsMadeOnlyWhereItIsNeeded) {
  const Change change = across("laziness", rec(R"(
    SORTS Bool Tree
    CONS
      yes : -> Bool
      no : -> Bool
      leaf : Bool -> Tree
      fork : Tree Tree -> Tree
    OPNS
      or : Bool Bool -> Bool
      has : Tree -> Bool
    VARS
      B : Bool
      L R : Tree
    RULES
      or(yes, B) -> yes
      or(no, B) -> B
      has(leaf(B)) -> B
      has(fork(L, R)) -> or(has(L), has(R)))"),
                               "has");
  EXPECT_EQ(change.after, R"(
entry function @has(owned v0) -> word {
b0:
  select v0 [leaf(_): b1, fork(_, _): b2]
b1:  // rule 2
  v1 = unpack leaf.0 v0
  return v1
b2: committed  // rule 3
  v2 = field fork.0 v0
  v3 = field fork.1 v0
  v4 = call @has(v2)
  select v4 [yes: b3, else: b4]
b3:  // rule 3
  return yes
b4:  // rule 3
  v5 = call @has(v3)
  return v5
}
)");
}

TEST(Passes, ACallThatMayNotEndIsAlwaysMade) {
  const Change change = across("laziness", tram("first(X, Y) = X; f(X) = first(X, g(X)); g(c(X)) = g(c(c(X)));"));
  EXPECT_EQ(change.after, change.before);
  EXPECT_NE(change.after.find("call @g"), std::string::npos);
}

TEST(Passes, AFunctionThatBuildsATupleReturnsItsFields) {
  const Change change = across("tuples", rec(R"(
    SORTS List Pair
    CONS
      nil : -> List
      cons : List List -> List
      pair : List List -> Pair
    OPNS
      deal : List -> Pair
      swap : List Pair -> Pair
    VARS H T A B : List
    RULES
      deal(nil) -> pair(nil, nil)
      deal(cons(H, T)) -> swap(H, deal(T))
      swap(H, pair(A, B)) -> pair(cons(H, B), A))"),
                               "deal");
  EXPECT_EQ(change.after, R"(
entry function @deal(owned v0) {
b0:
  v2 = call @deal_fields(v0)
  v3 = returned pair.1 v2
  v1 = build pair(v2, v3)
  return v1
}

function @deal_fields(owned v0) -> fields of pair {
b0:
  select v0 [nil: b1, cons(_, _): b3]
b1: committed  // rule 0
  v1 = ground g0  // pair(nil, nil)
  select v1 [pair(_, _): b2]
b2:  // rule 0
  v9 = field pair.0 v1
  v10 = field pair.1 v1
  return v9, v10
b3: committed  // rule 1
  v2 = field cons.0 v0
  v3 = field cons.1 v0
  v13 = call @deal_fields(v3)
  v14 = returned pair.1 v13
  v7 = build cons(v2, v14)
  return v7, v13
}
)");
}

TEST(Passes, ACallerThatKeepsAnArgumentCallsACopyThatBorrowsIt) {
  const Change change =
      by_enabling(Pass::lending, "ownership", tram(append + "both(L, M) = pair(append(L, M), L);"), "both");
  EXPECT_EQ(change.before, R"(
entry function @both(owned v0, owned v1) {
b0:  // rule 2
  retain v0
  v3 = call @append(v0, v1)
  v4 = build pair(v3, v0)
  return v4
}
)");
  EXPECT_EQ(change.after, R"(
entry function @both(owned v0, owned v1) {
b0:  // rule 2
  v3 = call @append_lent(v0, v1)
  v4 = build pair(v3, v0)
  return v4
}
)");
}

TEST(Passes, ARecursionOverDigitsTakesSeveralAtATimeAndDoesNotPoll) {
  const test::Compiler flip = rec(R"(
    SORTS Bits
    CONS
      end : -> Bits
      o : Bits -> Bits
      i : Bits -> Bits
    OPNS flip : Bits -> Bits
    VARS B : Bits
    RULES
      flip(end) -> end
      flip(o(B)) -> i(flip(B))
      flip(i(B)) -> o(flip(B)))");
  EXPECT_EQ(across("polls", flip, "flip").after, R"(
entry function @flip(word v0) -> word {
b0:
  v7 = high_bits v0 at 4
  select v7 [#0: b1, else: b5]
b1:
  select v0 [end: b2, o(_): b3, i(_): b4]
b2:  // rule 0
  return end
b3:  // rule 1
  v1 = unpack o.0 v0
  v5 = call @flip(v1)
  v6 = pack i(v5)
  return v6
b4:  // rule 2
  v2 = unpack i.0 v0
  v3 = call @flip(v2)
  v4 = pack o(v3)
  return v4
b5:
  v8 = low_bits v0 at 4
  v9 = call @flip(v7)
  v10 = table_get table0(v8)
  v11 = join_bits v9, v10 at 4
  return v11
}
)");
}

TEST(Passes, ALoopThatOnlyWalksDoesNotPollButEachCallOfItDoes) {
  const std::string text =
      across("polls", tram("last(c(H, T)) = last(T); last(X) = a; f(X, Y) = p(last(X), last(Y));")).after;
  EXPECT_EQ(text, R"(
entry function @last(borrowed v0) {
b0:
  select v0 [c(_, _): b1, else: b2]
b1:  // rule 0
  v3 = field c.1 v0
  jump @last(v3)
b2:  // rule 1
  return a
}

entry function @f(borrowed v0, borrowed v1) {
b0:  // rule 2
  poll
  v3 = call @last(v0)
  poll
  v4 = call @last(v1)
  v5 = build p(v3, v4)
  return v5
}
)");
}

TEST(Passes, AConstantOfAWrapperIsNotTakenForTheNodeThatItWraps) {
  const test::Compiler rules = rec(R"(
    SORTS Tree Option
    CONS
      leaf : -> Tree
      stem : Tree -> Tree
      fork : Tree Tree -> Tree
      none : -> Option
      some : Tree -> Option
    OPNS
      f : Option Tree -> Tree
      g : Tree -> Tree
    VARS X Y : Tree
    RULES
      f(none, leaf) -> leaf
      f(none, fork(X, Y)) -> Y
      f(none, stem(X)) -> X
      f(some(Y), X) -> Y
      g(X) -> f(some(X), X))");
  EXPECT_NO_THROW(ir::verify(rules({}), "all passes"));
}

TEST(Passes, AFailureThatCannotHappenIsNotTested) {
  const Change change = across("failures", strategies("strategies main = ?(<id>, _) < main + id"), "main");
  EXPECT_EQ(change.before, R"(
entry function @main(owned v0) {
b0:  // site 1 of main
  select unboxed v0 [(_, _): b1, else: b4]
b1:  // site 2 of main
  v1 = field ().0 v0
  v2 = field ().1 v0
  v3 = call @main(v1)
  if_failed v3 then b2 else b3
b2:
  trace site 3 of main
  fail
b3:
  return v3
b4:
  go_to b5
b5:
  return v0
}
)");
  EXPECT_EQ(change.after, R"(
entry function @main(owned v0) {
b0:  // site 1 of main
  select unboxed v0 [(_, _): b1, else: b2]
b1:  // site 2 of main
  v1 = field ().0 v0
  v2 = field ().1 v0
  v3 = call @main(v1)
  return v3
b2:
  return v0
}
)");
}

TEST(Passes, ATermIsBuiltOnlyOnThePathThatNeedsIt) {
  const Change change = across("sinking", strategies("strategies main = ?x; !(x, x); ?p; !x; (?1 < !p + id)"), "main");
  EXPECT_EQ(change.before, R"(
entry function @main(owned v0) {
b0:  // site 1 of main
  v1 = build (v0, v0)
  select unboxed v0 [1: b1, else: b2]
b1:  // site 2 of main
  return v1
b2:
  return v0
}
)");
  EXPECT_EQ(change.after, R"(
entry function @main(owned v0) {
b0:  // site 1 of main
  select unboxed v0 [1: b1, else: b2]
b1:  // site 2 of main
  v2 = build (v0, v0)
  return v2
b2:
  return v0
}
)");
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
  const Change change = across("sharing", twice, "normalise_step");
  EXPECT_EQ(change.before, R"(
pure function @normalise_step(owned v0) {
b0:
  select unboxed v0 [F(_): b1, G(_): b2, else: b3]
b1:  // site 9 of R
  v1 = field F.0 v0
  v2 = build G(v1)
  v3 = build G(v1)
  v4 = build (v2, v3)
  v5 = call @normalise_step_G(v1)
  v6 = call @normalise_step_G(v1)
  v7 = build (v5, v6)
  return v7
b2:  // site 12 of R
  v8 = field G.0 v0
  return v8
b3:
  return v0
}

pure function @normalise_step_G(owned v0) {
b0:  // site 14 of R
  v1 = build G(v0)
  return v0
}
)");
  EXPECT_EQ(change.after, R"(
pure function @normalise_step(owned v0) {
b0:
  select unboxed v0 [F(_): b1, G(_): b2, else: b3]
b1:  // site 9 of R
  v1 = field F.0 v0
  v2 = build G(v1)
  v4 = build (v2, v2)
  v5 = call @normalise_step_G(v1)
  v7 = build (v5, v5)
  return v7
b2:  // site 12 of R
  v8 = field G.0 v0
  return v8
b3:
  return v0
}

pure function @normalise_step_G(owned v0) {
b0:  // site 14 of R
  v1 = build G(v0)
  return v0
}
)");
}

}  // namespace
}  // namespace pleach::internal
