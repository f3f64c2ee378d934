// Tests of generated code, for behaviour that the random grammars do not check.
#include <gtest/gtest.h>

#include <pleach/strategy.hpp>

#include "features.hpp"
#include "frames.hpp"
#include "incremental.hpp"
#include "numbering.hpp"

namespace {

constexpr int million = 1'000'000;

template <class Tree, class Node, class Leaf>
Tree balanced(int first, int count) {
  if (count == 1) return Leaf{first};
  return Node{balanced<Tree, Node, Leaf>(first, count / 2),
              balanced<Tree, Node, Leaf>(first + count / 2, count - count / 2)};
}

template <class Leaf, class Root>
Root with_leaf_replaced(const Root& root, int old_value, int new_value) {
  return pleach::rewrite(pleach::oncetd(pleach::rule([&](const Leaf& leaf) {
                           return leaf.value == old_value ? std::optional(Leaf{new_value}) : std::nullopt;
                         })),
                         root);
}

}  // namespace

namespace features {
namespace {

Tree leaf(int value) { return Tree_Leaf{value}; }
int value_of(const Tree& tree) { return std::get<Tree_Leaf>(*tree).int_; }

TEST(Ag, ContainersAreVisitedAndRebuilt) {
  const Syn_Trees trees = evaluate(Trees{leaf(1), leaf(2), leaf(3)});
  EXPECT_EQ(trees.total, 6);
  ASSERT_EQ(trees.doubled.size(), 3);
  EXPECT_EQ(value_of(trees.doubled[0]), 2);
  EXPECT_EQ(value_of(trees.doubled[2]), 6);

  EXPECT_EQ(value_of(evaluate(Perhaps(leaf(4))).doubled.value_or(leaf(0))), 8);
  EXPECT_FALSE(evaluate(Perhaps()).doubled);
  const Syn_Choice choice = evaluate(Choice(std::in_place_index<1>, leaf(5)));
  EXPECT_EQ(choice.total, -5);
  EXPECT_EQ(value_of(std::get<1>(choice.doubled)), 10);
  EXPECT_EQ(value_of(evaluate(Table{{"a", leaf(1)}, {"b", leaf(2)}}).doubled.at("b")), 4);
  EXPECT_EQ(value_of(evaluate(Numbered{{7, {leaf(1), leaf(2)}}}).doubled.at(7).front()), 2);
  EXPECT_EQ(evaluate(Numbers{1, 2, 4}).total, 7);
  EXPECT_EQ(evaluate(Words{"a", "b"}).doubled, (Words{"aa", "bb"}));
  EXPECT_EQ(std::get<1>(evaluate(Pair{leaf(1), "one"}).doubled), "one");
  const Syn_Flags flags = evaluate(Flags{true, true, false});
  EXPECT_EQ(flags.total, 3);
  EXPECT_EQ(flags.doubled, (Flags{true, true, false}));
}

TEST(Ag, RulesSeeTheSelfOfAListInOrder) {
  const Syn_Digits digits = evaluate(Digits{1, 2, 3, 5});
  EXPECT_EQ(digits.odd, (Digits{1, 3, 5}));
  EXPECT_EQ(digits.seconds, "335-");
}

TEST(Ag, SelfKeepsWhatDoesNotChange) {
  const Tree zeros = Tree_Node{leaf(0), leaf(0)};
  const Tree doubled = evaluate(Trees{Tree_Node{zeros, leaf(1)}}).doubled[0];
  EXPECT_EQ(std::get<Tree_Node>(*doubled).left, zeros);
  EXPECT_EQ(value_of(std::get<Tree_Node>(*doubled).right), 2);
}

TEST(Ag, Patterns) {
  const Syn_Patterns all = evaluate(Patterns_Patterns{.tree = leaf(2), .class_ = 0});
  EXPECT_EQ((std::vector{all.a, all.b, all.c, all.d, all.e}), (std::vector{1, 2, 3, 4, 5}));
  EXPECT_EQ(all.whole, std::pair(2, 3));
  EXPECT_THROW(static_cast<void>(evaluate(Patterns_Patterns{Tree_Node{leaf(1), leaf(2)}, 0})), std::bad_variant_access);
}

TEST(Ag, LiteralsAndCommentsHoldNoReferences) {
  const Syn_Lexical lexical = evaluate(Lexical_Lexical{"abc", {4, 9, 2}, [](int n) { return 2 * n; }});
  EXPECT_EQ(lexical.text_, "@a } @b )\" }}abc");
  EXPECT_EQ(lexical.number, 1004);
  EXPECT_EQ(lexical.largest, 9);
  EXPECT_EQ(lexical.negative, -1);
}

TEST(Ag, UniqueRef) {
  const Syn_Labelled labelled = evaluate(Labelled_Label{.inner = Labelled_Label{Labelled_End{}}});
  EXPECT_EQ(labelled.labels, "10,11 12,13 14");
  EXPECT_EQ(labelled.counter, 15);
}

TEST(Ag, ACellIsNeverCopiedAndWhatIsNotDemandedNeverRuns) {
  const Gather gather = Gather_Gather{{Item_Item{1}, Item_Group{{Item_Item{2}, Item_Item{3}}}, Item_Item{4}}};
  EXPECT_EQ(*evaluate(gather).all, (std::vector{1, 2, 3, -2, 4}));
}

TEST(Ag, ACellIsLentBeforeItIsUpdated) {
  const Syn_Lend lend = evaluate(Lend_Lend{Borrower_Borrower{}, Owner_Push{1, Owner_Push{2, Owner_Bottom{}}}});
  EXPECT_EQ(lend.size, 2);
  EXPECT_EQ(*lend.stack, (std::vector{2, 1, 0}));
  const Syn_Peeking peeking = evaluate(Peeking_Peeking{Peek_Peek{}, Item_Item{5}});
  EXPECT_EQ(peeking.size, 1);
  EXPECT_EQ(*peeking.all, (std::vector{0, 5}));
}

TEST(Ag, ANullNodeIsAnException) {
  EXPECT_THROW(static_cast<void>(evaluate(Trees{Tree_Node{leaf(1), nullptr}})), std::invalid_argument);
}

TEST(Ag, AListOfAMillion) {
  // This list is visited by a loop.
  EXPECT_EQ(evaluate(Gather_Gather{Items(million, Item_Item{1})}).all->size(), million);
  const Syn_Trees trees = evaluate(Trees(million, leaf(1)));  // This one needs recursion.
  EXPECT_EQ(trees.total, million);
  EXPECT_EQ(trees.doubled.size(), million);
}

}  // namespace
}  // namespace features

