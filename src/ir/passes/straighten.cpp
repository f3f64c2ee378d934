// Lowering gives each choice a join, and each failure an edge. Once some of those have gone, fewer blocks will do.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// What a `go_to` returns, if its target does nothing else.
std::optional<Operand> returned_by(const Exit& exit, const Block& target) {
  const std::vector<Instruction>& parameters = target.instructions;
  if (target.exit.kind != Exit::Kind::result || parameters.size() != exit.arguments.size()) return std::nullopt;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (target.exit.arguments[0] == Operand::of_var(*parameters[i].result)) return exit.arguments[i];
  }
  return std::nullopt;
}

}  // namespace

void straighten(Function& function) {
  std::vector<Block>& blocks = function.blocks;
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
    if (block->exit.kind != Exit::Kind::go_to) continue;
    const Block& target = blocks[block->exit.targets[0]];
    if (const auto term = returned_by(block->exit, target)) {
      block->exit = {Exit::Kind::result, {*term}};
    } else if (target.exit.kind == Exit::Kind::give_up && target.instructions.empty()) {
      block->exit = target.exit;
    }
  }
  sort_blocks(function);

  const Flow flow(function);
  std::vector<std::optional<Operand>> replacement(function.var_count);
  const auto replace = [&](std::vector<Operand>& operands) {
    for (Operand& operand : operands) {
      if (operand.is_var() && replacement[operand.var()]) operand = *replacement[operand.var()];
    }
  };
  for (Block& block : blocks) {
    for (Instruction& instruction : block.instructions) replace(instruction.arguments);
    replace(block.exit.arguments);
    while (block.exit.kind == Exit::Kind::go_to && !flow.is_join(block.exit.targets[0])) {
      Block next = std::exchange(blocks[block.exit.targets[0]], {.instructions = {}, .exit = {Exit::Kind::fail}});
      auto argument = block.exit.arguments.begin();
      for (Instruction& instruction : next.instructions) {
        // What was a variable may be taken apart, and so must stay one.
        if (instruction.op == Op::parameter && !argument->is_var())
          instruction = {Op::literal, instruction.result, 0, 0, {*argument++}};
        if (instruction.op == Op::parameter) {
          replacement[*instruction.result] = *argument++;
          continue;
        }
        replace(instruction.arguments);
        block.instructions.push_back(std::move(instruction));
      }
      block.exit = std::move(next.exit);
      replace(block.exit.arguments);
      if (block.rule == no_rule) block.rule = next.rule;
      block.has_chosen_rule |= next.has_chosen_rule;
    }
  }
  sort_blocks(function);
}

}  // namespace pleach::internal::ir
