// Constant folding in place against hand-written mutating visitors, on balanced trees of a million nodes.
//
// A visitor dispatches once for each node and allocates only the numbers that it makes, as the rule does. Unlike the
// library, it does not prefetch. Each run gets a new tree, laid out like the last. Runs alternate; a time is the median
// of their CPU times, and a ratio is the median of each round's ratio, which a change in the machine's load moves
// least. The exit status is 1 if the library misses its target.
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <memory_resource>
#include <pleach/strategy.hpp>
#include <random>

namespace {

constexpr double target_ratio = 1.2;

enum class Kind { number, name, sum, product };

/// Classes that own their children, and a virtual function for the pass.
namespace classes {

struct Exp;
using E = std::unique_ptr<Exp>;
struct Exp {
  explicit Exp(Kind k) : kind(k) {}
  virtual ~Exp() = default;
  virtual void fold(E& /*self*/) {}
  Kind kind;
  int line = 0;
};
struct Num final : Exp {
  explicit Num(unsigned value) : Exp(Kind::number), n(value) {}
  [[nodiscard]] auto fields() const { return std::tie(n); }
  unsigned n;
};
struct Var final : Exp {
  explicit Var(unsigned value) : Exp(Kind::name), symbol(value) {}
  [[nodiscard]] auto fields() const { return std::tie(symbol); }
  unsigned symbol;
};
template <Kind K>
struct Binary final : Exp {
  Binary(E left, E right) : Exp(K), l(std::move(left)), r(std::move(right)) {}
  [[nodiscard]] auto fields() const { return std::tie(l, r); }
  void fold(E& self) override {
    l->fold(l);
    r->fold(r);
    if (K == Kind::sum && l->kind == Kind::number && r->kind == Kind::number) {
      self = std::make_unique<Num>(static_cast<Num&>(*l).n + static_cast<Num&>(*r).n);
    }
  }
  E l, r;
};

struct Trees {
  using Term = E;
  using Num = classes::Num;
  using Var = classes::Var;
  using Add = Binary<Kind::sum>;
  using Mul = Binary<Kind::product>;

  template <class Node>
  E make(auto... fields) {
    return std::make_unique<Node>(std::move(fields)...);
  }
  E number(unsigned n) { return make<Num>(n); }
  static void by_hand(E& e) { e->fold(e); }
};

}  // namespace classes

/// Variants behind unique_ptr. A folded sum is overwritten with a number in place.
namespace variants {

struct Exp;
using E = std::unique_ptr<Exp>;
struct Num {
  unsigned n;
};
struct Var {
  unsigned symbol;
};
struct Add {
  E l, r;
};
struct Mul {
  E l, r;
};
struct Exp : std::variant<Num, Var, Add, Mul> {
  using variant::variant;
};

struct Trees {
  using Term = E;
  using Num = variants::Num;
  using Var = variants::Var;
  using Add = variants::Add;
  using Mul = variants::Mul;

  template <class Node>
  E make(auto... fields) {
    return std::make_unique<Exp>(Node{std::move(fields)...});
  }
  static Num number(unsigned n) { return {n}; }
  static void by_hand(E& e) {
    if (auto* add = std::get_if<Add>(e.get())) {
      by_hand(add->l);
      by_hand(add->r);
      const auto* a = std::get_if<Num>(add->l.get());
      const auto* b = std::get_if<Num>(add->r.get());
      if (a != nullptr && b != nullptr) e->emplace<Num>(Num{a->n + b->n});
    } else if (auto* mul = std::get_if<Mul>(e.get())) {
      by_hand(mul->l);
      by_hand(mul->r);
    }
  }
};

}  // namespace variants

/// Raw pointers into an arena, with no virtual function and a switch for the pass.
namespace arena {

struct Exp {
  Kind kind;
  int line = 0;
};
struct Num : Exp {
  [[nodiscard]] auto fields() const { return std::tie(n); }
  static constexpr Kind tag = Kind::number;
  unsigned n;
};
struct Var : Exp {
  [[nodiscard]] auto fields() const { return std::tie(symbol); }
  static constexpr Kind tag = Kind::name;
  unsigned symbol;
};
template <Kind K>
struct Binary : Exp {
  [[nodiscard]] auto fields() const { return std::tie(l, r); }
  static constexpr Kind tag = K;
  Exp *l, *r;
};

struct Trees {
  using Term = Exp*;
  using Num = arena::Num;
  using Var = arena::Var;
  using Add = Binary<Kind::sum>;
  using Mul = Binary<Kind::product>;

  template <class Node>
  Exp* make(auto... fields) {
    return new (memory.allocate(sizeof(Node), alignof(Node))) Node{{Node::tag}, fields...};
  }
  Exp* number(unsigned n) { return make<Num>(n); }
  void by_hand(Exp*& e) {
    switch (e->kind) {
      case Kind::number:
      case Kind::name: break;
      case Kind::sum: {
        auto& add = static_cast<Add&>(*e);
        by_hand(add.l);
        by_hand(add.r);
        if (add.l->kind == Kind::number && add.r->kind == Kind::number) {
          e = number(static_cast<Num*>(add.l)->n + static_cast<Num*>(add.r)->n);
        }
        break;
      }
      case Kind::product:
        by_hand(static_cast<Mul&>(*e).l);
        by_hand(static_cast<Mul&>(*e).r);
        break;
    }
  }

