// Sharing, for strategies: a call that has no effects is made once, as it is in a rewrite system.
//
// So are the builds and projections that lead up to it, or its arguments would never be the same. Nothing is learnt
// from tests: a term that matches a pattern may have a decoration, and so differs from the one that the pattern spells.
#include <algorithm>
#include <map>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {

void share_pure_calls(const Module& module, Function& function) {
  const auto is_pure_call = [&](const Instruction& each) {
    return each.op == Op::call && module.functions[each.id].is_pure;
  };
  if (std::ranges::none_of(function.blocks,
                           [&](const Block& block) { return std::ranges::any_of(block.instructions, is_pure_call); })) {
    return;
  }

  struct Value {
    BlockId block;
    Var var;
  };
  const Flow flow(function);
  std::map<std::vector<Word>, std::vector<Value>> values;
  std::vector<std::optional<Operand>> twin(function.var_count);
  const auto rename = [&](std::vector<Operand>& operands) {
    for (Operand& operand : operands) operand = operand.is_var() ? twin[operand.var()].value_or(operand) : operand;
  };
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    std::vector<Instruction> needed;
    for (Instruction& each : function.blocks[id].instructions) {
      rename(each.arguments);
      if (is_pure_call(each) || each.op == Op::build || each.op == Op::field || each.op == Op::ground) {
        std::vector<Word> key{static_cast<Word>(each.op), each.id, each.amount};
        std::ranges::transform(each.arguments, std::back_inserter(key), &Operand::word);
        std::vector<Value>& alike = values[key];
        const auto earlier = std::ranges::find_if(alike, [&](Value value) { return flow.dominates(value.block, id); });
        if (earlier != alike.end()) {
          twin[*each.result] = Operand::of_var(earlier->var);
          continue;
        }
        alike.push_back({id, *each.result});
      }
      needed.push_back(std::move(each));
    }
    function.blocks[id].instructions = std::move(needed);
    rename(function.blocks[id].exit.arguments);
  }
}

}  // namespace pleach::internal::ir
