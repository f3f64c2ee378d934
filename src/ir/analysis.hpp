// Facts about the IR that several passes and both engines need. A result is stale once the function has changed.
#pragma once

#include <vector>

#include "ir/ir.hpp"

namespace pleach::internal::ir {

/// The dominator tree of a function, and for each block the shapes that earlier tests have shown variables to have.
class Flow {
 public:
  explicit Flow(const Function& function);

  [[nodiscard]] bool is_join(BlockId block) const { return entries_[block].predecessors > 1; }

  /// Returns the immediate dominator: the last block on every path to `block`. If it has one predecessor, that is it.
  [[nodiscard]] BlockId dominator(BlockId block) const { return entries_[block].dominator; }

  [[nodiscard]] bool dominates(BlockId above, BlockId block) const {
    return entries_[block].first - entries_[above].first < entries_[above].dominated;
  }

  /// The index of `block` among the targets of its predecessor.
  [[nodiscard]] std::size_t edge(BlockId block) const { return entries_[block].edge; }

  /// The shapes that variables must have for control to take the edge into `block`.
  [[nodiscard]] const std::vector<std::pair<Var, Shape>>& revealed(BlockId block) const {
    return entries_[block].revealed;
  }

  /// The shape of `var` according to the nearest test that dominates `block`.
  [[nodiscard]] std::optional<Shape> shape(BlockId block, Var var) const;

  /// Whether any test that dominates `block` has found `var` to have this shape.
  [[nodiscard]] bool has_tested(BlockId block, Var var, Shape shape) const;

 private:
  struct Entry {
    std::uint32_t predecessors = 0;
    BlockId dominator = entry_block;
    std::size_t edge = 0;
    std::vector<std::pair<Var, Shape>> revealed;
    std::uint32_t first = 0;      // The block's number in a preorder walk of the dominator tree.
    std::uint32_t dominated = 1;  // The size of the block's subtree in the dominator tree.
  };

  struct Test {
    Var var;
    std::uint32_t first;
    BlockId block;
    Shape shape;
    std::optional<std::size_t> outer = {};  // Index in `tests_` of the nearest dominating test of `var`.
  };

  /// Returns the index of the last test of `var`, among the first `count` in `tests_`, that dominates the block whose
  /// preorder number is `place`.
  [[nodiscard]] std::optional<std::size_t> test_over(Var var, std::uint32_t place, std::size_t count) const;
  [[nodiscard]] std::optional<std::size_t> nearest_test(BlockId block, Var var) const;

  IdVector<BlockId, Entry> entries_;
  std::vector<Test> tests_;  // Sorted by variable, then by `first`.
};

template <typename Visit>
void for_each_instruction(const Function& function, const Visit& visit) {
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) visit(instruction);
  }
}

/// For each block, the sorted list of variables that are live on entry to it. Returns no lists at all if their total
/// length would exceed `limit`.
[[nodiscard]] IdVector<BlockId, std::vector<Var>> live_on_entry(const Function& function,
                                                                std::size_t limit = ~std::size_t{0});

[[nodiscard]] IdVector<Var, std::uint32_t> use_counts(const Function& function);

/// For each variable, the instruction that defines it. Null for the function's parameters and for Exit::steps.
[[nodiscard]] IdVector<Var, const Instruction*> definitions(const Function& function);

/// For each variable, its *root*: the outermost term that it was projected from, or the variable itself.
[[nodiscard]] IdVector<Var, Var> roots(const Function& function);

/// In code that relies on sorts, the sort of a term that the instruction builds, loads or gets from a call. It is
/// no_sort for other instructions.
[[nodiscard]] SortId sort_of_result(const Module& module, const Function& function, const Instruction& instruction);

/// For each variable, whether it is an immediate on every path.
[[nodiscard]] IdVector<Var, bool> immediates(const Module& module, const Function& function);

/// The number of blocks plus the number of instructions.
[[nodiscard]] std::size_t size_of(const Function& function);
[[nodiscard]] std::size_t size_of(const Module& module);

/// Returns the index of the target that `select` takes if its subject is the immediate `word`.
[[nodiscard]] std::size_t edge_for(const Exit& select, Word word);

/// Like edge_for(), for any packed term that has arguments and the same constructor as `word`.
[[nodiscard]] std::size_t edge_for_packed(const Exit& select, Word word);

/// Whether the variable `root` (see roots()) stays valid for the whole call although the function holds no reference to
/// it, as a borrowed parameter does. `definition` is the instruction that defines it, or null.
[[nodiscard]] bool outlives_call(const Function& function, Var root, const Instruction* definition);

/// For each function, the functions that it has an edge to.
using CallGraph = IdVector<FunctionId, std::vector<FunctionId>>;

/// Returns a graph with an edge for each call, jump and traversal, from the function that has it to its callee.
[[nodiscard]] CallGraph call_graph(const Module& module);

/// The call graph, with a further edge for each closure that a function makes.
[[nodiscard]] CallGraph use_graph(const Module& module);

/// Marks every function that a marked one reaches in `graph`.
void mark_reachable(IdVector<FunctionId, bool>& marks, const CallGraph& graph);

/// The strongly connected components of a call graph: its groups of mutually recursive functions.
class CallComponents {
 public:
  explicit CallComponents(const CallGraph& graph);

  std::vector<std::vector<FunctionId>> members;  // Callees come before their callers.

  [[nodiscard]] bool together(FunctionId a, FunctionId b) const { return of_[a] == of_[b]; }

 private:
  IdVector<FunctionId, std::size_t> of_;
};

/// The most calls and jumps that function `id` makes on one path to functions of its own component.
[[nodiscard]] std::size_t most_recursive_calls(const Module& module, FunctionId id, const CallComponents& recursion);

/// Whether field `index` of the tuple that `block` returns is that of its last call, and so is in place already.
[[nodiscard]] bool is_passed_on(const Block& block, std::size_t index);

/// Returns a block's parameters, which are the results of its `parameter` instructions.
[[nodiscard]] std::vector<Var> parameters_of(const Block& block);

/// A group of a select's cases whose immediates can share one jump table, indexed by `ordinal(word, first, shift)`.
struct WordGroup {
  Word first;
  unsigned shift;
  std::vector<std::size_t> cases;  // Indices into Exit::shapes.
};

[[nodiscard]] std::vector<WordGroup> word_groups(const Exit& select);

}  // namespace pleach::internal::ir
