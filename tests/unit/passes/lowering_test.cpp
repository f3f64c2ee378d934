// The lowering of rules, and the choice of what is compiled.
#include "change.hpp"

namespace pleach::internal::test {
namespace {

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

}  // namespace
}  // namespace pleach::internal::test
