// Strategies against hand-written visitors, on balanced trees of a million nodes.
//
// The visitors are as good as we can write them: they copy no handle for an unchanged subterm, and allocate no node
// that folding would throw away. Runs alternate, and each figure is the median of their CPU times.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <pleach/strategy.hpp>
#include <random>

namespace {

std::size_t allocations = 0;

struct Exp;
using E = std::shared_ptr<const Exp>;
struct Num {
  unsigned n;
};
struct Var {
  std::string name;
};
struct Add {
  E l, r;
};
struct Call {
  std::string f;
  std::vector<E> args;
};
struct Let {
  std::string x;
  E init, body;
};
struct Exp : std::variant<Num, Var, Add, Call, Let> {
  using variant::variant;
};

template <class Node>
E node(Node value) {
  return std::make_shared<const Exp>(std::move(value));
}

/// Constant folding by hand, bottom-up or top-down. Returns null if the term is unchanged.
template <bool BottomUp>
struct Folder {
  static E run(const E& e) { return std::visit(Folder{}, static_cast<const Exp::variant&>(*e)); }
  static E either(E fresh, const E& old) {
    if (fresh) return fresh;
    return old;
  }
  static E sum(const E& l, const E& r) {
    const auto* a = std::get_if<Num>(l.get());
    const auto* b = std::get_if<Num>(r.get());
    return a != nullptr && b != nullptr ? node(Num{a->n + b->n}) : nullptr;
  }

  E operator()(const Num& /*leaf*/) const { return nullptr; }
  E operator()(const Var& /*leaf*/) const { return nullptr; }
  E operator()(const Add& add) const {
    if (E folded = BottomUp ? nullptr : sum(add.l, add.r)) return folded;
    E l = run(add.l);
    E r = run(add.r);
    if (E folded = BottomUp ? sum(l ? l : add.l, r ? r : add.r) : nullptr) return folded;
    if (!l && !r) return nullptr;
    return node(Add{either(std::move(l), add.l), either(std::move(r), add.r)});
  }
  E operator()(const Let& let) const {
    E init = run(let.init);
    E body = run(let.body);
    if (!init && !body) return nullptr;
    return node(Let{let.x, either(std::move(init), let.init), either(std::move(body), let.body)});
  }
  E operator()(const Call& call) const {
    std::vector<E> args;
    for (std::size_t i = 0; i < call.args.size(); ++i) {
      if (E arg = run(call.args[i])) {
        if (args.empty()) args = call.args;
        args[i] = std::move(arg);
      }
    }
    return args.empty() ? nullptr : node(Call{call.f, std::move(args)});
  }
};

template <bool BottomUp>
E by_hand(const E& e) {
  return Folder<BottomUp>::either(Folder<BottomUp>::run(e), e);
}

constexpr auto fold = pleach::rule([](const Add& add) -> std::optional<Num> {
  const auto* a = pleach::as<Num>(add.l);
  const auto* b = pleach::as<Num>(add.r);
  if (a != nullptr && b != nullptr) return Num{a->n + b->n};
  return std::nullopt;
});

E everywhere(const E& e) { return pleach::rewrite(pleach::everywhere(fold), e); }
E everywherebu(const E& e) { return pleach::rewrite(pleach::everywherebu(fold), e); }
E innermost(const E& e) { return pleach::rewrite(pleach::innermost(fold), e); }

/// Builds a tree of 2^20 - 1 nodes. `numbers` percent of its leaves are numbers, and `sums` percent of the rest sums.
E balanced(std::mt19937& random, unsigned numbers, unsigned sums, int depth = 19) {
  if (depth == 0) return random() % 100 < numbers ? node(Num{1}) : node(Var{"x"});
  E l = balanced(random, numbers, sums, depth - 1);
  E r = balanced(random, numbers, sums, depth - 1);
  if (random() % 100 < sums) return node(Add{std::move(l), std::move(r)});
  return random() % 2 == 0 ? node(Let{"x", std::move(l), std::move(r)}) : node(Call{"f", {std::move(l), std::move(r)}});
}

using Pass = E (*)(const E&);

struct Timing {
  std::vector<double> milliseconds;
  std::size_t allocated = 0;

  void run(Pass pass, const E& tree) {
    allocations = 0;
    const std::clock_t start = std::clock();
    const E result = pass(tree);
    milliseconds.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    allocated = allocations;
  }
  double median() {
    std::ranges::sort(milliseconds);
    return milliseconds[milliseconds.size() / 2];
  }
};

void compare(const char* job, const E& tree, Pass visitor, const char* name, Pass strategy) {
  if (!pleach::equal_terms(visitor(tree), strategy(tree))) {
    std::fprintf(stderr, "%s: %s and the visitor disagree\n", job, name);
    std::exit(1);
  }
  Timing hand;
  Timing library;
  for (int round = 0; round < 21; ++round) {
    hand.run(visitor, tree);
    library.run(strategy, tree);
  }
  std::printf("| %s | `%s` | %.1f ms | %.1f ms | %.2f | %zu | %zu |\n", job, name, hand.median(), library.median(),
              library.median() / hand.median(), hand.allocated, library.allocated);
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* block = std::malloc(size)) return block;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

int main() try {
  std::mt19937 random(1);
  // Build all the trees first, so that none is allocated in a heap that a pass has fragmented.
  const E names = balanced(random, 0, 100);
  const E mixed_names = balanced(random, 0, 80);
  const E mixed = balanced(random, 75, 80);
  const E numbers = balanced(random, 100, 100);

  std::puts("| job | strategy | visitor | library | ratio | visitor's allocations | library's |");
  std::puts("| --- | --- | --- | --- | --- | --- | --- |");
  compare("nothing changes, sums only", names, by_hand<false>, "everywhere", everywhere);
  compare("nothing changes, sums only", names, by_hand<true>, "everywherebu", everywherebu);
  compare("nothing changes, mixed nodes", mixed_names, by_hand<false>, "everywhere", everywhere);
  compare("nothing changes, mixed nodes", mixed_names, by_hand<true>, "everywherebu", everywherebu);
  compare("some sums fold, mixed nodes", mixed, by_hand<true>, "everywherebu", everywherebu);
  compare("some sums fold, mixed nodes", mixed, by_hand<true>, "innermost", innermost);
  compare("every sum folds", numbers, by_hand<true>, "everywherebu", everywherebu);
  compare("every sum folds", numbers, by_hand<true>, "innermost", innermost);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
