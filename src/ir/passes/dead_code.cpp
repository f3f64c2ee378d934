// Dead code elimination, so that other passes can leave unused instructions behind.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// Whether an instruction may be removed if its result is unused. One that may have an effect or not terminate may
/// not, nor one that takes over a reference from a call.
bool may_be_dropped(const Instruction& instruction) {
  const Op op = instruction.op;
  return !instruction.runs_code() && op != Op::ground && op != Op::unbound && op != Op::primitive &&
         op != Op::returned && !instruction.may_get_stuck();
}

/// Removes from a `go_to` the arguments for the parameters of its target that are not `kept`.
void drop_arguments(Exit& exit, const std::vector<bool>& kept, IdVector<Var, std::uint32_t>& uses) {
  Operands arguments;
  for (std::size_t i = 0; i < exit.arguments.size(); ++i) {
    if (kept[i]) arguments.push_back(exit.arguments[i]);
    if (!kept[i] && exit.arguments[i].is_var()) --uses[exit.arguments[i].var()];
  }
  exit.arguments = std::move(arguments);
}

/// Merges two nested `successor` instructions, s(s(x)), into the outer one. The inner one is left unused.
void merge_successors(Block& block, IdVector<Var, std::uint32_t>& uses) {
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

void remove_dead_code(Function& function) {
  IdVector<Var, std::uint32_t> uses = use_counts(function);
  const auto is_unused = [&](const Instruction& instruction) {
    return instruction.result && uses[*instruction.result] == 0 && may_be_dropped(instruction);
  };
  IdVector<BlockId, std::vector<bool>> kept_parameters(function.blocks.size());
  for (const BlockId id : function.blocks.ids().reversed()) {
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
