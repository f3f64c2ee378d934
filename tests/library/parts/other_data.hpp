// What a node holds besides its children is kept whenever the node is copied or rebuilt.
#pragma once

#include <gtest/gtest.h>

#include <forward_list>
#include <pleach/attribute.hpp>
#include <span>

#include "../expressions.hpp"

namespace other_data {

using namespace pleach;

/// One hierarchy for each way to hold a child.
template <template <class...> class Pointer>
struct Language {
  struct Exp {
    virtual ~Exp() = default;
    std::string file;
    int line = 0;
  };
  using E = Pointer<Exp>;
  struct Nil : Exp {};
  struct Use : Exp {
    explicit Use(nominal::Name n) : name(std::move(n)) {}
    [[nodiscard]] auto fields() const { return std::tie(name); }
    nominal::Name name;
  };
  struct Pair : Exp {
    Pair(E left, E right) : l(std::move(left)), r(std::move(right)) {}
    [[nodiscard]] auto fields() const { return std::tie(l, r); }
    bool in_padding = false;
    E l, r;
    char at_end = ' ';
  };
  struct List : Exp {
    List(int first_line, std::vector<E> all) : items(std::move(all)) { this->line = first_line; }
    [[nodiscard]] auto fields() const { return std::tie(this->line, items); }
    std::vector<E> items;
  };
  using subclasses = Types<Nil, Use, Pair, List>;

  template <class Node>
  static E at(int line, Node node) {
    node.line = line, node.file = "f";
    return make<E>(std::move(node));
  }
  static E pair(int line, E l, E r) {
    Pair node(std::move(l), std::move(r));
    node.in_padding = true, node.at_end = '!';
    return at(line, std::move(node));
  }
  static std::string data(const E& tree) {
    const auto of_node = [](const Exp& node) {
      const auto* pair = as<Pair>(node);
      return node.file + std::to_string(node.line) + (pair != nullptr && pair->in_padding ? pair->at_end : ' ');
    };
    return everything(std::string(), std::plus<>(), of_node)(tree);
  }
};
using Owned = Language<std::unique_ptr>;
using Shared = Language<std::shared_ptr>;

struct Located {
  virtual ~Located() = default;
  int line = 0;
};
struct Commented {
  std::string comment;
};
struct Block : Located, Commented {
  explicit Block(std::unique_ptr<int> only) : body(std::move(only)) {}
  [[nodiscard]] auto fields() const { return std::tie(body); }
  std::unique_ptr<int> body;
};

}  // namespace other_data

template <>
struct pleach::Rewritable<other_data::Owned::Exp> {
  using subclasses = other_data::Owned::subclasses;
};
template <>
struct pleach::Rewritable<other_data::Shared::Exp> {
  using subclasses = other_data::Shared::subclasses;
};
template <>
struct pleach::Rewritable<other_data::Block> {
  using bases = Types<other_data::Located, other_data::Commented>;
};

