// The passes that turn recursion into loops, and that place polls.
#include "change.hpp"

namespace pleach::internal::test {
namespace {

TEST(Passes, RecursionOnANumeralRunsUpwards) {
  const Compiler sum = rec(naturals + R"(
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

TEST(Passes, ACallUnderAConstructorInTheFirstFieldOfATupleBecomesAJump) {
  const auto copy = [](const std::string& second_field) {
    return rec(R"(
      SORTS List Pair
      CONS
        nil : -> List
        cons : List List -> List
        pair : List List -> Pair
      OPNS
        copy : List List -> Pair
        then : List Pair -> Pair
      VARS H T S : List
      RULES
        copy(nil, S) -> pair(nil, S)
        copy(cons(H, T), S) -> then(H, copy(T, H))
        then(H, pair(T, S)) -> pair(cons(H, T), )" +
               second_field + ")");
  };
  EXPECT_EQ(across("tail-calls", copy("S"), "copy_fields").after, R"(
function @copy_fields(owned v0, owned v1) -> fields of pair {
b0:
  select v0 [nil: b1, cons(_, _): b2]
b1: committed  // rule 0
  return nil, v1
b2: committed  // rule 1
  v3 = field cons.0 v0
  v4 = field cons.1 v0
  extend cons(v3, hole)
  jump @copy_fields(v4, v3)
}
)");
  for (const std::string field : {"T", "H", "cons(S, S)"}) {
    EXPECT_EQ(across("tail-calls", copy(field), "copy_fields").after.find("jump"), std::string::npos) << field;
  }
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

Compiler least(const std::string& first_rule) {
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

TEST(Passes, AGateLeavesThePollToItsCaller) {
  const Compiler twice = tram("f(X) = pair(f(l(X)), f(r(X)));");
  EXPECT_EQ(across("polls", twice, "f_gate").after.find("poll"), std::string::npos);
  const std::string text = across("polls", twice).after;
  EXPECT_LT(text.find("poll"), text.find("call @f_gate"));
}

TEST(Passes, ARecursionOverDigitsDoesNotPollEvenIfItsBaseCaseCallsAnother) {
  const Change change = across("polls", rec(R"(
    SORTS Bits
    CONS
      end : -> Bits
      o : Bits -> Bits
      i : Bits -> Bits
    OPNS
      flip : Bits -> Bits
      join : Bits Bits -> Bits
    VARS A B : Bits
    RULES
      flip(end) -> end
      flip(o(B)) -> i(flip(B))
      flip(i(B)) -> o(flip(B))
      join(end, B) -> flip(B)
      join(o(A), B) -> o(join(A, B))
      join(i(A), B) -> i(join(A, B)))"),
                               "join");
  EXPECT_NE(change.after.find("call @flip"), std::string::npos);
  EXPECT_EQ(change.after.find("poll"), std::string::npos);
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

}  // namespace
}  // namespace pleach::internal::test
