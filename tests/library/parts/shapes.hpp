// The kinds of type that strategies can see into.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <deque>
#include <map>
#include <memory_resource>
#include <pleach/attribute.hpp>
#include <unordered_map>
#include <unordered_set>

#include "../expressions.hpp"
#include "../owned_tree.hpp"

namespace shapes {

/// A handle to nodes whose shape is known only at run time.
class Dynamic {
 public:
  Dynamic(std::string label, std::vector<Dynamic> children = {})
      : node_(std::make_shared<const Node>(Node{std::move(label), std::move(children)})) {}
  [[nodiscard]] const std::string& label() const { return node_->label; }
  [[nodiscard]] const std::vector<Dynamic>& children() const { return node_->children; }
  bool operator==(const Dynamic& other) const { return label() == other.label() && children() == other.children(); }

 private:
  struct Node {
    std::string label;
    std::vector<Dynamic> children;
  };
  std::shared_ptr<const Node> node_;
};

struct Span {
  int from, to;
};

}  // namespace shapes

template <>
struct pleach::Rewritable<shapes::Dynamic> {
  using Dynamic = shapes::Dynamic;
  static std::vector<Dynamic> children(const Dynamic& term) { return term.children(); }
  static Dynamic rebuild(const Dynamic& old, std::vector<Dynamic> children) {
    return {old.label(), std::move(children)};
  }
  static std::uintptr_t identity(const Dynamic& term) { return reinterpret_cast<std::uintptr_t>(&term.label()); }
  static std::string label(const Dynamic& term) { return term.label(); }
};

template <>
struct pleach::Rewritable<shapes::Span> {
  static constexpr bool leaf = true;
};

