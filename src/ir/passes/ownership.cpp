// Ownership: inserts the instructions that take and drop references, after Perceus (Reinking, Xie, de Moura and
// Leijen, 2021).
//
// Matching changes no count. The parts of a term are *views*, which borrow from the owned term that they came from.
// That term is dropped only when it is dead and a rule has been chosen. The views that are still needed then become
// owned: if the node was unshared they inherit its references, and its cell is free to build in. A failed condition has
// therefore consumed nothing that a later rule needs.
//
// Invariant: on entry to a join, a variable is owned exactly when no term that it is a part of is live. That does not
// depend on the path, so all predecessors agree.
#include <algorithm>
#include <limits>

#include "ir/analysis.hpp"
#include "ir/ops.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// A point in a block's execution. Instruction i consumes operands at time 2i, and borrows operands until time 2i + 1.
using Time = std::int64_t;
constexpr Time unused = -1;
constexpr Time beyond_block = std::numeric_limits<Time>::max();

/// The references that the function holds at some point.
struct References {
  std::vector<Var> owned;
  std::vector<Var> views;  // Borrowed subterms of owned terms. Each comes after the one that it is a subterm of.
};

/// Says that a variable is argument number `slot` of the term `whole`.
struct Part {
  Var whole;
  Shape shape;  // The shape of the whole.
  std::uint32_t slot;
};

class Ownership {
 public:
  Ownership(const Module& module, Function& function, bool reuse)
      : module_(module),
        function_(function),
        reuse_(reuse),
        flow_(function),
        live_(live_on_entry(function)),
        facts_(function.var_count) {
    const IdVector<Var, Var> root = roots(function);
    const IdVector<Var, const Instruction*> definition = definitions(function);
    const IdVector<Var, bool> is_immediate = immediates(module, function);
    for (const Var var : function.vars()) {
      facts_[var].is_immediate = is_immediate[var];
      facts_[var].is_counted = !is_immediate[var] && !outlives_call(function, root[var], definition[root[var]]);
      const Instruction* source = definition[var];
      if (source == nullptr || is_immediate[var]) continue;
      facts_[var].is_slot = source->op == Op::slot;
      if (!source->is_projection()) continue;
      const bool is_field = source->op == Op::field;
      const Shape shape{is_field ? Shape::Kind::node : Shape::Kind::successor,
                        is_field ? source->symbol() : source->family()};
      facts_[var].part = Part{source->arguments[0].var(), shape, source->amount};
      facts_[source->arguments[0].var()].has_parts = true;
    }
  }

  void run() {
    IdVector<BlockId, References> on_entry(function_.blocks.size());
    for (const Var parameter : function_.parameters()) {
      if (function_.owns[parameter]) on_entry[entry_block].owned.push_back(parameter);
    }
    for (const BlockId id : function_.blocks.ids()) {
      block_ = id;
      held_ = std::move(on_entry[block_]);
      rewrite(function_.blocks[block_]);
      for (const BlockId target : function_.blocks[block_].exit.targets) on_entry[target] = held_;
    }
  }

 private:
  struct Facts {
    bool is_counted = false;  // The variable is owned, or is a borrowed subterm of an owned term.
    bool is_immediate = false;
    bool is_slot = false;
    bool has_parts = false;
    std::optional<Part> part;
    Time last_use = unused;  // The variable's last use in the current block.
    bool is_needed = false;  // Scratch for needed_parts().
  };

