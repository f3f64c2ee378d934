// Rewriting in place agrees with copying, takes linear time, and loses no data.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <sstream>

#include "../expressions.hpp"
#include "laws.hpp"

namespace in_place {

using namespace pleach;

/// The nodes of expressions.hpp, with one owner each.
struct Exp;
using E = std::unique_ptr<Exp>;
using expressions::Num;
using expressions::Var;
struct Add {
  E l, r;
};
struct Call {
  std::string f;
  std::vector<E> args;
};
struct Exp : std::variant<Num, Var, Add, Call> {
  using variant::variant;
};

E num(int n) { return make<E>(Num{n}); }
E add(E l, E r) { return make<E>(Add{std::move(l), std::move(r)}); }

E owned(const expressions::E& term) {
  return match(
      term, [](const expressions::Add& a) { return add(owned(a.l), owned(a.r)); },
      [](const expressions::Call& c) {
        Call call{c.f, {}};
        for (const expressions::E& arg : c.args) call.args.push_back(owned(arg));
        return make<E>(std::move(call));
      },
      [](const auto& leaf) { return make<E>(leaf); });
}

constexpr auto fold = rule([](const Add& a) -> std::optional<Num> {
  const auto *l = as<Num>(a.l), *r = as<Num>(a.r);
  return l != nullptr && r != nullptr ? std::optional(Num{l->n + r->n}) : std::nullopt;
});
constexpr auto unit = rule([](Add&& a) -> std::optional<E> {
  if (const auto* zero = as<Num>(a.r); zero != nullptr && zero->n == 0) return std::move(a.l);
  return std::nullopt;
});
constexpr auto halve = rule([](int& n) { return n > 1 && (n /= 2, true); });
constexpr auto unwrap = rule([](E& e) {
  auto* call = as<Call>(e);
  if (call == nullptr || call->args.size() != 1) return false;
  e = E(std::move(call->args[0]));
  return true;
});
/// Reuses the inner node, which is then no longer in normal form.
constexpr auto rotate = rule([](Add& a) {
  auto* inner = as<Add>(a.r);
  if (inner == nullptr) return false;
  std::swap(inner->l, inner->r), std::swap(inner->l, a.l), std::swap(a.l, a.r);
  return true;
});

/// A bit set of the rules that are enabled.
unsigned chosen = 0;
constexpr auto when(unsigned bit) {
  return rule([bit](const E&) { return (chosen & bit) != 0; });
}
constexpr auto editing = (when(1) >> fold) | (when(2) >> unit) | (when(4) >> unwrap) | (when(8) >> rotate) | halve;

using expressions::laws::Any;

/// Checks on random terms that a strategy gives the same result by copying and in place.
void expect_agreement(const char* name, Any (*copying)(const Any&), bool (*edit)(E&)) {
  namespace laws = expressions::laws;
  const std::array<Any, 4> rules{expressions::fold, expressions::unit, laws::unwrap, laws::rotate};
  int changes = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    chosen = random() % 16;
    Any choice = laws::halve;
    for (std::size_t i = rules.size(); i-- > 0;) {
      if ((chosen >> i & 1U) != 0) choice = rules[i] | choice;
    }
    const expressions::E term = expressions::random_expression(random, 1 + static_cast<int>(seed % 7));
    const Result<expressions::E> expected = copying(choice)(term);
    E tree = owned(term);
    ASSERT_EQ(edit(tree), static_cast<bool>(expected)) << name << ", seed " << seed;
    ASSERT_EQ(show(tree), show(expected.value_or(term))) << name << ", seed " << seed;
    changes += expected.changed() ? 1 : 0;
  }
  EXPECT_GT(changes, 0) << name;
}

// A macro, so that the strategy is written once for both styles.
#define EXPECT_AGREEMENT(...)                                        \
  expect_agreement(                                                  \
      #__VA_ARGS__, [](const Any& s) -> Any { return __VA_ARGS__; }, \
      [](E& tree) {                                                  \
        constexpr auto s = editing;                                  \
        return rewrite_in_place(__VA_ARGS__, tree);                  \
      })