namespace numbering {
namespace {

TEST(Ag, ATreeAMillionDeep) {
  Tree tree = Tree_Leaf{-1};
  for (int depth = 0; depth < million; ++depth) tree = Tree_Node{std::move(tree), Tree_Leaf{-1}};
  const Root numbered = evaluate(Root_Root{std::move(tree)}).result;
  const Tree& last = std::get<Tree_Node>(*std::get<Root_Root>(*numbered).tree).right;
  EXPECT_EQ(std::get<Tree_Leaf>(*last).value, million);
}

}  // namespace
}  // namespace numbering

namespace incremental {
namespace {

TEST(Ag, AnEditRunsOnePathAgain) {
  constexpr int depth = 8;
  constexpr std::size_t nodes = (2 << depth) - 1;
  Root root = Root_Root{balanced<Tree, Tree_Node, Tree_Leaf>(10, 1 << depth)};
  pleach::ag::Cache cache;
  const auto visits_run = [&] {
    EXPECT_TRUE(pleach::equal_terms(evaluate(root, {}, cache).result, evaluate(root).result));
    EXPECT_EQ(cache.size(), 2 * nodes);
    return cache.visits_run();
  };
  EXPECT_EQ(visits_run(), 2 * nodes);
  EXPECT_EQ(visits_run(), 0);
  root = with_leaf_replaced<Tree_Leaf>(root, 100, 1000);
  EXPECT_EQ(visits_run(), 2 * (depth + 1));
  root = with_leaf_replaced<Tree_Leaf>(root, 101, 1);  // The minimum changes, so all second visits run again.
  EXPECT_EQ(visits_run(), depth + 1 + nodes);
}

TEST(Ag, ASubtreeIsFoundWhereverItMovesAndFreedWhenItGoes) {
  Tree big = balanced<Tree, Tree_Node, Tree_Leaf>(1, 100);
  const std::weak_ptr<const Tree_variant> watch = big;
  pleach::ag::Cache cache;
  static_cast<void>(evaluate(Root_Root{big}, {}, cache));
  static_cast<void>(evaluate(Root_Root{Tree_Node{Tree_Leaf{5}, std::move(big)}}, {}, cache));
  EXPECT_EQ(cache.visits_run(), 4);
  EXPECT_FALSE(watch.expired());
  static_cast<void>(evaluate(Root_Root{Tree_Leaf{5}}, {}, cache));
  EXPECT_TRUE(watch.expired());
  EXPECT_EQ(cache.size(), 2);
  cache.clear();
  EXPECT_EQ(cache.size(), 0);
}

}  // namespace
}  // namespace incremental

namespace frames {
namespace {

TEST(Ag, AnEqualInstanceKeepsItsVisits) {
  pleach::ag::Cache cache;
  EXPECT_EQ(evaluate(Root_Root{Tree_Repeat{50, 2}}, {}, cache).weight, 100);
  EXPECT_EQ(evaluate(Root_Root{Tree_Repeat{50, 102}}, {}, cache).weight, 100);
  EXPECT_EQ(cache.visits_run(), 2);
  EXPECT_EQ(evaluate(Root_Root{Tree_Repeat{50, 3}}, {}, cache).weight, 150);
}

TEST(Ag, AnExceptionLeavesTheCacheAsItWas) {
  const Root root = Root_Root{balanced<Tree, Tree_Node, Tree_Leaf>(0, 64)};
  pleach::ag::Cache cache;
  const long weight = evaluate(root, {}, cache).weight;
  const std::size_t entries = cache.size();
  const Root bad = with_leaf_replaced<Tree_Leaf>(root, 40, -1);
  EXPECT_THROW(static_cast<void>(evaluate(bad)), std::domain_error);
  EXPECT_THROW(static_cast<void>(evaluate(bad, {}, cache)), std::domain_error);
  EXPECT_EQ(cache.size(), entries);
  EXPECT_EQ(evaluate(root, {}, cache).weight, weight);
  EXPECT_EQ(cache.visits_run(), 0);
}

TEST(Ag, FramesAndEntriesOfADeepTree) {
  constexpr long depth = 50'000;
  const Tree zero = Tree_Leaf{0};
  Tree tree = zero;
  for (long i = 0; i < depth; ++i) tree = Tree_Node{std::move(tree), zero};
  const Root root = Root_Root{std::move(tree)};
  pleach::ag::Cache cache;
  EXPECT_EQ(evaluate(root).weight, (depth - 1) * (depth + 1));
  EXPECT_EQ(evaluate(root, {}, cache).weight, (depth - 1) * (depth + 1));
}

}  // namespace
}  // namespace frames
