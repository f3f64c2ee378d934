// Generated evaluators against hand-written recursion over the same nodes, and incremental runs against fresh ones.
// Each figure is a median of wall-clock times. The versions alternate, and destroying a result is not timed.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "gather.hpp"
#include "incremental.hpp"
#include "minimum.hpp"
#include "repmin.hpp"
#include "smallest.hpp"

namespace {

constexpr int leaf_count = 1 << 19;  // With the inner nodes, 1,048,575.
constexpr int few_leaves = 1 << 11;  // This tree fits in the cache, so memory latency cannot hide overhead.
constexpr int rounds = 15;
std::size_t allocations = 0;

class Timer {
 public:
  template <class F>
  auto operator()(F function) {
    const auto start = std::chrono::steady_clock::now();
    auto result = function();
    times_.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    return result;
  }

  double median_ms() {
    std::sort(times_.begin(), times_.end());
    return times_[times_.size() / 2];
  }

 private:
  std::vector<double> times_;
};

void require(bool holds) {
  if (holds) return;
  std::fputs("the results differ\n", stderr);
  std::exit(1);
}

/// What a C++ programmer would write for one grammar's nodes.
template <class Tree, class Node, class Leaf>
struct ByHand {
  static Tree balanced(int leaves, std::mt19937& random) {
    if (leaves == 1) return Leaf{static_cast<int>(1000 + random() % 1'000'000'000)};
    return Node{balanced(leaves / 2, random), balanced(leaves - leaves / 2, random)};
  }

  static Tree balanced(int leaves) {
    std::mt19937 random(1);
    return balanced(leaves, random);
  }

  /// Threads the minimum through the tree, which is faster than combining the results of two children.
  static int minimum(const Tree& tree, int so_far = INT_MAX) {
    if (const Leaf* leaf = std::get_if<Leaf>(tree.get())) return std::min(leaf->value, so_far);
    const Node& node = *std::get_if<Node>(tree.get());
    return minimum(node.right, minimum(node.left, so_far));
  }

  static Tree replaced(const Tree& tree, int value) {
    const Node* node = std::get_if<Node>(tree.get());
    if (node == nullptr) return Leaf{value};
    return Node{replaced(node->left, value), replaced(node->right, value)};
  }

  /// Adds 1 to the leaf that the bits of `path` select. The minimum changes only if that leaf held it.
  static Tree edited(const Tree& tree, std::size_t path) {
    const Node* node = std::get_if<Node>(tree.get());
    if (node == nullptr) return Leaf{std::get_if<Leaf>(tree.get())->value + 1};
    if (path % 2 == 0) return Node{edited(node->left, path / 2), node->right};
    return Node{node->left, edited(node->right, path / 2)};
  }
};

constexpr int rounds_for(int leaves) { return leaves == leaf_count ? rounds : 100 * rounds; }

void print_ratio(const char* name, int leaves, Timer& generated, Timer& by_hand) {
  std::printf("%-8s %7d nodes: generated %.4g ms, by hand %.4g ms: %.2f times\n", name, 2 * leaves - 1,
              generated.median_ms(), by_hand.median_ms(), generated.median_ms() / by_hand.median_ms());
}

template <int Leaves>
void time_minimum() {
  using Hand = ByHand<minimum::Tree, minimum::Tree_Node, minimum::Tree_Leaf>;
  const minimum::Tree tree = Hand::balanced(Leaves);
  const minimum::Root root = minimum::Root_Root{tree};
  Timer generated;
  Timer by_hand;
  std::size_t made = 0;
  const auto counted = [&] {
    const std::size_t before = allocations;
    const int result = evaluate(root, minimum::Inh_Root{}).min;
    made += allocations - before;
    return result;
  };
  for (int round = 0; round < rounds_for(Leaves); ++round)
    require(generated(counted) == by_hand([&] { return Hand::minimum(tree); }));
  print_ratio("minimum", Leaves, generated, by_hand);
  std::printf("         %zu allocations\n", made);
}

template <int Leaves>
void time_repmin() {
  using Hand = ByHand<repmin::Tree, repmin::Tree_Node, repmin::Tree_Leaf>;
  const repmin::Tree tree = Hand::balanced(Leaves);
  const repmin::Root root = repmin::Root_Root{tree};
  Timer generated;
  Timer by_hand;
  for (int round = 0; round < rounds_for(Leaves); ++round) {
    const auto expected =
        by_hand([&] { return repmin::Root(repmin::Root_Root{Hand::replaced(tree, Hand::minimum(tree))}); });
    const auto result = generated([&] { return repmin::evaluate(root).result; });
    require(pleach::equal_terms(result, expected));
  }
  print_ratio("repmin", Leaves, generated, by_hand);
}

void time_gather() {
  for (const int leaves : {leaf_count / 4, leaf_count, leaf_count * 4}) {
    const gather::Root root =
        gather::Root_Root{ByHand<gather::Tree, gather::Tree_Node, gather::Tree_Leaf>::balanced(leaves)};
    Timer timer;
    for (int round = 0; round < rounds; ++round) {
      require(std::ssize(timer([&] { return gather::evaluate(root); }).leaves.values) == leaves);
    }
    std::printf("gather   %7d nodes: %.2f ms, %.1f ns a node, %ld copies\n", 2 * leaves - 1, timer.median_ms(),
                timer.median_ms() * 1e6 / (2 * leaves - 1), gather::Leaves::copies);
  }
}

template <class Hand, class Root, class Evaluate>
void time_edits(const char* name, Evaluate evaluate) {
  auto tree = Hand::balanced(leaf_count);
  Timer fresh;
  for (int round = 0; round < rounds; ++round) fresh([&] { return evaluate(Root{tree}); });
  pleach::ag::Cache cache;
  Timer first;
  auto result = first([&] { return evaluate(Root{tree}, cache); });
  Timer again;
  std::mt19937 random(2);
  for (int edit = 0; edit < 2001; ++edit) {
    tree = Hand::edited(tree, random());
    result = again([&] { return evaluate(Root{tree}, cache); });
  }
  require(pleach::equal_terms(result, evaluate(Root{tree})));
  std::printf("%-8s after an edit %.2f us (%zu visits)\n", name, again.median_ms() * 1e3, cache.visits_run());
  std::printf("         fresh without a cache %.2f ms: %.0f times; filling the cache %.0f ms: %.0f times\n",
              fresh.median_ms(), fresh.median_ms() / again.median_ms(), first.median_ms(),
              first.median_ms() / again.median_ms());
}

void time_edited_minimum() {
  using namespace smallest;
  time_edits<ByHand<Tree, Tree_Node, Tree_Leaf>, Root_Root>(
      "minimum", [](const Root& root, auto&... cache) { return evaluate(root, {}, cache...).min; });
}

void time_edited_repmin() {
  using namespace incremental;
  time_edits<ByHand<Tree, Tree_Node, Tree_Leaf>, Root_Root>(
      "repmin", [](const Root& root, auto&... cache) { return evaluate(root, {}, cache...).result; });
}

}  // namespace

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

// Each part has a process of its own, so that none runs in a heap that another has fragmented.
int main() {  // NOLINT(bugprone-exception-escape)
  for (const auto part : std::initializer_list<void (*)()>{time_minimum<leaf_count>, time_minimum<few_leaves>,
                                                           time_repmin<leaf_count>, time_repmin<few_leaves>,
                                                           time_gather, time_edited_minimum, time_edited_repmin}) {
    if (fork() == 0) {
      part();
      return 0;
    }
    int status = 0;
    if (wait(&status) < 0 || status != 0) return 1;
  }
}