  void rewrite(Block& block) {
    Exit& exit = block.exit;
    // In Stratego, `if_equal` can never just compare words: an immediate equals the node that wraps it with an origin.
    exit.compares_words = exit.kind == Exit::Kind::if_equal && !module_.program->has_strategies &&
                          std::ranges::any_of(exit.arguments, [&](Operand side) {
                            return !side.is_var() || (module_.relies_on_sorts() && facts_[side.var()].is_immediate);
                          });
    // Giving up discards the whole heap, so nothing needs to be dropped first.
    if (exit.kind == Exit::Kind::give_up && block.instructions.empty()) return;
    std::vector<Var> touched;
    const auto use = [&](Var var, Time time) {
      facts_[var].last_use = std::max(facts_[var].last_use, time);
      touched.push_back(var);
    };
    const auto use_operands = [&](const auto& user, std::size_t at) {
      for (std::size_t i = 0; i < user.arguments.size(); ++i) {
        const Operand argument = user.arguments[i];
        if (argument.is_var()) use(argument.var(), static_cast<Time>(2 * at) + (consumes(module_, user, i) ? 0 : 1));
      }
    };
    original_ = std::exchange(block.instructions, {});
    for (std::size_t at = 0; at < original_.size(); ++at) use_operands(original_[at], at);
    use_operands(exit, original_.size());
    for (const BlockId target : exit.targets) {
      for (const Var var : live_[target]) use(var, beyond_block);
    }

    const bool is_last = exit.targets.empty() || flow_.is_join(exit.targets[0]);
    for (at_ = 0; at_ < original_.size(); ++at_) {
      // Drop dead terms before a call if possible: their parts may then be unshared, and the callee can reuse them.
      const bool is_committed =
          is_last || ((block.is_committed || module_.program->has_strategies) && original_[at_].runs_code());
      if (!original_[at_].is_projection()) drop_dead(is_committed);
      hand_over(original_[at_]);
      emit(original_[at_]);
      if (const auto result = original_[at_].result; result && facts_[*result].is_counted) {
        (original_[at_].is_projection() ? held_.views : held_.owned).push_back(*result);
      }
    }
    if (is_last) drop_dead(true);
    hand_over(exit);
    if (exit.kind == Exit::Kind::go_to && !exit.arguments.empty()) {
      ++at_;
      drop_dead(true);
    }
    for (const Var var : touched) facts_[var].last_use = unused;
  }

  void emit(Instruction instruction) { function_.blocks[block_].instructions.push_back(std::move(instruction)); }

  [[nodiscard]] bool is_immediate(Var var) const {
    const std::optional<Shape> shape = flow_.shape(block_, var);
    return facts_[var].is_immediate || (shape && shape->is_immediate());
  }

  void count(Op op, Var var) {
    const bool is_slot = facts_[var].is_slot;
    if (is_immediate(var) || (is_slot && op == Op::retain)) return;
    emit({.op = is_slot ? Op::close_slot : op, .arguments = {Operand::of_var(var)}});
  }

  [[nodiscard]] Time now() const { return static_cast<Time>(2 * at_); }

  /// Returns the variables for arguments of `whole` that borrow from it and are still needed: they, or subterms of
  /// theirs, are used at `time` or later.
  std::vector<Var> needed_parts(Var whole, Time time) {
    std::vector<Var> parts;
    if (!facts_[whole].has_parts) return parts;
    for (const Var view : held_.views) facts_[view].is_needed = facts_[view].last_use >= time;
    for (auto view = held_.views.rbegin(); view != held_.views.rend(); ++view) {
      if (!facts_[*view].is_needed) continue;
      const Var parent = facts_[*view].part->whole;
      facts_[parent].is_needed = true;
      if (parent == whole) parts.push_back(*view);
    }
    return parts;
  }

  void promote(Var view) {
    std::erase(held_.views, view);
    held_.owned.push_back(view);
  }

