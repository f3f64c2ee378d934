// The part of a module that is compiled. The rest stays on the VM, which can take over a call at the start of any
// block.
#pragma once

#include "ir/ir.hpp"

namespace pleach::internal::ir {

/// A set of blocks of one module, which must outlive it.
class Selection {
 public:
  /// Starts with no blocks.
  explicit Selection(const Module& module) : module_(module), blocks_(module.functions.size()) {}

  [[nodiscard]] static Selection whole(const Module& module);

  void add(FunctionId function, BlockId block);
  void add(FunctionId function);

  [[nodiscard]] bool has(FunctionId function, BlockId block = entry_block) const {
    return !blocks_[function].empty() && blocks_[function][block];
  }

  /// The number of blocks plus the number of their instructions.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_whole() const;
  [[nodiscard]] const Module& module() const { return module_; }

 private:
  const Module& module_;
  IdVector<FunctionId, IdVector<BlockId, bool>> blocks_;
  std::size_t size_ = 0;
};

/// Returns the selected code as a module with the same ids of functions. Wherever it would go on to other code, it has
/// the exit `interpret`. A function that it neither has nor uses gets no blocks, and is in no loop.
[[nodiscard]] Module selected_code(const Selection& selection);

/// For each block, the variables that the VM needs in order to take over there, in the order of `interpret`'s operands.
[[nodiscard]] IdVector<BlockId, std::vector<Var>> resumed_variables(const Function& function);

}  // namespace pleach::internal::ir
