// Checks reference counting by abstract interpretation. The state is the number of references that the function holds
// through each variable. Slots and cells count too: each must be closed or built in exactly once.
//
// - An instruction can consume only a reference that is held.
// - A variable can be used only while it is alive: it is held, or is borrowed for the whole call, or is a part of
//   something alive. A closure is alive while its captures are.
// - What an instruction borrows must still be alive after it has consumed its other operands.
// - The paths into a join hold the same references, and none is left when the function returns, fails or jumps.
//
// Counting an immediate does nothing, so a variable is exempt on the paths where it is known to be one.
#include <algorithm>

#include "ir/ops.hpp"
#include "ir/verify/checks.hpp"
#include "support/format.hpp"

namespace pleach::internal::ir {
namespace {

class OwnershipVerifier {
 public:
  OwnershipVerifier(const Module& module, FunctionId id, const Flow& flow)
      : module_(module),
        id_(id),
        function_(module.functions[id]),
        flow_(flow),
        live_(live_on_entry(function_)),
        definitions_(definitions(function_)),
        is_immediate_(immediates(module, function_)),
        vars_(function_.var_count),
        on_entry_(function_.blocks.size()) {
    number_parts();
  }

  void run() {
    State& first = on_entry_[entry_block].emplace();
    for (const Var parameter : function_.parameters()) {
      vars_[parameter].outlives_call = !function_.owns[parameter];
      if (function_.owns[parameter] && !is_immediate_[parameter]) first.push_back({parameter, 1});
    }
    for (const BlockId id : function_.blocks.ids()) {
      const Block& block = function_.blocks[id];
      for (const State state = std::move(*on_entry_[id]); const Held held : state) set_count(held.var, held.count);
      position_ = {id, 0};
      for (const Instruction& instruction : block.instructions) {
        execute(instruction);
        ++position_.index;
      }
      execute(block.exit);
      for (const Var var : touched_) {
        vars_[var].count = 0;
        vars_[var].is_touched = false;
      }
      touched_.clear();
    }
  }

 private:
  /// A special reference count, for a variable that is an immediate on the current path and so needs no counting.
  static constexpr int exempt = -1;

  struct Held {
    Var var;
    int count;
  };
  using State = std::vector<Held>;  // The references held, sorted by variable. Counts of 0 are left out.

  struct Variable {
    int count = 0;
    bool is_touched = false;  // The variable is in `touched_`.
    bool outlives_call = false;
    Var owner = {};  // The term that was last found to keep the variable alive: itself, or one that contains it.

    // The variable and its parts, at any depth, are numbered from `first` to `first + size - 1`.
    std::uint32_t first = 0;
    std::uint32_t size = 1;
  };

  [[noreturn]] void reject(Var var, std::string_view problem) const {
    throw Violation{id_, position_, formatted("{} {}", name_of(var), problem)};
  }

  [[nodiscard]] bool is_defined_by(Var var, Op op) const {
    return definitions_[var] != nullptr && definitions_[var]->op == op;
  }

  /// If `var` was loaded as an argument of another term, returns that term.
  [[nodiscard]] std::optional<Var> whole_of(Var var) const {
    const Instruction* source = definitions_[var];
    return source != nullptr && source->is_projection() ? std::optional(source->arguments[0].var()) : std::nullopt;
  }

  void number_parts() {
    std::vector<Var> parts;  // The variables that are subterms. Each comes after the term that contains it.
    for_each_instruction(function_, [&](const Instruction& each) {
      if (each.is_projection()) parts.push_back(*each.result);
    });
    for (auto part = parts.rbegin(); part != parts.rend(); ++part) vars_[*whole_of(*part)].size += vars_[*part].size;
    std::uint32_t next = 0;
    for (const Var var : vars_.ids()) {
      vars_[var].owner = var;
      if (!whole_of(var)) vars_[var].first = std::exchange(next, next + vars_[var].size);
    }
    IdVector<Var, std::uint32_t> numbered(vars_.size(), 1);
    for (const Var part : parts) {
      const Var whole = *whole_of(part);
      vars_[part].first = vars_[whole].first + std::exchange(numbered[whole], numbered[whole] + vars_[part].size);
    }
  }

  [[nodiscard]] bool is_within(Var part, Var whole) const {
    return vars_[part].first - vars_[whole].first < vars_[whole].size;
  }

  [[nodiscard]] bool is_exempt(Var var) const { return is_immediate_[var] || vars_[var].count == exempt; }

  void set_count(Var var, int count) {
    if (!std::exchange(vars_[var].is_touched, true)) touched_.push_back(var);
    vars_[var].count = count;
  }

  void acquire(Var var) {
    if (!is_exempt(var)) set_count(var, vars_[var].count + 1);
  }

  void consume(Var var) {
    if (is_exempt(var)) return;
    if (vars_[var].count == 0) reject(var, "is consumed, but the function holds no reference to it");
    --vars_[var].count;
  }

  bool is_alive(Var var) {
    if (is_exempt(var) || vars_[var].outlives_call || vars_[vars_[var].owner].count > 0) return true;
    for (std::optional<Var> at = var; at; at = whole_of(*at)) {
      if (vars_[*at].count > 0) {
        vars_[var].owner = *at;
        return true;
      }
    }
    return false;
  }

  void require_alive(Var var, std::string_view problem) {
    if (is_defined_by(var, Op::closure)) {
      for_each_var(definitions_[var]->arguments,
                   [&](Var capture) { require_alive(capture, "is used through a closure after its release"); });
    } else if (!is_alive(var)) {
      reject(var, problem);
    }
  }