TEST(InPlace, AgreesWithCopying) {
  EXPECT_AGREEMENT(everywhere(s));
  EXPECT_AGREEMENT(everywherebu(s));
  EXPECT_AGREEMENT(innermost(s));
  EXPECT_AGREEMENT(outermost(s));
  EXPECT_AGREEMENT(manybu(s));
  EXPECT_AGREEMENT(cond(child(2, s), repeat(attempt(s), 2), congruence(s, id) | repeat1(s)));
  EXPECT_AGREEMENT(not_(isleaf) >> child(2, map(attempt(s))));
}
#undef EXPECT_AGREEMENT

TEST(InPlace, InnermostFindsRedexesThatARuleBuries) {
  const auto bury = rule([](Var&) {
    E term = add(num(1), num(2));
    for (int i = 0; i < 50; ++i) term = add(std::move(term), num(1));
    return term;
  });
  E tree = add(make<E>(Var{"x"}), num(1));
  EXPECT_TRUE(rewrite_in_place(innermost(fold | bury), tree));
  EXPECT_EQ(show(tree), "Num(54)");
}

TEST(InPlace, ARuleThatDeclinesLosesNothing) {
  E tree = add(num(1), num(2));
  const Exp* left = as<Add>(tree)->l.get();
  EXPECT_FALSE(rewrite_in_place(unit, tree));
  EXPECT_EQ(as<Add>(tree)->l.get(), left);

  const auto hasty = rule([](Add&& a) -> std::optional<E> {
    const E taken = std::move(a.l);
    return std::nullopt;
  });
  EXPECT_THROW(rewrite_in_place(hasty, tree), std::logic_error);
}

TEST(InPlace, LogsAndBuilds) {
  std::ostringstream out;
  E tree = add(num(1), num(2));
  EXPECT_TRUE(rewrite_in_place(log(fold, "", out) >> attempt(logfail(fold, "", out)), tree));
  EXPECT_EQ(out.str(), "Add(Num(1), Num(2)) succeeded with Num(3)\nNum(3) failed\n");
  EXPECT_TRUE(rewrite_in_place(term(Num{3}) >> build(Var{"x"}), tree));
  EXPECT_EQ(show(tree), "Var(\"x\")");
}

struct Mixed {
  std::map<std::string, std::optional<Num>> table;
  std::shared_ptr<const Var> constant;
  std::tuple<Num, std::vector<bool>> more;
};

TEST(InPlace, ReachesWhatIsMutableBesideWhatIsNot) {
  Mixed node{{{"a", Num{1}}, {"b", std::nullopt}}, std::make_shared<const Var>(Var{"x"}), {Num{2}, {true}}};
  rewrite_in_place(everywhere(rule([](Num& number) { ++number.n; })), node);
  EXPECT_EQ(show(node), R"(Mixed([("a", Some(Num(2))), ("b", None)], Var("x"), (Num(3), [true])))");
}

struct Position {
  int line = 0;
};
struct Located;
struct Block {
  std::vector<Located> items;
};
struct Located : std::variant<Num, Block>, Position {
  using variant::variant;
};

TEST(InPlace, ARuleMatchesASecondBaseOfAVariant) {
  Located tree = Block{{Num{1}}};
  const auto shift = rule([](Position& position) { ++position.line; });
  rewrite_in_place(everywheretd(shift), tree);
  rewrite_in_place(everywherebu(shift), tree);
  EXPECT_EQ(tree.line, 2);
  EXPECT_EQ(as<Block>(tree)->items[0].line, 2);
}

/// Nodes that can be neither copied nor moved, and that are counted.
struct Node {
  static inline int made = 0;
  Node() : serial(++made) {}
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;
  int serial;
};
struct Literal : Node {
  explicit Literal(int value) : n(value) {}
  [[nodiscard]] auto fields() const { return std::tie(n); }
  int n;
};
struct Sum : Node {
  Sum(std::unique_ptr<Node> left, std::unique_ptr<Node> right) : l(std::move(left)), r(std::move(right)) {}
  [[nodiscard]] auto fields() const { return std::tie(l, r); }
  std::unique_ptr<Node> l, r;
};

