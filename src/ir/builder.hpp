// Writes blocks and instructions into a function, so that no pass has to work out the number of a block or a variable.
//
// New blocks go at the end of the function. A pass that adds some finishes with sort_blocks(), which restores their
// order and drops those that nothing reaches.
#pragma once

#include "ir/ir.hpp"

namespace pleach::internal::ir {

class Builder {
 public:
  /// Starts at the end of the entry block, which is added if the function has no blocks yet.
  explicit Builder(Function& function);

  /// The function's parameters, in order.
  [[nodiscard]] Operands parameters() const;

  /// Adds an empty block, which ends in `fail` until it is given another exit. The current block stays the same.
  BlockId add_block(RuleId rule = no_rule);

  void move_to(BlockId block) { current_ = block; }
  [[nodiscard]] BlockId current() const { return current_; }

  /// The current block. Adding a block invalidates the reference.
  [[nodiscard]] Block& block() { return function_.blocks[current_]; }

  /// Appends an instruction and returns its result, which is a new variable unless the instruction names one.
  Operand define(Instruction instruction);

  /// Appends an instruction that has no result.
  void put(Instruction instruction) { block().instructions.push_back(std::move(instruction)); }

  /// Inserts a `parameter` instruction for each of `vars` at the start of the current block.
  void prepend_parameters(std::span<const Var> vars);

  /// Moves the current block's exit, and its instructions from `index` on, into a new block. Returns that block.
  BlockId split_at(std::size_t index);

  // The functions from here on set the exit of the current block.

  void end(Exit exit) { block().exit = std::move(exit); }
  void return_value(Operand term) { end({Exit::Kind::result, {term}}); }
  void go_to(BlockId target, Operands arguments = {}) { end({Exit::Kind::go_to, std::move(arguments), {target}}); }

  /// Ends the block with `test`, and returns its targets, which are `count` new blocks.
  std::vector<BlockId> branch(Exit test, std::size_t count = 2);

  /// Copies the blocks of `callee` into this function, and ends the current block by going to them with `arguments`. If
  /// `continuation` is given, the copy passes its result to that block's one parameter instead of returning it.
  void inline_body(const Function& callee, Operands arguments, std::optional<BlockId> continuation = {});

 private:
  Function& function_;
  BlockId current_ = entry_block;
};

/// Replaces each variable that the block defines or uses by `renamed(variable)`.
template <typename Rename>
void rename_variables(Block& block, const Rename& renamed) {
  const auto rename_all = [&](Operands& operands) {
    for (Operand& operand : operands) {
      if (operand.is_var()) operand = Operand::of_var(renamed(operand.var()));
    }
  };
  for (Instruction& instruction : block.instructions) {
    rename_all(instruction.arguments);
    if (instruction.cell) instruction.cell = renamed(*instruction.cell);
    if (instruction.result) instruction.result = renamed(*instruction.result);
  }
  rename_all(block.exit.arguments);
  if (block.exit.kind == Exit::Kind::leap) block.exit.steps = renamed(block.exit.steps);
}

}  // namespace pleach::internal::ir
