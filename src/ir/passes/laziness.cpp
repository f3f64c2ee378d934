// Laziness: a call that is sure to have a result is made only on the paths that use it.
//
// Rewriting is innermost, so or(f(X), g(X)) evaluates both calls, and `if(C, A, B)` both branches. Once `or` is
// inlined, only one path needs g(X). Skipping it on the other changes nothing, provided that it would neither run for
// ever nor give up. The terms that are built for its arguments move with it.
#include <algorithm>

#include "ir/descent.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

class Delayer {
 public:
  Delayer(Module& module, FunctionId id, const IdVector<FunctionId, bool>& is_total, const CallComponents& recursion)
      : function_(module.functions[id]),
        id_(id),
        is_total_(is_total),
        recursion_(recursion),
        flow_(function_),
        needed_in_(function_.var_count),
        recurs_(function_.blocks.size()) {}

  void run() {
    for (const BlockId id : function_.blocks.ids().reversed()) {
      note_uses(function_.blocks[id].exit.arguments, id);
      std::vector<Instruction> staying;  // In reverse order.
      std::vector<Instruction>& instructions = function_.blocks[id].instructions;
      for (auto each = instructions.rbegin(); each != instructions.rend(); ++each) {
        if (may_wait(*each) && !needed_in_[*each->result]) continue;
        const BlockId home = may_wait(*each) ? furthest_towards(*needed_in_[*each->result], id) : id;
        note_uses(each->arguments, home);
        if (each->op == Op::call && recursion_.together(id_, each->callee())) recurs_[home] = true;
        home == id ? staying.push_back(std::move(*each)) : put_first(std::move(*each), home);
      }
      instructions.assign(std::make_move_iterator(staying.rbegin()), std::make_move_iterator(staying.rend()));
    }
  }

 private:
  [[nodiscard]] bool may_wait(const Instruction& each) const {
    return each.op == Op::call ? is_total_[each.callee()]
                               : each.op == Op::build || each.op == Op::pack || each.op == Op::successor;
  }

  void note_uses(const Operands& operands, BlockId user) {
    for_each_var(operands, [&](Var var) {
      BlockId common = needed_in_[var].value_or(user);
      while (!flow_.dominates(common, user)) common = flow_.dominator(common);
      needed_in_[var] = common;
    });
  }

  /// Returns the last block on the way from `from` to `goal` that an instruction can move to without passing a
  /// recursive call. Each level of the recursion would otherwise keep the instruction's operands alive.
  [[nodiscard]] BlockId furthest_towards(BlockId goal, BlockId from) const {
    BlockId furthest = goal;
    for (BlockId at = goal; at != from; at = flow_.dominator(at)) {
      const BlockId above = flow_.dominator(at);
      // The paths into a join run through blocks that come between it and its dominator.
      const auto first = recurs_.begin() + index_of(above);
      const auto end = flow_.is_join(at) ? recurs_.begin() + index_of(at) : first + 1;
      if (std::find(first, end, true) != end) furthest = above;
    }
    return furthest;
  }

  /// Puts the instruction before all that may use it in block `id`, but after the parameters and the loads of fields.
  void put_first(Instruction instruction, BlockId id) {
    std::vector<Instruction>& later = function_.blocks[id].instructions;
    const auto stays_ahead = [&](const Instruction& other) {
      return other.op == Op::parameter ||
             (other.is_projection() && other.arguments[0] != Operand::of_var(*instruction.result));
    };
    const auto place = std::ranges::find_if_not(later, stays_ahead);
    later.insert(place, std::move(instruction));
  }

  Function& function_;
  FunctionId id_;
  const IdVector<FunctionId, bool>& is_total_;
  const CallComponents& recursion_;
  const Flow flow_;
  IdVector<Var, std::optional<BlockId>> needed_in_;  // The last block that lies on every path to each of its uses.
  IdVector<BlockId, bool> recurs_;  // Whether the block has a recursive call, among the instructions seen so far.
};

}  // namespace

void delay_calls(Module& module) {
  IdVector<FunctionId, bool> is_total = terminating_functions(module);
  const IdVector<FunctionId, bool> is_partial = partial_functions(module);
  for (const FunctionId id : is_total.ids()) is_total[id] = is_total[id] && !is_partial[id];
  add_short_circuits(module, is_total);
  const CallComponents recursion(call_graph(module));
  for (const FunctionId id : module.functions.ids()) Delayer(module, id, is_total, recursion).run();
}

}  // namespace pleach::internal::ir
