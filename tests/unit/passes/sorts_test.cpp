// The passes that change how terms and results are represented, given their sorts.
#include "change.hpp"
#include "ir/verify/verify.hpp"

namespace pleach::internal::test {
namespace {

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

TEST(Passes, ARecursionOverDigitsTakesSeveralAtATimeAndDoesNotPoll) {
  const Compiler flip = rec(R"(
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

TEST(Passes, AConstantOfAWrapperIsNotTakenForTheNodeThatItWraps) {
  const Compiler rules = rec(R"(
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

}  // namespace
}  // namespace pleach::internal::test