struct Cell;
struct Row {
  std::span<Cell*> cells;
  Bridge<Cell*> parent;
};
struct Cell : std::variant<Num, Row> {
  using variant::variant;
  int line = 0;
};

}  // namespace in_place

template <>
struct pleach::Rewritable<in_place::Node> {
  using subclasses = Types<in_place::Literal, in_place::Sum>;
};
template <>
struct pleach::Rewritable<in_place::Cell*> : ArenaPointer<in_place::Cell> {};

namespace in_place {

/// Far deeper than an ordinary stack allows.
constexpr int length = 50'000;

std::unique_ptr<Node> chain() {
  std::unique_ptr<Node> tree = std::make_unique<Sum>(nullptr, nullptr);
  for (int i = 1; i < length; ++i) tree = std::make_unique<Sum>(std::make_unique<Literal>(i), std::move(tree));
  return tree;
}

/// Swaps the operands of every sum in a chain, checks that no node was made, and returns how often the rule was tried.
int tries_to_swap(const auto& traversal) {
  std::unique_ptr<Node> tree = chain();
  const int made = Node::made;
  int tries = 0;
  const auto swap = rule([&](Sum& sum) { return ++tries, as<Literal>(sum.l) != nullptr && (sum.l.swap(sum.r), true); });
  rewrite_in_place(traversal(swap), tree);
  EXPECT_EQ(Node::made, made);
  EXPECT_EQ(tree->serial, made);
  EXPECT_EQ(count([](const Sum& sum) { return as<Literal>(sum.r) != nullptr ? 1 : 0; })(tree), length - 1);
  dispose(std::move(tree));
  return tries;
}

TEST(InPlace, IsLinearOnAChain) {
  EXPECT_EQ(tries_to_swap([](auto s) { return everywherebu(s); }), length);
  EXPECT_EQ(tries_to_swap([](auto s) { return rec([=](auto self) { return attempt(s) >> all(self); }); }), length);
  EXPECT_LE(tries_to_swap([](auto s) { return innermost(s); }), 7 * length);
}

TEST(InPlace, DropsADeepSubtree) {
  std::unique_ptr<Node> tree = chain();
  rewrite_in_place(rule([](Sum && sum) -> auto&& { return std::move(sum.l); }), tree);
  EXPECT_EQ(show(tree), "Literal(49999)");
}

TEST(InPlace, AnExceptionLeavesAWholeTree) {
  std::unique_ptr<Node> tree = chain();
  const auto negate = rule([](const Literal& literal) {
    if (literal.n == 2) throw std::range_error("two");
    return std::make_unique<Literal>(-literal.n);
  });
  EXPECT_THROW(rewrite_in_place(everywhere(negate), tree), std::range_error);
  EXPECT_EQ(count([](const Literal&) { return 1; })(tree), length - 1);
  EXPECT_EQ(count([](const Literal& literal) { return literal.n > 0 ? literal.n : 0; })(tree), 2 + 1);
  dispose(std::move(tree));
}

TEST(InPlace, InAnArena) {
  std::deque<Cell> arena{Num{1}, Num{2}, Num{3}};
  std::array inner{&arena[0], &arena[1]};
  std::array outer{&arena.emplace_back(Row{inner, {}}), &arena[2]};
  Cell* root = &arena.emplace_back(Row{outer, {}});
  as<Row>(outer[0])->parent = {root};
  outer[0]->line = 7;

  const auto total = rule([](const Row& row) -> std::optional<Num> {
    if (row.parent.cross == nullptr) return std::nullopt;
    return Num{count([](const Num& number) { return number.n; })(row)};
  });
  rewrite_in_place(everywherebu(total), root);
  EXPECT_EQ(show(root), "Row([Num(3), Num(3)], Bridge)");
  EXPECT_EQ(outer[0]->line, 7);
  rewrite_in_place(rule([](Row& row) { return row.cells[1]; }), root);
  EXPECT_EQ(root, &arena[2]);

  root = &arena.emplace_back(Row{inner, {}});
  rewrite_in_place(rule([](const Row& row) { return *row.cells[1]; }), root);
  EXPECT_EQ(show(arena.back()), "Num(2)");
}

}  // namespace in_place