  // The arena's pages are touched beforehand, so that the times include no page faults.
  std::vector<std::byte> buffer = std::vector<std::byte>(std::size_t{32} << 20);
  std::pmr::monotonic_buffer_resource memory{buffer.data(), buffer.size()};
};

}  // namespace arena

template <class Exp, class Trees>
struct ByKind {
  using subclasses = pleach::Types<typename Trees::Num, typename Trees::Var, typename Trees::Add, typename Trees::Mul>;
  static std::size_t index(const Exp& node) { return static_cast<std::size_t>(node.kind); }
};

}  // namespace

template <>
struct pleach::Rewritable<classes::Exp> : ByKind<classes::Exp, classes::Trees> {};
template <>
struct pleach::Rewritable<arena::Exp> : ByKind<arena::Exp, arena::Trees> {};
template <>
struct pleach::Rewritable<arena::Exp*> : pleach::ArenaPointer<arena::Exp> {};

namespace {

template <class Trees>
auto folding(Trees& trees) {
  return pleach::rule([&trees](typename Trees::Add& add) -> std::optional<decltype(trees.number(0))> {
    const auto* a = pleach::as<typename Trees::Num>(add.l);
    const auto* b = pleach::as<typename Trees::Num>(add.r);
    if (a != nullptr && b != nullptr) return trees.number(a->n + b->n);
    return std::nullopt;
  });
}

/// `numbers` is the percentage of leaves that are numbers, and `sums` the percentage of inner nodes that are sums.
struct Job {
  const char* name;
  unsigned numbers;
  unsigned sums;
};

/// Builds a random balanced tree, by default of 2^20 - 1 nodes.
template <class Trees>
typename Trees::Term balanced(Trees& trees, std::minstd_rand& random, const Job& job, int depth = 19) {
  if (depth == 0) {
    if (random() % 100 < job.numbers) return trees.template make<typename Trees::Num>(1U);
    return trees.template make<typename Trees::Var>(0U);
  }
  auto l = balanced(trees, random, job, depth - 1);
  auto r = balanced(trees, random, job, depth - 1);
  if (random() % 100 < job.sums) return trees.template make<typename Trees::Add>(std::move(l), std::move(r));
  return trees.template make<typename Trees::Mul>(std::move(l), std::move(r));
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

struct Timing {
  std::vector<double> milliseconds;
  std::string result;

  template <class Trees>
  [[gnu::noinline]] void run(const Job& job, void (*pass)(Trees&, typename Trees::Term&)) {
    malloc_trim(0);  // Coalesces the previous tree's free blocks, so each tree gets the same layout.
    Trees trees;
    std::minstd_rand random(1);
    auto tree = balanced(trees, random, job);
    const std::clock_t start = std::clock();
    pass(trees, tree);
    milliseconds.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    if (result.empty()) result = pleach::show(tree);
  }

  [[nodiscard]] double ratio_to(const Timing& other) const {
    std::vector<double> ratios(milliseconds.size());
    std::ranges::transform(milliseconds, other.milliseconds, ratios.begin(), std::divides());
    return median(ratios);
  }
};

/// Prints one row of the table, and returns whether the library meets its target.
template <class Trees>
bool compare(const char* name, const Job& job) {
  using Term = typename Trees::Term;
  const std::array<void (*)(Trees&, Term&), 3> passes{
      [](Trees& trees, Term& tree) { trees.by_hand(tree); },
      [](Trees& trees, Term& tree) { pleach::rewrite_in_place(pleach::everywherebu(folding(trees)), tree); },
      [](Trees& trees, Term& tree) { pleach::rewrite_in_place(pleach::innermost(folding(trees)), tree); }};
  std::array<Timing, 3> timings;
  for (std::size_t round = 0; round < 15; ++round) {
    for (std::size_t turn = 0; turn < passes.size(); ++turn) {
      const std::size_t which = (round + turn) % passes.size();  // Rotates which pass runs first.
      timings[which].run(job, passes[which]);
    }
  }
  const auto& [hand, bottom_up, innermost] = timings;
  if (bottom_up.result != hand.result || innermost.result != hand.result) {
    throw std::logic_error(std::string(name) + ", " + job.name + ": the library and the visitor disagree");
  }
  std::printf("| %s | %s | %.1f ms | %.1f ms | %.2f | %.1f ms | %.2f |\n", name, job.name, median(hand.milliseconds),
              median(bottom_up.milliseconds), bottom_up.ratio_to(hand), median(innermost.milliseconds),
              innermost.ratio_to(hand));
  return std::max(bottom_up.ratio_to(hand), innermost.ratio_to(hand)) <= target_ratio;
}

}  // namespace

int main() try {
  std::puts("| tree | job | visitor | `everywherebu` | ratio | `innermost` | ratio |");
  std::puts("| --- | --- | --- | --- | --- | --- | --- |");
  bool met = true;
  for (const Job& job :
       {Job{"nothing folds", 0, 80}, Job{"some sums fold", 75, 80}, Job{"every sum folds", 100, 100}}) {
    met &= compare<classes::Trees>("`unique_ptr`, classes", job);
    met &= compare<variants::Trees>("`unique_ptr`, variants", job);
    met &= compare<arena::Trees>("arena", job);
  }
  if (!met) std::fprintf(stderr, "in place, the library takes over %.1f times as long as a visitor\n", target_ratio);
  return met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
