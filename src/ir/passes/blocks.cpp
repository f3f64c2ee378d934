// Clean-ups of a function's graph of blocks. Lowering gives each choice a join and each failure an edge; once a pass
// has removed some of those, blocks can be dropped or merged.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// If `target` only returns one of its parameters, returns the argument that the `go_to` `exit` passes for it.
std::optional<Operand> returned_by(const Exit& exit, const Block& target) {
  const std::vector<Instruction>& parameters = target.instructions;
  if (parameters.size() != exit.arguments.size()) return std::nullopt;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (target.returns(*parameters[i].result)) return exit.arguments[i];
  }
  return std::nullopt;
}

}  // namespace

void sort_blocks(Function& function) {
  std::vector<BlockId> finished;
  finished.reserve(function.blocks.size());
  IdVector<BlockId, bool> seen(function.blocks.size());
  // The new order is the reverse postorder. Targets are visited from the last, so that they end up in their own order.
  std::vector<std::pair<BlockId, std::size_t>> path{{entry_block, function.blocks[entry_block].exit.targets.size()}};
  while (!path.empty()) {
    auto& [block, remaining] = path.back();
    if (remaining == 0) {
      finished.push_back(block);
      path.pop_back();
    } else if (const BlockId next = function.blocks[block].exit.targets[--remaining]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, function.blocks[next].exit.targets.size());
    }
  }

  if (finished.size() == function.blocks.size() && std::is_sorted(finished.rbegin(), finished.rend())) return;
  IdVector<BlockId, BlockId> new_id(function.blocks.size());
  IdVector<BlockId, Block> sorted;
  sorted.reserve(finished.size());
  for (auto block = finished.rbegin(); block != finished.rend(); ++block) {
    new_id[*block] = sorted.add(std::move(function.blocks[*block]));
  }
  for (Block& block : sorted) {
    for (BlockId& target : block.exit.targets) target = new_id[target];
  }
  function.blocks = std::move(sorted);
}

void merge_blocks(Function& function) {
  IdVector<BlockId, Block>& blocks = function.blocks;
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
  IdVector<Var, std::optional<Operand>> replacement(function.var_count);
  const auto replace = [&](Operands& operands) {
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
        // An immediate argument becomes a literal, since `field` and `select` need a variable as their operand.
        if (instruction.op == Op::parameter && !argument->is_var())
          instruction = {Op::literal, instruction.result, {}, 0, {*argument++}};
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
      block.is_committed |= next.is_committed;
    }
  }
  sort_blocks(function);
}

}  // namespace pleach::internal::ir
