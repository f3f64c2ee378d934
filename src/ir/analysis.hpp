// Facts about the IR that several passes and both engines need. Each is a snapshot of what it was made from.
#pragma once

#include <vector>

#include "ir/ir.hpp"
#include "support/graph.hpp"

namespace pleach::internal::ir {

/// How control reaches each block of a function.
class Flow {
 public:
  explicit Flow(const Function& function);

  [[nodiscard]] bool is_join(BlockId block) const { return entries_[block].predecessors > 1; }

  /// The last block that every path to `block` passes. For a block that is no join, its predecessor.
  [[nodiscard]] BlockId dominator(BlockId block) const { return entries_[block].dominator; }

  [[nodiscard]] bool dominates(BlockId above, BlockId block) const {
    return entries_[block].first - entries_[above].first < entries_[above].dominated;
  }

  /// Which of its predecessor's targets `block` is.
  [[nodiscard]] std::size_t edge(BlockId block) const { return entries_[block].edge; }

  /// What entering `block` reveals about variables.
  [[nodiscard]] const std::vector<std::pair<Var, Shape>>& revealed(BlockId block) const {
    return entries_[block].revealed;
  }

  /// What every path to `block` has revealed about `var`.
  [[nodiscard]] std::optional<Shape> shape(BlockId block, Var var) const;

 private:
  struct Entry {
    std::uint32_t predecessors = 0;
    BlockId dominator = 0;
    std::size_t edge = 0;
    std::vector<std::pair<Var, Shape>> revealed;
    std::uint32_t first = 0;  // The blocks that it dominates are numbered from its own `first`.
    std::uint32_t dominated = 1;
  };

  struct Test {
    Var var;
    std::uint32_t first;
    BlockId block;
    Shape shape;
    std::optional<std::size_t> outer = {};  // The nearest test of the same variable that dominates this one.
  };

  /// Among the first `count` tests, the last one of `var` that dominates the block numbered `place`.
  [[nodiscard]] std::optional<std::size_t> test_over(Var var, std::uint32_t place, std::size_t count) const;

  std::vector<Entry> entries_;
  std::vector<Test> tests_;  // By variable, then by `first`.
};

/// For each block, the variables defined before it that it or a later block reads. Sorted.
/// Empty if they come to more than `limit` in all.
[[nodiscard]] std::vector<std::vector<Var>> live_on_entry(const Function& function,
                                                          std::size_t limit = ~std::size_t{0});

[[nodiscard]] std::vector<std::uint32_t> use_counts(const Function& function);

/// For each variable, the instruction that defines it, or null.
[[nodiscard]] std::vector<const Instruction*> definitions(const Function& function);

/// For each variable, the one that it is a part of, through any number of projections; or itself.
[[nodiscard]] std::vector<Var> roots(const Function& function);

/// For each variable, whether it is sure to be an immediate.
[[nodiscard]] std::vector<bool> immediates(const Module& module, const Function& function);

/// In blocks and instructions.
[[nodiscard]] std::size_t size_of(const Function& function);

/// Which target of a select this immediate takes.
[[nodiscard]] std::size_t edge_for(const Exit& select, Word word);

/// Whether a root stays valid for the whole call without a reference of the function's own.
[[nodiscard]] bool outlives_call(const Function& function, Var root, const Instruction* definition);

/// Calls, jumps and traversals, but not closures.
[[nodiscard]] Graph call_graph(const Module& module);

/// Those, and closures.
[[nodiscard]] Graph use_graph(const Module& module);

/// The results of a block's `parameter` instructions.
[[nodiscard]] std::vector<Var> parameters_of(const Block& block);

/// The words among a select's tested shapes that differ only in `ordinal(word, first, shift)`, for one jump table.
struct WordGroup {
  Word first;
  unsigned shift;
  std::vector<std::size_t> cases;  // Indices into the shapes.
};

[[nodiscard]] std::vector<WordGroup> word_groups(const Exit& select);

}  // namespace pleach::internal::ir
