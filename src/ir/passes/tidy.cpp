// Clears up after passes that find it simpler to leave things behind.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// What may never end, or may have an effect, stays even when nothing reads it.
bool may_be_dropped(const Instruction& instruction) {
  const Op op = instruction.op;
  return !instruction.runs_code() && op != Op::ground && op != Op::unbound && op != Op::primitive;
}

/// Takes the arguments for unused parameters off a `go_to`. `kept` tells which of its target's are left.
void drop_arguments(Exit& exit, const std::vector<bool>& kept, std::vector<std::uint32_t>& uses) {
  std::vector<Operand> arguments;
  for (std::size_t i = 0; i < exit.arguments.size(); ++i) {
    if (kept[i]) arguments.push_back(exit.arguments[i]);
    if (!kept[i] && exit.arguments[i].is_var()) --uses[exit.arguments[i].var()];
  }
  exit.arguments = std::move(arguments);
}

void merge_successors(Block& block, std::vector<std::uint32_t>& uses) {
  for (std::size_t i = 1; i < block.instructions.size(); ++i) {
    const Instruction& inner = block.instructions[i - 1];
    Instruction& outer = block.instructions[i];
    if (inner.op != Op::successor || outer.op != Op::successor || inner.id != outer.id) continue;
    if (outer.arguments[0] != Operand::of_var(*inner.result) || uses[*inner.result] != 1) continue;
    outer.arguments = inner.arguments;
    outer.amount += inner.amount;
    uses[*inner.result] = 0;
    for_each_var(outer.arguments, [&](Var var) { ++uses[var]; });
  }
}

}  // namespace

void sort_blocks(Function& function) {
  std::vector<BlockId> finished;
  finished.reserve(function.blocks.size());
  std::vector<bool> seen(function.blocks.size());
  // Targets are visited from the last, so that in reverse they stand in their own order.
  std::vector<std::pair<BlockId, std::size_t>> path{{0, function.blocks[0].exit.targets.size()}};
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
  std::vector<BlockId> new_id(function.blocks.size());
  std::vector<Block> sorted;
  sorted.reserve(finished.size());
  for (auto block = finished.rbegin(); block != finished.rend(); ++block) {
    new_id[*block] = static_cast<BlockId>(sorted.size());
    sorted.push_back(std::move(function.blocks[*block]));
  }
  for (Block& block : sorted) {
    for (BlockId& target : block.exit.targets) target = new_id[target];
  }
  function.blocks = std::move(sorted);
}

void tidy(Function& function) {
  std::vector<std::uint32_t> uses = use_counts(function);
  const auto is_unused = [&](const Instruction& instruction) {
    return instruction.result && uses[*instruction.result] == 0 && may_be_dropped(instruction);
  };
  std::vector<std::vector<bool>> kept_parameters(function.blocks.size());
  for (std::size_t id = function.blocks.size(); id-- > 0;) {
    Block& block = function.blocks[id];
    if (block.exit.kind == Exit::Kind::go_to) drop_arguments(block.exit, kept_parameters[block.exit.targets[0]], uses);
    merge_successors(block, uses);
    for (auto instruction = block.instructions.rbegin(); instruction != block.instructions.rend(); ++instruction) {
      if (is_unused(*instruction)) for_each_var(instruction->arguments, [&](Var var) { --uses[var]; });
    }
    for (const Var parameter : parameters_of(block)) kept_parameters[id].push_back(uses[parameter] > 0);
    std::erase_if(block.instructions, is_unused);
  }
}

}  // namespace pleach::internal::ir
