// Sharing, for strategies: a call that has no effects is made once, as it is in a rewrite system.
//
// The builds and projections that produce its arguments are shared too, or two calls would never have the same ones.
// Nothing is inferred from tests: a term that matches a pattern may have a decoration, which the rebuilt pattern lacks.
#include <algorithm>
#include <map>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {

void share_pure_calls(const Module& module, Function& function) {
  const auto is_pure_call = [&](const Instruction& each) {
    return each.op == Op::call && module.functions[each.callee()].is_pure;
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
  using Key = std::tuple<Op, EntityId, std::uint32_t, std::vector<Word>>;
  std::map<Key, std::vector<Value>> values;
  IdVector<Var, std::optional<Operand>> leader(function.var_count);
  const auto rename = [&](Operands& operands) {
    for (Operand& operand : operands) operand = operand.is_var() ? leader[operand.var()].value_or(operand) : operand;
  };
  for (const BlockId id : function.blocks.ids()) {
    std::vector<Instruction> needed;
    for (Instruction& each : function.blocks[id].instructions) {
      rename(each.arguments);
      if (is_pure_call(each) || each.op == Op::build || each.op == Op::field || each.op == Op::ground) {
        std::vector<Word> arguments;
        std::ranges::transform(each.arguments, std::back_inserter(arguments), &Operand::word);
        std::vector<Value>& alike = values[{each.op, each.id, each.amount, std::move(arguments)}];
        const auto earlier = std::ranges::find_if(alike, [&](Value value) { return flow.dominates(value.block, id); });
        if (earlier != alike.end()) {
          leader[*each.result] = Operand::of_var(earlier->var);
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
