// The passes that remove, delay or specialise calls.
#include "change.hpp"

namespace pleach::internal::test {
namespace {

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
  v3 = call @f_gate(v2)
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

}  // namespace
}  // namespace pleach::internal::test
