// The strategies that Kiama's manual defines by hand can be defined the same way here, and agree with the library's.
#pragma once

#include <gtest/gtest.h>

#include "../expressions.hpp"

namespace expressions::definitions {

const E tree = add(add(num(1), num(2)), add(var("x"), add(num(3), num(4))));
const S sum = fold;

TEST(Definitions, OfTheLibrarysStrategies) {
  const S my_id = strategyf([](const E& e) { return std::optional(e); });
  const S my_fail = strategyf([](const E&) { return std::optional<E>(); });
  EXPECT_EQ(outcome(my_id, tree), "unchanged");
  EXPECT_EQ(outcome(my_fail, tree), "failed");

  const auto my_attempt = [](auto s) { return s | id; };
  const auto my_repeat = [=](auto s) { return rec([=](auto self) { return my_attempt(s >> self); }); };
  const auto my_reduce = my_repeat(rec([](auto self) { return some(self) | sum; }));
  const auto my_topdown = rec([=](auto self) { return my_attempt(sum) >> all(self); });
  const auto my_bottomup = rec([=](auto self) { return all(self) >> my_attempt(sum); });
  const E deeper = add(add(add(num(0), num(1)), num(2)), tree);
  EXPECT_EQ(outcome(my_reduce, deeper), outcome(reduce(sum), deeper));
  EXPECT_EQ(outcome(my_topdown, deeper), outcome(everywheretd(sum), deeper));
  EXPECT_EQ(outcome(my_bottomup, deeper), outcome(everywherebu(sum), deeper));
  EXPECT_NE(outcome(my_topdown, deeper), outcome(my_bottomup, deeper));
}

TEST(Definitions, InTermsOfAnotherStrategy) {
  using Pair = std::pair<E, E>;
  const auto is_sub = strategy([](const Pair& p) { return bool(where(oncetd(term(p.first)))(p.second)); });
  const auto is_super = strategy([&](const Pair& p) { return bool(is_sub(Pair(p.second, p.first))); });
  EXPECT_EQ(outcome(is_super, Pair(tree, num(3))), "unchanged");
  EXPECT_EQ(outcome(is_super, Pair(tree, num(5))), "failed");
}

E evaluate(const E& e) {
  const auto operands = rule([](const Add& a) { return Add{evaluate(a.l), evaluate(a.r)}; });
  return rewrite(operands >> attempt(sum), e);
}

TEST(Definitions, OfATraversalByHandAndOfACongruence) {
  EXPECT_EQ(show(evaluate(tree)), "Add(Num(3), Add(Var(\"x\"), Num(7)))");
  const auto on_add = [](const S& s1, const S& s2) { return rulefs([=](const Add&) { return congruence(s1, s2); }); };
  EXPECT_EQ(outcome(on_add(sum, id), tree), outcome(congruence<Add>(sum, S(id)), tree));
  EXPECT_EQ(outcome(on_add(id, id), call({})), "failed");
}

}  // namespace expressions::definitions
