// Attributes of each kind, trees, relations and decorators.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <pleach/attribute.hpp>
#include <thread>

#include "../expressions.hpp"

namespace expressions::attributes {

template <class Error>
std::string message_of(const auto& action) {
  try {
    static_cast<void>(action());
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

struct Attributes : testing::Test {
  const E one = num(1), x = var("x"), two = num(2), left = add(one, x), root = call({left, two});
  const Tree<E> tree{root};
  int runs = 0;
  Attribute<int(E)> size{"size", [this](const E& e) {
                           int total = 1;
                           for (const E& below : tree.children(e)) total += size(below);
                           return ++runs, total;
                         }};
};

TEST_F(Attributes, AreComputedOnceForEachNode) {
  EXPECT_FALSE(size.has_been_computed_at(left));
  EXPECT_EQ(size(root), 5);
  EXPECT_EQ(size(left), 3);
  EXPECT_EQ(runs, 5);
  EXPECT_TRUE(size.has_been_computed_at(one));
  EXPECT_FALSE(size.has_been_computed_at(num(1)));
  size.reset_at(left);
  EXPECT_EQ(size(left), 3);
  EXPECT_EQ(runs, 6);
  size.reset();
  EXPECT_EQ(size(left), 3);
  EXPECT_EQ(runs, 9);
}

TEST_F(Attributes, CasesAreTriedInOrder) {
  const Attribute<int(E)> kind{"kind", [](const Num& n) { return n.n > 1 ? std::optional(2) : std::nullopt; },
                               [](const Num&) { return 1; }};
  EXPECT_EQ(kind(two), 2);
  EXPECT_EQ(kind(one), 1);
  EXPECT_EQ(message_of<UndefinedAttribute>([&] { return kind(x); }), "attribute kind is not defined at Var(\"x\")");
  EXPECT_THROW(kind(nullptr), std::invalid_argument);
  EXPECT_EQ((Attribute<int(E)>{"seven", constant(7)}(x)), 7);
}

TEST_F(Attributes, ArgumentsAreComparedByValue) {
  const auto named = [this](const Var& v, const std::string& name) { return ++runs, v.name == name; };
  const Attribute<bool(E, std::string)> cached{"named", named};
  EXPECT_TRUE(cached(x, "x") && cached(x, "x") && !cached(x, "y"));
  EXPECT_EQ(runs, 2);
  cached.reset_at(x, "x");
  EXPECT_FALSE(cached.has_been_computed_at(x, "x"));
  EXPECT_TRUE(cached.has_been_computed_at(x, "y"));
  cached.reset();
  EXPECT_FALSE(cached.has_been_computed_at(x, "y"));
  const UncachedAttribute<bool(E, std::string)> uncached{"named", named};
  EXPECT_TRUE(uncached(x, "x") && uncached(x, "x"));
  EXPECT_EQ(runs, 4);
}

TEST_F(Attributes, AReusedAddressIsAnotherNode) {
  const Attribute<int(E)> value{"value", [](const Num& n) { return n.n; }};
  const CircularAttribute<int(E)> fixed{"fixed", 0, [](const Num& n) { return n.n; }};
  Positions<int> positions;
  alignas(Exp) std::byte place[sizeof(Exp)];
  for (int n = 0; n < 3; ++n) {
    const E e(new (place) Exp(Num{n}), [](const Exp* dead) { dead->~Exp(); });
    EXPECT_EQ(value(e), n);
    EXPECT_EQ(fixed(e), n);
    EXPECT_EQ(positions.get(e), std::nullopt);
    positions.set(e, n);
    EXPECT_EQ(e.use_count(), 1);
  }
}

TEST_F(Attributes, ACycleIsNamedAndLeavesNoTrace) {
  struct {
    bool cyclic = true;
    Attribute<int(E)> up{"up", [this](const Add& a) { return down(a.l); }};
    E start;
    UncachedAttribute<int(E)> down{"down", [this](const E&) { return cyclic ? up(start) : 1; }};
  } both;
  both.start = left;
  const Attribute<int(E)> outside{"outside", [&](const E&) { return both.up(left); }};
  EXPECT_EQ(message_of<AttributeCycle>([&] { return outside(root); }),
            "attributes depend on each other in a cycle:\n  up at Add(Num(1), Var(\"x\"))\n  needs down at Num(1)\n"
            "  needs up at Add(Num(1), Var(\"x\"))");
  EXPECT_THROW(both.down(one), AttributeCycle);
  EXPECT_FALSE(both.up.has_been_computed_at(left));
  both.cyclic = false;
  EXPECT_EQ(outside(root), 1);

  const Attribute<int(E, int)> ring{"ring", [&](const E& e, int n) { return ring(e, (n + 1) % 100); }};
  EXPECT_NE(message_of<AttributeCycle>([&] { return ring(x, 0); }).find("... 80 more ..."), std::string::npos);
}

TEST_F(Attributes, AValueIsNotThereWhileItIsComputed) {
  const Attribute<bool(E)> nosy{"nosy", [&](const E& e) { return nosy.has_been_computed_at(e); }};
  EXPECT_FALSE(nosy(x));
  const Attribute<int(E)> forgetful{"forgetful", [&](const E&) { return forgetful.reset(), 1; }};
  EXPECT_EQ(forgetful(x), 1);
  EXPECT_FALSE(forgetful.has_been_computed_at(x));
}

TEST_F(Attributes, DynamicCasesComeAndGo) {
  DynamicAttribute<int(E)> value{"value", [](const Num& n) { return n.n; }};
  EXPECT_EQ(value(two), 2);
  EXPECT_THROW(value(x), UndefinedAttribute);
  const CaseId zero = value += [](const E&) { return 0; };
  EXPECT_EQ(value(two), 0);
  const int inside = value.block([&] {
    value += [](const Var&) { return 9; };
    return value(x) + value(two);
  });
  EXPECT_EQ(inside, 9);
  EXPECT_EQ(value(x), 0);
  value -= zero;
  EXPECT_EQ(value(two), 2);
}

/// What each node of a random graph reaches, through two circular attributes with a cached one between them.
struct Reachability {
  using Nodes = std::set<int>;
  std::vector<E> nodes;
  std::multimap<int, int> edges;

  CircularAttribute<Nodes(E)> beyond{"beyond", {}, [this](const Num& from) {
                                       Nodes found;
                                       for (auto [edge, end] = edges.equal_range(from.n); edge != end; ++edge)
                                         found.merge(relay(at(edge->second)));
                                       return found;
                                     }};
  Attribute<Nodes(E)> relay{"relay", [this](const E& e) { return reached(e); }};
  CircularAttribute<Nodes(E)> reached{"reached", {}, [this](const E& e) {
                                        Nodes found = beyond(e);
                                        found.insert(as<Num>(e)->n);
                                        return found;
                                      }};

  explicit Reachability(unsigned seed) {
    std::mt19937 random(seed);
    for (int n = 0; n < 12; ++n) nodes.push_back(num(n));
    for (int n = 0; n < 18; ++n) edges.emplace(random() % 12, random() % 12);
  }
  const E& at(int n) const { return nodes[static_cast<std::size_t>(n)]; }
  Nodes by_search(int start) const {
    Nodes found{start};
    for (std::size_t round = 0; round < nodes.size(); ++round) {
      for (const auto& [from, to] : edges) {
        if (found.contains(from)) found.insert(to);
      }
    }
    return found;
  }
};

TEST(Circular, ReachesTheLeastFixedPointFromAnyStart) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Reachability graph(seed);
    for (int n = 0; n < 12; ++n) {
      ASSERT_EQ(seed % 2 == 0 ? graph.relay(graph.at(n)) : graph.reached(graph.at(n)), graph.by_search(n)) << seed;
      ASSERT_EQ(graph.relay(graph.at(n)), graph.by_search(n)) << seed;
    }
  }
}

TEST_F(Attributes, AFailedIterationCachesNothing) {
  int limit = 3;
  const CircularAttribute<int(E)> counter{"counter", 0, [&](const E& e) {
                                            if (++runs > limit) throw std::runtime_error("enough");
                                            return std::min(counter(e) + 1, 5);
                                          }};
  EXPECT_THROW(counter(x), std::runtime_error);
  EXPECT_FALSE(counter.has_been_computed_at(x));
  runs = 0, limit = 6;
  EXPECT_EQ(counter(x), 5);
  EXPECT_EQ(counter(x), 5);
  EXPECT_EQ(runs, 6);
  counter.reset_at(x);
  EXPECT_FALSE(counter.has_been_computed_at(x));
}

TEST(Threads, ShareAttributesOfEveryKind) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const Reachability graph(seed);
    const DynamicAttribute<std::size_t(E)> reach{"reach", [&](const E& e) { return graph.relay(e).size(); }};
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int start = 0; start < 4; ++start) {
      threads.emplace_back([&, start] {
        for (int n = start * 3; n < start * 3 + 12; ++n)
          EXPECT_EQ(reach(graph.at(n % 12)), graph.by_search(n % 12).size());
      });
    }
  }
}

