// Trees too deep for an ordinary stack, and the traversals that `innermost` avoids.
#pragma once

#include <gtest/gtest.h>

#include <pleach/attribute.hpp>

#include "../expressions.hpp"
#include "../owned_tree.hpp"

namespace expressions::deep_trees {

// These tests are not optimised, so an ordinary stack would end at a few thousand levels. The program in
// docs/library.md, which test_compiling.py runs, goes a million deep.
constexpr int depth = 20'000;

E chain(E bottom, int length = depth) {
  const E one = num(1);
  for (int i = 0; i < length; ++i) bottom = add(std::move(bottom), one);
  return bottom;
}

TEST(Depth, OfSharedTrees) {
  E tree = chain(num(0));
  EXPECT_EQ(outcome(innermost(fold | unit), tree), show(num(depth)));
  EXPECT_EQ(outcome(everywherebu(inc) >> everywherebu(fold), tree), show(num(2 * depth + 1)));
  EXPECT_EQ(count([](const Add&) { return 1; })(tree), depth);
  E clone = deepclone(tree);
  EXPECT_TRUE(equal_terms(clone, tree));
  EXPECT_THROW(outcome(everywhere(query([](const Num&) { throw std::range_error("deep"); })), tree), std::range_error);

  const Tree<E> relations(clone);
  dispose(std::move(clone));
  const Attribute<int(E)> level{"level", down(relations, 7)};
  EXPECT_EQ(level(relations.nodes()[depth]), 7);
  dispose(std::move(tree));
}

TEST(Depth, OfTreesWithOneOwner) {
  owned::Ptr tree = owned::number(0);
  for (int i = 0; i < depth; ++i) tree = owned::plus(std::move(tree), nullptr);
  EXPECT_EQ(outcome(everywhere(rule([](int n) { return n + 1; })) >> fail, tree), "failed");
  dispose(duplicate(tree));
  dispose(std::move(tree));
}

TEST(Depth, DisposalSparesWhatOthersShare) {
  const E kept = add(num(1), num(2));
  E tower = kept;
  for (int i = 0; i < depth; ++i)
    tower = i % 2 == 0 ? add(tower, tower) : call({tower, tower, kept, kept, kept, tower});
  dispose(std::move(tower));
  EXPECT_EQ(kept.use_count(), 1);
  EXPECT_EQ(show(kept), "Add(Num(1), Num(2))");
}

/// How many times `rules` is tried on an expression.
int tries_to_normalise(const S& rules, const E& term) {
  int tries = 0;
  static_cast<void>(innermost(S(query([&](const E&) { ++tries; }) >> rules))(term));
  return tries;
}

TEST(Innermost, DoesNotEnterWhatARuleCarriesOver) {
  const S count_down = rule([](const Add& a) -> std::optional<Add> {
    const auto* left = as<Num>(a.l);
    return left != nullptr && left->n > 0 ? std::optional(Add{num(left->n - 1), a.r}) : std::nullopt;
  });
  const int nodes = 2 * 100 + 3;
  EXPECT_EQ(tries_to_normalise(count_down, add(num(50), chain(var("x"), 100))), nodes + 2 * 50);
}

TEST(Innermost, WalksWhatComesFromFarBelowOnlyOnceMore) {
  const auto buried = [](E term) {
    for (int i = 0; i < 8; ++i) term = add(var("x"), term);
    return term;
  };
  const S rebury = rule([&](const Call& c) -> std::optional<Call> {
    if (c.f.empty()) return std::nullopt;
    E term = c.args[0];
    for (int i = 0; i < 8; ++i) term = E(as<Add>(term)->r);
    return Call{c.f.substr(1), {buried(term)}};
  });
  const E term = make<E>(Call{std::string(100, 'f'), {buried(chain(var("x"), 1000))}});
  EXPECT_LT(tries_to_normalise(rebury, term), 2 * 2001 + 100 * 50);
}

}  // namespace expressions::deep_trees