namespace other_data {

using expressions::outcome;

const auto bump = everywhere(rule([](int n) { return n + 1; }));

template <class L>
void expect_data_kept() {
  using Use = typename L::Use;
  const nominal::Name a{"a"}, b{"b"};
  const auto tree = L::pair(1, L::at(2, Use(a)), L::pair(3, L::at(4, typename L::Nil()), L::at(5, Use(b))));
  const std::string all = "f1!f2 f3!f4 f5 ";
  ASSERT_EQ(L::data(tree), all);
  EXPECT_EQ(L::data(rewrite(fail, tree)), all);
  EXPECT_EQ(L::data(deepclone(tree)), all);
  EXPECT_EQ(L::data(copy(tree)), all);
  EXPECT_EQ(L::data(dup(tree, L::at(6, Use(a)), L::at(7, Use(a)))), "f1!f6 f7 ");
  const auto swapped = nominal::swap(a, b, tree);
  EXPECT_EQ(show(swapped), "Pair(Use(b), Pair(Nil, Use(a)))");
  EXPECT_EQ(L::data(swapped), all);
  EXPECT_EQ(nominal::fv(tree).size(), 2);
  EXPECT_EQ(L::data(rewrite(bump, L::at(8, typename L::List(0, {})))), "f9 ");
}

TEST(OtherData, IsKeptWithOneOwner) { expect_data_kept<Owned>(); }
TEST(OtherData, IsKeptWithSharedNodes) { expect_data_kept<Shared>(); }

TEST(OtherData, IsKeptInPlace) {
  const Shared::E use = Shared::at(2, Shared::Use({"a"}));
  Shared::E tree = Shared::pair(1, use, Shared::at(3, Shared::Nil()));
  const auto flip = rule([](Shared::Pair& pair) { pair.l.swap(pair.r); });
  rewrite_in_place(everywherebu(flip | rule([](const Shared::Use&) { return Shared::Nil(); })), tree);
  EXPECT_EQ(Shared::data(tree) + show(use), "f1!f3 0 Use(a)");
}

TEST(OtherData, IsKeptInTheBasesThatAreNamed) {
  Block block(std::make_unique<int>(1));
  block.line = 7, block.comment = "why";
  const Block result = rewrite(bump, block);
  EXPECT_EQ(std::tie(*result.body, result.line, result.comment), std::tuple(2, 7, "why"));
}

TEST(OtherData, IsKeptInAnAggregateWithOneOwner) {
  struct Named {
    std::string name;
    std::unique_ptr<int> child;
    [[nodiscard]] auto fields() const { return std::tie(child); }
  };
  const Named result = rewrite(bump, Named{"kept", std::make_unique<int>(1)});
  EXPECT_EQ(result.name + show(result), "keptNamed(2)");
}

struct Counted {
  static inline int copies = 0;
  Counted() = default;
  Counted(const Counted& /*other*/) { ++copies; }
  Counted(Counted&&) = default;
  Counted& operator=(const Counted& /*other*/) { return ++copies, *this; }
  Counted& operator=(Counted&&) = default;
};
struct Nested {
  Counted counted;
  std::vector<Nested> below;
  [[nodiscard]] auto fields() const { return std::tie(below); }
};

TEST(OtherData, OfATreeOfValuesIsCopiedOnce) {
  Nested tree;
  for (int i = 1; i < 100; ++i) {
    Nested above;
    above.below.push_back(std::move(tree));
    tree = std::move(above);
  }
  EXPECT_EQ(arity(duplicate(tree)), 1);
  EXPECT_EQ(Counted::copies, 100);
}

struct Lined {
  int line, n;
  [[nodiscard]] auto fields() const { return std::tie(n); }
};
struct Arguments : std::vector<int> {
  int line = 0;
};
struct Cases : std::variant<Lined, char> {
  std::string file;
};

TEST(OtherData, IsKeptBesideAContainerOrAVariant) {
  const Arguments arguments = rewrite(bump, Arguments{{1, 2}, 7});
  EXPECT_EQ(show(arguments) + show(arguments.line), "[2, 3]7");
  const Cases cases = rewrite(rule([](const Lined&) { return 'c'; }), Cases{{Lined{1, 2}}, "f"});
  EXPECT_EQ(show(cases) + cases.file, "'c'f");
  struct Owner : std::variant<std::unique_ptr<int>> {
    int line;
  };
  const Owner owner = duplicate(Owner{{std::make_unique<int>(1)}, 7});
  EXPECT_EQ(show(owner) + show(owner.line), "17");
}

TEST(OtherData, IsNotTakenFromAnEqualTermByAMemo) {
  int runs = 0;
  const auto remembered = memo(all(rule([&](int n) { return ++runs, n + 1; })));
  const auto first = std::make_shared<const Lined>(Lined{1, 0}), second = std::make_shared<const Lined>(Lined{2, 0});
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(rewrite(remembered, first)->line, 1);
    EXPECT_EQ(rewrite(remembered, second)->line, 2);
  }
  EXPECT_EQ(runs, 2);
  EXPECT_EQ(rewrite(remembered, *first).line + rewrite(remembered, *second).line, 3);
}

TEST(OtherData, OfAnUnlistedSubclassIsNotSlicedOff) {
  struct Longer : Block {
    using Block::Block;
  };
  const std::unique_ptr<Block> block = std::make_unique<Longer>(std::make_unique<int>(1));
  EXPECT_THROW(static_cast<void>(arity(block)), std::logic_error);
  EXPECT_THROW(static_cast<void>(duplicate(block)), std::logic_error);
}

TEST(Children, InOtherRangesAndPointersAreVisited) {
  using namespace expressions;
  const auto sum = count([](const Num& number) { return number.n; });
  const std::vector<E> row{num(1), num(2)};
  EXPECT_EQ(sum(std::span(row)), 3);
  const std::array numbers{1, 2};
  EXPECT_EQ(outcome(all(id), std::span(numbers.data(), 2)), "unchanged");
  EXPECT_THROW(outcome(all(build(0)), std::span(numbers.data(), 2)), std::logic_error);
  EXPECT_EQ(outcome(all(inc), std::forward_list<E>(row.begin(), row.end())), "[Num(2), Num(3)]");
  Num four{4};
  const auto keep = [](Num* /*node*/) {};
  EXPECT_EQ(sum(std::unique_ptr<Num, decltype(keep)>(&four, keep)), 4);
}

}  // namespace other_data