TEST_F(Attributes, TreesKnowWhereNodesAre) {
  EXPECT_TRUE(std::ranges::equal(tree.nodes(), std::vector{root, left, one, x, two}));
  EXPECT_TRUE(std::ranges::equal(tree.children(root), std::vector{left, two}));
  EXPECT_TRUE(std::ranges::equal(tree.siblings(x), std::vector{one, x}));
  EXPECT_TRUE(std::ranges::equal(tree.siblings(root), std::vector{root}));
  using Found = std::vector<std::optional<E>>;
  EXPECT_EQ((Found{tree.parent(x), tree.first_child(root), tree.last_child(root), tree.next(left), tree.prev(x)}),
            (Found{left, left, two, two, one}));
  EXPECT_EQ((Found{tree.parent(root), tree.first_child(x), tree.last_child(x), tree.next(x), tree.prev(one)}),
            Found(5));
  EXPECT_EQ(tree.index(two), 1);
  EXPECT_EQ(tree.index_from_end(left), 1);
  EXPECT_TRUE(tree.is_root(root) && tree.is_first(one) && tree.is_last(x) && tree.is_leaf(x) && tree.is_last(root));
  EXPECT_FALSE(tree.is_root(x) || tree.is_first(x) || tree.is_last(one) || tree.is_leaf(left) || tree.contains(num(1)));
  EXPECT_EQ(tree.when_contains(x, [] { return 1; }), 1);
  EXPECT_THROW(tree.when_contains(num(1), [] {}), NodeNotInTree);
  EXPECT_EQ(message_of<NodeNotInTree>([&] { return tree.parent(num(1)); }), "Num(1) is not in this tree");
}

