// The passes that only Stratego needs.
#include "change.hpp"

namespace pleach::internal::test {
namespace {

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
  const Compiler twice = strategies(R"(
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
}  // namespace pleach::internal::test
