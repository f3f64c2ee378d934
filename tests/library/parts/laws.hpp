// The algebra of strategies, on random strategies and terms. Each law whose left side has a faster implementation than
// its equation also checks that implementation.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "../expressions.hpp"

namespace expressions::laws {

using Any = AnyStrategy<E, int, std::string, std::vector<E>>;

constexpr auto halve = rule([](int n) { return n > 1 ? std::optional(n / 2) : std::nullopt; });
constexpr auto unwrap =
    rule([](const Call& c) { return c.args.size() == 1 ? std::optional(c.args[0]) : std::nullopt; });
constexpr auto rotate = rule([](const Add& a) -> std::optional<Add> {
  const auto* right = as<Add>(a.r);
  return right == nullptr ? std::nullopt : std::optional(Add{add(a.l, right->l), right->r});
});

/// Rules that cannot go on for ever, in any combination.
Any random_rule(std::mt19937& random) {
  static const std::vector<Any> rules{fold, unit, halve, unwrap, rotate, term(Var{"x"}) >> build(Num{0})};
  return rules[random() % rules.size()];
}

Any random_strategy(std::mt19937& random, int depth = 3) {
  if (depth == 0) return random() % 4 == 0 ? Any(id) : random_rule(random);
  const Any p = random_strategy(random, depth - 1);
  const Any q = random_strategy(random, depth - 1);
  const std::vector<Any> ways{p >> q, p | q, p | q, all(p), some(p), oncetd(p), oncetd(p), attempt(p)};
  return ways[random() % ways.size()];
}

/// `equation(self)`, by nothing but recursion through a type that hides everything.
struct Solved {
  explicit Solved(std::function<Any(const Any&)> definition) : equation(std::move(definition)) {}

  template <class T>
  Result<T> operator()(const T& subject) const {
    return equation(*this)(subject);
  }

  std::function<Any(const Any&)> equation;
};

class Laws : public testing::Test {
 protected:
  void holds(const Any& left, const Any& right, int line) {
    const auto meaning = [this](const Any& s) {
      const Result<E> result = s(subject);
      return result ? show(result.value_or(subject)) : "failed";
    };
    const std::string expected = meaning(right);
    EXPECT_EQ(meaning(left), expected) << "line " << line << ", seed " << seed << ", on " << show(subject);
    ++(expected == "failed" ? failures : expected == show(subject) ? fixed : changes);
  }

  void for_all(const auto& laws) {
    for (seed = 0; seed < 150 && !HasFailure(); ++seed) {
      std::mt19937 random(seed);
      subject = random_expression(random, 4);
      const Any p = random_strategy(random), q = random_strategy(random), r = random_strategy(random);
      const Any first = random_rule(random);
      laws(p, q, r, Any(first | random_rule(random)));
    }
    EXPECT_GT(std::min({failures, fixed, changes}), 20);
  }

  unsigned seed = 0;
  E subject;
  int failures = 0, fixed = 0, changes = 0;
};

#define LAW(left, right) holds(left, right, __LINE__)

const Any yes = id;
const Any no = fail;

// These return type-erased strategies, so that each is compiled once however the laws nest them.
Any then(const Any& p, const Any& q) { return p >> q; }
Any either(const Any& p, const Any& q) { return p | q; }
Any each(const Any& s) { return all(s); }

TEST_F(Laws, OfSequenceAndChoice) {
  for_all([this](const Any& p, const Any& q, const Any& r, const Any& /*rules*/) {
    LAW(then(yes, p), p);
    LAW(then(p, yes), p);
    LAW(then(no, p), no);
    LAW(then(p, no), no);
    LAW(then(then(p, q), r), then(p, then(q, r)));
    LAW(either(no, p), p);
    LAW(either(p, no), p);
    LAW(either(yes, p), yes);
    LAW(either(p, p), p);
    LAW(either(either(p, q), r), either(p, either(q, r)));
    LAW(then(p, either(q, r)), either(then(p, q), then(p, r)));
    LAW(cond(p, q, r), either(then(p, q), then(not_(p), r)));
    LAW(attempt(p), either(p, yes));
    LAW(not_(Any(not_(p))), where(p));
    LAW(not_(Any(and_(p, q))), or_(Any(not_(p)), Any(not_(q))));
  });
}

TEST_F(Laws, OfOneLevel) {
  for_all([this](const Any& p, const Any& q, const Any& /*r*/, const Any& /*rules*/) {
    LAW(each(yes), yes);
    LAW(then(each(p), each(q)), each(then(p, q)));
    LAW(some(p), then(where(Any(one(p))), each(attempt(p))));
    LAW(one(p), either(child(1, p), child(2, p)));
    LAW(congruence<Add>(p, q), then(query([](const Add&) {}), then(child(1, p), child(2, q))));
  });
}

TEST_F(Laws, OfLoopsAndTraversals) {
  for_all([this](const Any& p, const Any& q, const Any& /*r*/, const Any& rules) {
    const Any step = oncetd(rules);
    LAW(repeat(step), Solved([&](const Any& self) { return either(then(step, self), yes); }));
    LAW(repeat(step, q), Solved([&](const Any& self) { return either(then(step, self), q); }));
    LAW(loopnot(q, step), Solved([&](const Any& self) { return either(q, then(step, self)); }));
    LAW(bottomup(p), Solved([&](const Any& self) { return then(each(self), p); }));
    LAW(topdown(p), Solved([&](const Any& self) { return then(p, each(self)); }));
    const Any normalise = innermost(rules);
    LAW(normalise, Solved([&](const Any& self) { return then(each(self), attempt(then(rules, self))); }));
    LAW(normalise, repeat(Any(oncebu(rules))));
    LAW(then(normalise, step), no);
  });
}

TEST_F(Laws, HoldWhereTheRulesAreKnownAtCompileTime) {
  const auto rules = fold | unit | unwrap | rotate;
  const Any erased = rules;
  for_all([&](const Any& /*p*/, const Any& /*q*/, const Any& /*r*/, const Any& /*rules*/) {
    LAW(S(everywherebu(rules)), bottomup(Any(attempt(erased))));
    LAW(S(everywhere(halve)), topdown(Any(attempt(Any(halve)))));
    LAW(S(innermost(rules)), innermost(erased));
    LAW(S(all(attempt(fold)) >> unit), then(each(attempt(Any(fold))), unit));
  });
}

}  // namespace expressions::laws