TEST_F(Attributes, SharingIsKeptRefusedOrUndone) {
  const E shared = add(left, x);
  EXPECT_TRUE(std::ranges::equal(Tree<E>(shared).child_relation().inverse()(x), std::vector{shared, left}));
  EXPECT_EQ(message_of<NotATree>([&] { return Tree<E>(add(x, x), TreeShape::check_tree); }),
            "Var(\"x\") is both child 0 of Add(Var(\"x\"), Var(\"x\")) and child 1 of Add(Var(\"x\"), Var(\"x\"))");
  EXPECT_EQ(Tree<E>(shared, TreeShape::ensure_tree).nodes().size(), 5);
  EXPECT_EQ(Tree<E>(root, TreeShape::ensure_tree).root(), root);
  EXPECT_EQ(rewrite_tree(S(build(shared)), tree).nodes().size(), 5);
  EXPECT_EQ(rewrite_tree(S(build(shared)), tree, TreeShape::leave_alone).nodes().size(), 4);
  EXPECT_EQ(rewrite_tree(S(fail), tree).root(), root);
}

TEST(Relations, HaveDomainsRangesAndInverses) {
  using Pairs = std::vector<std::pair<int, int>>;
  auto relation = Relation<int, int>::from_pairs({{2, 5}, {1, 5}, {2, 6}});
  relation.put_all(3, {});
  EXPECT_TRUE(std::ranges::equal(relation(2), std::vector{5, 6}));
  EXPECT_TRUE(std::ranges::equal(relation.domain(), std::vector{2, 1, 3}));
  EXPECT_TRUE(std::ranges::equal(relation.range(), std::vector{5, 6}));
  EXPECT_TRUE(relation(9).empty() && relation.contains_in_domain(3) && !relation.contains_in_domain(5));
  EXPECT_EQ(relation.inverse().pairs(), (Pairs{{5, 2}, {5, 1}, {6, 2}}));
  EXPECT_EQ((Relation<int, int>::from_one_step(1, [](int n) { return std::vector{(n + 1) % 3}; }).pairs()),
            (Pairs{{1, 2}, {2, 0}, {0, 1}}));
}

TEST_F(Attributes, ValuesTravelDown) {
  const auto in_sum = [](const Add&) { return 1; };
  const Attribute<int(E)> whole{"whole", at_root(tree, [this](const E& e) { return size(e); })};
  const Attribute<int(E)> or_zero{"or_zero", down(tree, 0, in_sum)};
  const Attribute<int(E)> or_error{"or_error", down_err(tree, in_sum)};
  const Attribute<std::optional<int>(E)> or_none{"or_none", down_opt(tree, in_sum)};
  EXPECT_EQ((std::vector{whole(x), or_zero(x), or_zero(two), or_error(x)}), (std::vector{5, 1, 0, 1}));
  EXPECT_THROW(or_error(two), UndefinedAttribute);
  EXPECT_EQ(or_none(x), 1);
  EXPECT_EQ(or_none(two), std::nullopt);
}

TEST_F(Attributes, AChainGoesFromLeftToRight) {
  const Chain<std::string(E)> seen{"seen", tree, cases([](const Call&) { return "["; }),
                                   cases([](const Num& n, const std::string& s) { return s + std::to_string(n.n); },
                                         [](const Add&, const std::string& s) { return s + "+"; })};
  EXPECT_EQ(seen(root), "[1+2");
  EXPECT_EQ(seen.in(x), "[1");
  EXPECT_EQ(seen.out(left), "[1+");
  const Chain<std::string(E)> unstarted{"unstarted", tree, cases()};
  EXPECT_THROW(unstarted(x), UndefinedAttribute);
}

}  // namespace expressions::attributes