  /// Provides a reference for each operand that `user`, an instruction or an exit, consumes. At the operand's last use
  /// the function hands over its own reference, if it has one; otherwise a `retain` is emitted first.
  template <typename User>
  void hand_over(const User& user) {
    const Operands& arguments = user.arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!arguments[i].is_var() || !consumes(module_, user, i) || is_immediate(arguments[i].var())) continue;
      const Var var = arguments[i].var();
      const bool comes_again = std::find(arguments.begin() + static_cast<std::ptrdiff_t>(i) + 1, arguments.end(),
                                         arguments[i]) != arguments.end();
      if (comes_again || facts_[var].last_use > now() || std::erase(held_.owned, var) == 0) {
        count(Op::retain, var);
        continue;
      }
      for (const Var part : needed_parts(var, now() + 1)) {
        count(Op::retain, part);
        promote(part);
      }
    }
  }

  /// Drops the owned terms that are dead. Until the code is `committed` to a rule, a matched term is kept, so that the
  /// rule that is chosen can reuse its cell.
  void drop_dead(bool committed) {
    for (std::size_t i = 0; i < held_.owned.size();) {
      const Var var = held_.owned[i];
      // An immediate has no cell to reuse, so it is not kept. Otherwise the results of failed calls would pile up along
      // a choice.
      const auto is_matched = [&] { return facts_[var].has_parts || (flow_.shape(block_, var) && !is_immediate(var)); };
      if (facts_[var].last_use >= now() || (!committed && is_matched())) {
        ++i;
        continue;
      }
      held_.owned.erase(held_.owned.begin() + static_cast<std::ptrdiff_t>(i));
      const std::vector<Var> parts = needed_parts(var, now());
      if (!is_immediate(var)) drop_whole(var, parts);
      for (const Var part : parts) promote(part);
    }
  }

  /// Emits the drop of the dead term `var`. Each of `parts`, its arguments that are still needed, gets its own
  /// reference.
  void drop_whole(Var var, const std::vector<Var>& parts) {
    const std::optional<Shape> shape = parts.empty() ? flow_.shape(block_, var) : facts_[parts[0]].part->shape;
    if (!shape) return count(Op::drop, var);
    const bool is_node = shape->kind == Shape::Kind::node;
    const auto symbol = static_cast<SymbolId>(shape->value);
    const std::uint32_t arity = is_node ? module_.program->symbols[symbol].arity : 1;

    Instruction drop = is_node ? Instruction{.op = Op::drop_node, .id = symbol} : Instruction{Op::drop_successor};
    drop.arguments.assign(arity + 1, Operand::blank());
    drop.arguments[0] = Operand::of_var(var);
    for (std::uint32_t slot = 0; is_node && slot < arity; ++slot) {
      if (module_.program->holds_word(symbol, slot)) drop.arguments[slot + 1] = Operand::uncounted();
    }
    for (const Var part : parts) {
      // If a term was matched twice, two variables hold the same field, and only one can inherit the node's reference.
      const Part& source = *facts_[part].part;
      if (source.shape == *shape && !drop.arguments[source.slot + 1].is_var()) {
        drop.arguments[source.slot + 1] = Operand::of_var(part);
      } else {
        count(Op::retain, part);
      }
    }
    if (is_node && reuse_) drop.result = reserve_cell(arity);
    const bool holds_nodes = std::ranges::count(drop.arguments, Operand::blank()) > 0;
    if (parts.empty() && !drop.result && holds_nodes) return count(Op::drop, var);
    emit(std::move(drop));
  }

  /// Finds a later `build` or `extend` in the block that has this arity and no cell yet, and gives it a new variable as
  /// its cell. Returns that variable, or nothing if there is no such instruction.
  std::optional<Var> reserve_cell(std::uint32_t arity) {
    for (std::size_t at = at_; at < original_.size(); ++at) {
      Instruction& later = original_[at];
      if ((later.op == Op::build || later.op == Op::extend) && !later.cell && later.arguments.size() == arity) {
        return later.cell = function_.new_var();
      }
    }
    return std::nullopt;
  }

  const Module& module_;
  Function& function_;
  const bool reuse_;
  const Flow flow_;
  const IdVector<BlockId, std::vector<Var>> live_;
  IdVector<Var, Facts> facts_;

  BlockId block_ = entry_block;
  std::vector<Instruction> original_;  // The instructions of the current block, as they were before this pass.
  std::size_t at_ = 0;                 // The index in `original_` of the instruction being handled.
  References held_;
};

}  // namespace

void place_ownership(Module& module, bool reuse) {
  for (Function& function : module.functions) Ownership(module, function, reuse).run();
  module.counts_references = true;
}

}  // namespace pleach::internal::ir
