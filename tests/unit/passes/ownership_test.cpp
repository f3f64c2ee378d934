// The passes that count references.
#include "change.hpp"

namespace pleach::internal::test {
namespace {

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

}  // namespace
}  // namespace pleach::internal::test
