// Laziness: a call that is sure to end is made only on the paths that use its result.
//
// Rewriting is innermost, so or(f(X), g(X)) evaluates both calls, and `if(C, A, B)` both branches. Once `or` is
// inlined, only one path needs g(X). Skipping it on the other changes no result, provided that it would have ended.
#include <algorithm>

#include "ir/descent.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

void delay_calls_in(Function& function, const IdVector<FunctionId, bool>& terminates) {
  const Flow flow(function);
  // For each variable, the last block that lies on every path to each of its uses.
  IdVector<Var, std::optional<BlockId>> needed_in(function.var_count);
  const auto note_uses = [&](const Operands& operands, BlockId user) {
    for_each_var(operands, [&](Var var) {
      BlockId common = needed_in[var].value_or(user);
      while (!flow.dominates(common, user)) common = flow.dominator(common);
      needed_in[var] = common;
    });
  };
  const auto may_wait = [&](const Instruction& each) {
    return each.op == Op::call ? terminates[each.callee()]
                               : each.op == Op::build || each.op == Op::pack || each.op == Op::successor;
  };
  for (const BlockId id : function.blocks.ids().reversed()) {
    note_uses(function.blocks[id].exit.arguments, id);
    std::vector<Instruction> staying;  // In reverse order.
    std::vector<Instruction>& instructions = function.blocks[id].instructions;
    for (auto each = instructions.rbegin(); each != instructions.rend(); ++each) {
      const std::optional<BlockId> home = may_wait(*each) ? needed_in[*each->result] : id;
      if (!home) continue;
      note_uses(each->arguments, *home);
      if (home == id) {
        staying.push_back(std::move(*each));
        continue;
      }
      // The call goes after the parameters and the loads of fields, and before all that may use it.
      std::vector<Instruction>& later = function.blocks[*home].instructions;
      const auto stays_ahead = [&](const Instruction& other) {
        return other.op == Op::parameter ||
               (other.is_projection() && other.arguments[0] != Operand::of_var(*each->result));
      };
      later.insert(std::ranges::find_if_not(later, stays_ahead), std::move(*each));
    }
    instructions.assign(std::make_move_iterator(staying.rbegin()), std::make_move_iterator(staying.rend()));
  }
}

}  // namespace

void delay_calls(Module& module) {
  const IdVector<FunctionId, bool> terminates = terminating_functions(module);
  add_short_circuits(module, terminates);
  for (Function& function : module.functions) delay_calls_in(function, terminates);
}

}  // namespace pleach::internal::ir