  /// Checks the first `count` operands of `user`, an instruction or an exit, and takes away the references that it
  /// consumes. A slot is consumed only with `closes_slot`.
  template <typename User>
  void pass_operands(const User& user, std::size_t count, bool closes_slot) {
    const auto for_each_operand = [&](const auto& visit) {
      for (std::size_t i = 0; i < count; ++i) {
        if (!user.arguments[i].is_var()) continue;
        const Var var = user.arguments[i].var();
        // To a callee, the address of a slot looks like an immediate, so not even an owned parameter consumes it.
        visit(var, consumes(module_, user, i) && (closes_slot || !is_defined_by(var, Op::slot)) &&
                       !is_defined_by(var, Op::closure));
      }
    };
    for_each_operand([&](Var var, bool) { require_alive(var, "is used after its release"); });
    for_each_operand([&](Var var, bool is_consumed) {
      if (is_consumed) consume(var);
    });
    for_each_operand([&](Var var, bool is_consumed) {
      if (!is_consumed) require_alive(var, "is borrowed, but another operand gives up what keeps it alive");
    });
  }

  void execute(const Instruction& instruction) {
    const Operands& operands = instruction.arguments;
    const bool has_surviving_parts = instruction.op == Op::drop_node || instruction.op == Op::drop_successor;
    pass_operands(instruction, has_surviving_parts ? 1 : operands.size(), instruction.op == Op::close_slot);
    if (instruction.op == Op::retain) acquire(operands[0].var());
    for (std::size_t i = 1; has_surviving_parts && i < operands.size(); ++i) {
      if (operands[i].is_var()) acquire(operands[i].var());
    }
    if (instruction.cell) consume(*instruction.cell);
    if (!instruction.result) return;

    Variable& result = vars_[*instruction.result];
    if (const std::optional<Var> whole = whole_of(*instruction.result)) {
      result.outlives_call = vars_[*whole].outlives_call;
      result.owner = vars_[*whole].owner;
      if (is_exempt(*whole)) set_count(*instruction.result, exempt);
    } else if (instruction.op == Op::ground || instruction.op == Op::captured) {
      result.outlives_call = true;
    } else {
      acquire(*instruction.result);
    }
  }

  void execute(const Exit& exit) {
    pass_operands(exit, exit.arguments.size(), false);
    if (exit.kind == Exit::Kind::leap) vars_[exit.steps].outlives_call = true;
    // Giving up discards the whole heap.
    if (exit.kind == Exit::Kind::give_up) return;
    std::ranges::sort(touched_);
    for (const BlockId target : exit.targets) flow_into(target);
    if (!exit.targets.empty()) return;
    for (const Var var : touched_) {
      if (vars_[var].count > 0) reject(var, "is never released on this path");
    }
  }

  /// Returns the references held on the edge to `target`. A variable that is known to be an immediate is listed as
  /// `exempt`, but only if it is live there.
  [[nodiscard]] State state_for(BlockId target) const {
    const auto becomes_exempt = [&](Var var) {
      return vars_[var].count == exempt || std::ranges::any_of(flow_.revealed(target), [&](const auto& fact) {
               return fact.second.is_immediate() && is_within(var, fact.first);
             });
    };
    State state;
    for (const Var var : touched_) {
      if (vars_[var].count > 0 && !becomes_exempt(var)) state.push_back({var, vars_[var].count});
    }
    const std::ptrdiff_t held = std::ssize(state);
    for (const Var var : live_[target]) {
      if (becomes_exempt(var)) state.push_back({var, exempt});
    }
    if (held > 0 && held < std::ssize(state)) std::ranges::inplace_merge(state, state.begin() + held, {}, &Held::var);
    return state;
  }

  void flow_into(BlockId target) {
    State state = state_for(target);
    if (on_entry_[target]) state = merge(state, *on_entry_[target], target);
    on_entry_[target] = std::move(state);
  }

  [[nodiscard]] State merge(const State& here, const State& earlier, BlockId join) const {
    State merged;
    for (auto a = here.begin(), b = earlier.begin(); a != here.end() || b != earlier.end();) {
      const Var var = b == earlier.end() || (a != here.end() && a->var < b->var) ? a->var : b->var;
      const int ours = a != here.end() && a->var == var ? a++->count : 0;
      const int theirs = b != earlier.end() && b->var == var ? b++->count : 0;
      if (ours != theirs && ours != exempt && theirs != exempt) {
        reject(var, formatted("has {} on this path into {}, but {} on another",
                              counted(static_cast<std::size_t>(ours), "reference"), name_of(join), theirs));
      }
      if (const int count = std::max(ours, theirs); count != 0) merged.push_back({var, count});
    }
    return merged;
  }

  const Module& module_;
  FunctionId id_;
  const Function& function_;
  const Flow& flow_;
  const IdVector<BlockId, std::vector<Var>> live_;
  const IdVector<Var, const Instruction*> definitions_;
  const IdVector<Var, bool> is_immediate_;
  IdVector<Var, Variable> vars_;
  IdVector<BlockId, std::optional<State>> on_entry_;
  std::vector<Var> touched_;  // The variables whose reference counts may differ from 0 in the current block.
  Position position_{};
};

}  // namespace

void verify_ownership(const Module& module, FunctionId id, const Flow& flow) {
  OwnershipVerifier(module, id, flow).run();
}

}  // namespace pleach::internal::ir