namespace shapes {

using namespace pleach;
using expressions::outcome;

const auto bump = everywhere(rule([](int n) { return n + 1; }));

TEST(Shapes, ContainersKeepTheirTypes) {
  EXPECT_EQ(outcome(bump, std::tuple(std::optional(1), std::optional<int>(), std::array{2, 3}, std::deque{4}, 0.5)),
            "(Some(2), None, (3, 4), [5], 0.5)");
  EXPECT_EQ(outcome(bump, std::set<int, std::greater<>>{1, 2}), "[3, 2]");
  EXPECT_EQ(outcome(bump, std::map<int, int>{{1, 2}, {3, 4}}), "[(2, 3), (4, 5)]");
  EXPECT_EQ(outcome(bump, std::vector<bool>{true}), "unchanged");
  const auto to_one_key = all(rule([](const std::pair<int, int>& entry) { return std::pair(0, entry.second); }));
  EXPECT_EQ(outcome(to_one_key, std::map<int, int>{{1, 2}, {3, 4}}), "[(0, 4)]");
  using Table = std::unordered_map<int, int>;
  EXPECT_TRUE(equal_terms(rewrite(bump, Table{{1, 2}, {3, 4}}), Table{{2, 3}, {4, 5}}));
  EXPECT_FALSE(equal_terms(Table{{1, 2}}, Table{{1, 3}}));
}

TEST(Shapes, HashTablesWithRepeatedKeysAreComparedAsMultisets) {
  using Bag = std::unordered_multiset<int>;
  EXPECT_TRUE(equal_terms(Bag{1, 1, 2}, Bag{1, 2, 1}));
  EXPECT_FALSE(equal_terms(Bag{1, 1, 2}, Bag{1, 2, 2}));
  EXPECT_EQ(rewrite(build(Bag{1, 2, 2}), Bag{1, 1, 2}).count(2), 2);
  using Table = std::unordered_multimap<int, int>;
  EXPECT_TRUE(equal_terms(Table{{0, 1}, {0, 2}}, Table{{0, 2}, {0, 1}}));
  EXPECT_FALSE(equal_terms(Table{{0, 1}, {0, 1}}, Table{{0, 1}, {0, 2}}));
}

TEST(Shapes, SetsOfPointersAreComparedByStructure) {
  const auto check = []<class Set>(Set /*type*/) {
    const std::array nodes{std::make_shared<int>(1), std::make_shared<int>(2), std::make_shared<int>(2),
                           std::make_shared<int>(1)};
    EXPECT_TRUE(equal_terms(Set{nodes[0], nodes[1]}, Set{nodes[2], nodes[3]}));
    EXPECT_FALSE(equal_terms(Set{nodes[0], nodes[1]}, Set{nodes[0], nodes[3]}));
  };
  check(std::set<std::shared_ptr<int>>());
  check(std::unordered_set<std::shared_ptr<int>>());
}

TEST(Shapes, ARebuiltContainerKeepsItsAllocator) {
  std::pmr::monotonic_buffer_resource arena;
  const std::pmr::vector<int> result = rewrite(bump, std::pmr::vector<int>({1}, &arena));
  EXPECT_EQ(result.at(0), 2);
  EXPECT_EQ(result.get_allocator().resource(), &arena);
}

struct Tag {};
struct Tagged : Tag {
  int n;
};
struct Binary {
  int l, r;
};
struct Sum : Binary {};
struct Flags {
  int small : 4;
  std::optional<int> maybe;
  std::variant<int, std::string> either;
};
struct Placed {
  Span span;
  int n;
  Bridge<std::shared_ptr<int>> link;
};
struct Partly {
  int line, n;
  [[nodiscard]] auto fields() const { return std::tie(n); }
};
struct Rose {
  int n;
  std::vector<Rose> below;
};
struct Typed : std::variant<Binary, Tag> {
  char type;
};

TEST(Shapes, AggregatesOfAllKinds) {
  EXPECT_EQ(outcome(bump, std::tuple(Tag{}, Tagged{{}, 1}, Sum{{1, 2}}, Flags{1, 2, 3}, Rose{1, {{2, {}}}})),
            "(Tag(), Tagged(2), Sum(2, 3), Flags(2, Some(3), 4), Rose(2, [Rose(3, [])]))");
  const Placed placed = rewrite(bump, Placed{{1, 1}, 1, {std::make_shared<int>(1)}});
  EXPECT_EQ((std::array{placed.span.to, placed.n, *placed.link.cross}), (std::array{1, 2, 1}));
  const Partly partly = rewrite(bump, Partly{1, 1});
  EXPECT_EQ((std::array{partly.line, partly.n}), (std::array{1, 2}));
}

struct Marked;
struct Chained {
  std::shared_ptr<const Marked> next;
};
struct Marked : std::variant<Binary, Chained>, Tag {
  using variant::variant;
};

TEST(Shapes, ARuleOnASecondBaseOfAVariantSeesARebuiltNode) {
  using Ptr = std::shared_ptr<const Marked>;
  const auto tagged = rule([](const Tag&) { return true; });
  const auto never = rule([](const Chained&) { return false; });
  EXPECT_EQ(outcome(all(bump) >> (tagged | never), make<Ptr>(Chained{make<Ptr>(Binary{1, 2})})),
            "Chained(Binary(2, 3))");
}

TEST(Shapes, WrappersKeepWhatElseTheyHold) {
  const auto typed = rewrite(bump, std::make_shared<const Typed>(Typed{{Binary{1, 2}}, 't'}));
  EXPECT_EQ(show(typed), "Binary(2, 3)");
  EXPECT_EQ(typed->type, 't');
  using Either = std::variant<Binary, Binary>;
  EXPECT_EQ(rewrite(bump, Either(std::in_place_index<1>, Binary{1, 2})).index(), 1);
  EXPECT_EQ(outcome(bump, std::shared_ptr<Binary>()), "unchanged");
  EXPECT_EQ(show(std::shared_ptr<Binary>()), "null");
}

template <std::size_t N>
struct Kind {
  int n;
};
template <std::size_t... N>
std::variant<Kind<N>...> kinds(std::index_sequence<N...>);

TEST(Shapes, AVariantOfManyCases) {
  using Wide = decltype(kinds(std::make_index_sequence<18>{}));
  EXPECT_EQ(arity(Wide(Kind<15>{})) + arity(Wide(Kind<16>{})) + arity(Wide(Kind<17>{})), 3);
  EXPECT_EQ(as<Kind<17>>(Wide(Kind<16>{})), nullptr);
}

TEST(Shapes, AHierarchyWithOneOwner) {
  using namespace owned;
  const auto fold = rule([](const Plus& plus) -> std::optional<Number> {
    const auto *l = as<Number>(plus.l), *r = as<Number>(plus.r);
    return l != nullptr && r != nullptr ? std::optional(Number(l->value() + r->value())) : std::nullopt;
  });
  const auto left = rule([](const Plus& plus) -> const Ptr& { return plus.l; });
  std::vector<Ptr> args;
  args.push_back(number(7));
  args.push_back(plus(number(1), number(2)));
  const Ptr tree = plus(make<Ptr>(Invoke("f", std::move(args))), number(4));

  EXPECT_EQ(outcome(innermost(fold), tree), "Plus(Invoke(\"f\", [Number(7), Number(3)]), Number(4))");
  EXPECT_EQ(outcome(everywhere(left), tree), "Invoke(\"f\", [Number(7), Number(1)])");
  EXPECT_EQ(outcome(everywhere(left) >> fail, tree), "failed");
  EXPECT_EQ(show(tree), "Plus(Invoke(\"f\", [Number(7), Plus(Number(1), Number(2))]), Number(4))");
  EXPECT_EQ(count([](const Ast&) { return 1; })(tree), 7);
  EXPECT_TRUE(equal_terms(rewrite(fail, tree), tree));
  EXPECT_EQ(match(
                tree, [](const Number&) { return 1; }, [](const Ast&) { return 2; }),
            2);

  struct Unlisted : Ast {};
  EXPECT_THROW(outcome(everywhere(left), Ptr(new Unlisted)), std::logic_error);
}

TEST(Shapes, AttributesOfAHierarchyWithOneOwner) {
  using namespace owned;
  using Node = std::shared_ptr<const Ast>;
  const Tree<Node> tree(share(plus(number(1), plus(number(2), number(3)))));
  const Attribute<int(Node)> value{"value", [](const Number& n) { return n.value(); },
                                   [&](const Plus& p) { return value(tree.node(p.l)) + value(tree.node(p.r)); }};
  EXPECT_EQ(value(tree.root()), 6);
  EXPECT_EQ(value(*tree.parent(tree.nodes().back())), 5);
}

TEST(Shapes, AHandleShapedAtRunTime) {
  const Dynamic zero("z"), one("s", {zero}), two("s", {one});
  const auto add = rule([](const Dynamic& term) -> std::optional<Dynamic> {
    if (term.label() != "add") return std::nullopt;
    const Dynamic &l = term.children()[0], &r = term.children()[1];
    return l.label() == "z" ? r : Dynamic("s", {Dynamic("add", {l.children()[0], r})});
  });
  const Dynamic sum("add", {two, one});
  EXPECT_EQ(outcome(innermost(add), sum), "s(s(s(z)))");
  EXPECT_EQ(outcome(innermost(add), two), "unchanged");
  EXPECT_EQ(outcome(congruence(build(zero), term(Dynamic("s", {zero}))), sum), "add(z, s(z))");
  EXPECT_EQ(Tree<Dynamic>(sum, TreeShape::ensure_tree).nodes().size(), 6);
  const Attribute<std::string(Dynamic)> label{"label", [](const Dynamic& term) { return term.label(); }};
  EXPECT_EQ(label(Dynamic("a")), "a");
  EXPECT_EQ(label(Dynamic("b")), "b");
}

}  // namespace shapes
