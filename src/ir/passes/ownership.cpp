// Ownership: where references are taken and given up, after Perceus (Reinking, Xie, de Moura and Leijen, 2021).
//
// Matching counts nothing. The parts of a term are *views*, which lean on the owned term that they came
// from. Only when that term is dead, and a rule has been chosen, is it *released*: the views that are still
// needed become owned, and if the node was unshared they inherit its references and its cell is free to
// build in. A failed condition has therefore consumed nothing that a later rule needs.
//
// Invariant: on entry to a join, a variable is owned exactly when nothing that it is a part of is alive.
// That does not depend on the path, so all predecessors agree.
#include <algorithm>
#include <limits>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// Instruction i consumes at time 2i, and borrows until time 2i + 1.
using Time = std::int64_t;
constexpr Time unused = -1;
constexpr Time beyond_block = std::numeric_limits<Time>::max();

struct Holdings {
  std::vector<Var> owned;
  std::vector<Var> views;  // Each after the view that it is a part of.
};

/// Where a view comes from.
struct Part {
  Var whole;
  Shape shape;  // Of the whole.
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
    const std::vector<Var> root = roots(function);
    const std::vector<const Instruction*> definition = definitions(function);
    const std::vector<bool> is_immediate = immediates(module, function);
    for (Var var = 0; var < function.var_count; ++var) {
      facts_[var].is_immediate = is_immediate[var];
      facts_[var].is_counted = !is_immediate[var] && !outlives_call(function, root[var], definition[root[var]]);
      const Instruction* source = definition[var];
      if (source == nullptr || is_immediate[var]) continue;
      facts_[var].is_slot = source->op == Op::slot;
      if (!source->is_projection()) continue;
      const Shape shape{source->op == Op::field ? Shape::Kind::node : Shape::Kind::successor, source->id};
      facts_[var].part = Part{source->arguments[0].var(), shape, source->amount};
      facts_[source->arguments[0].var()].has_parts = true;
    }
  }

  void run() {
    std::vector<Holdings> on_entry(function_.blocks.size());
    for (Var parameter = 0; parameter < function_.arity(); ++parameter) {
      if (function_.owns[parameter]) on_entry[0].owned.push_back(parameter);
    }
    for (block_ = 0; block_ < function_.blocks.size(); ++block_) {
      held_ = std::move(on_entry[block_]);
      rewrite(function_.blocks[block_]);
      for (const BlockId target : function_.blocks[block_].exit.targets) on_entry[target] = held_;
    }
  }

 private:
  struct Facts {
    bool is_counted = false;  // Owned, or a view of something owned.
    bool is_immediate = false;
    bool is_slot = false;
    bool has_parts = false;
    std::optional<Part> part;
    Time last_use = unused;  // In the current block.
    bool is_needed = false;  // Scratch for needed_parts().
  };

  [[nodiscard]] bool consumes(const Instruction& instruction, std::size_t argument) const {
    if (instruction.op == Op::call) return module_.functions[instruction.id].owns[argument];
    if (instruction.op == Op::successor || instruction.op == Op::all) return argument == 0;
    if (instruction.op == Op::store) return argument == 1;
    return instruction.op == Op::build || instruction.op == Op::extend || instruction.op == Op::stuck ||
           instruction.op == Op::update;
  }

  /// An exit as the instruction that treats its arguments alike.
  static Instruction as_instruction(const Exit& exit) {
    if (exit.kind == Exit::Kind::jump) return {.op = Op::call, .id = exit.callee, .arguments = exit.arguments};
    return {.op = exit.kind == Exit::Kind::result || exit.kind == Exit::Kind::go_to ? Op::build : Op::keep,
            .arguments = exit.arguments};
  }

  void rewrite(Block& block) {
    Exit& exit = block.exit;
    // In a strategy, a leaf is equal to the box that gives it an origin.
    exit.compares_words = exit.kind == Exit::Kind::if_equal && !module_.program->has_strategies &&
                          std::ranges::any_of(exit.arguments, [&](Operand side) {
                            return !side.is_var() || (module_.relies_on_sorts() && facts_[side.var()].is_immediate);
                          });
    // The heap goes with the run.
    if (exit.kind == Exit::Kind::give_up && block.instructions.empty()) return;
    const Instruction last = as_instruction(exit);
    std::vector<Var> touched;
    const auto use = [&](Var var, Time time) {
      facts_[var].last_use = std::max(facts_[var].last_use, time);
      touched.push_back(var);
    };
    original_ = std::exchange(block.instructions, {});
    for (std::size_t at = 0; at <= original_.size(); ++at) {
      const Instruction& instruction = at < original_.size() ? original_[at] : last;
      for (std::size_t i = 0; i < instruction.arguments.size(); ++i) {
        const Operand argument = instruction.arguments[i];
        if (argument.is_var()) use(argument.var(), static_cast<Time>(2 * at) + (consumes(instruction, i) ? 0 : 1));
      }
    }
    for (const BlockId target : exit.targets) {
      for (const Var var : live_[target]) use(var, beyond_block);
    }

    const bool is_last = exit.targets.empty() || flow_.is_join(exit.targets[0]);
    for (at_ = 0; at_ < original_.size(); ++at_) {
      // A strategy that is given the parts of a dead term may change them in place, once that term is gone.
      const bool is_committed =
          is_last || ((block.has_chosen_rule || module_.program->has_strategies) && original_[at_].runs_code());
      if (!original_[at_].is_projection()) settle(is_committed);
      hand_over(original_[at_]);
      emit(original_[at_]);
      if (const auto result = original_[at_].result; result && facts_[*result].is_counted) {
        (original_[at_].is_projection() ? held_.views : held_.owned).push_back(*result);
      }
    }
    if (is_last) settle(true);
    hand_over(last);
    if (exit.kind == Exit::Kind::go_to && !exit.arguments.empty()) {
      ++at_;
      settle(true);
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
    if (is_immediate(var) || (is_slot && op == Op::keep)) return;
    emit({.op = is_slot ? Op::close : op, .arguments = {Operand::of_var(var)}});
  }

  [[nodiscard]] Time now() const { return static_cast<Time>(2 * at_); }

  /// The views directly in `whole` that are used from `time` on, or that such a view leans on.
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

  /// Gives an instruction a reference for each argument that it consumes: ours, if we are done with it.
  void hand_over(const Instruction& instruction) {
    const std::vector<Operand>& arguments = instruction.arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!arguments[i].is_var() || !consumes(instruction, i) || is_immediate(arguments[i].var())) continue;
      const Var var = arguments[i].var();
      const bool comes_again = std::find(arguments.begin() + static_cast<std::ptrdiff_t>(i) + 1, arguments.end(),
                                         arguments[i]) != arguments.end();
      if (comes_again || facts_[var].last_use > now() || std::erase(held_.owned, var) == 0) {
        count(Op::keep, var);
        continue;
      }
      for (const Var part : needed_parts(var, now() + 1)) {
        count(Op::keep, part);
        promote(part);
      }
    }
  }

  /// Lets go of what is dead. Until `committed` to a path, matched terms stay whole: a rule may yet reuse them.
  void settle(bool committed) {
    for (std::size_t i = 0; i < held_.owned.size();) {
      const Var var = held_.owned[i];
      // An immediate has no cell to reuse. Held on to, the results of failed tests would pile up along a choice.
      const auto is_matched = [&] { return facts_[var].has_parts || (flow_.shape(block_, var) && !is_immediate(var)); };
      if (facts_[var].last_use >= now() || (!committed && is_matched())) {
        ++i;
        continue;
      }
      held_.owned.erase(held_.owned.begin() + static_cast<std::ptrdiff_t>(i));
      const std::vector<Var> parts = needed_parts(var, now());
      if (!is_immediate(var)) release(var, parts);
      for (const Var part : parts) promote(part);
    }
  }

  void release(Var var, const std::vector<Var>& parts) {
    const std::optional<Shape> shape = parts.empty() ? flow_.shape(block_, var) : facts_[parts[0]].part->shape;
    if (!shape) return count(Op::drop, var);
    const bool is_node = shape->kind == Shape::Kind::node;
    const std::uint32_t arity = is_node ? module_.program->symbols[static_cast<SymbolId>(shape->value)].arity : 1;

    Instruction release{.op = Op::release, .arguments = std::vector(arity + 1, Operand::blank())};
    release.arguments[0] = Operand::of_var(var);
    for (std::uint32_t slot = 0; is_node && slot < arity; ++slot) {
      if (module_.program->holds_word(static_cast<SymbolId>(shape->value), slot))
        release.arguments[slot + 1] = Operand::uncounted();
    }
    for (const Var part : parts) {
      // A term that was matched twice has two views of a slot, and only one can inherit its reference.
      const Part& source = *facts_[part].part;
      if (source.shape == *shape && !release.arguments[source.slot + 1].is_var()) {
        release.arguments[source.slot + 1] = Operand::of_var(part);
      } else {
        count(Op::keep, part);
      }
    }
    if (is_node && reuse_) release.result = promise_cell(arity);
    const bool holds_nodes = std::ranges::count(release.arguments, Operand::blank()) > 0;
    if (parts.empty() && !release.result && holds_nodes) return count(Op::drop, var);
    if (!is_node) return count(Op::peel, var);
    emit(std::move(release));
  }

  /// Finds a node of this size that the block has yet to build, and gives it a cell.
  std::optional<Var> promise_cell(std::uint32_t arity) {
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
  const std::vector<std::vector<Var>> live_;
  std::vector<Facts> facts_;

  BlockId block_ = 0;
  std::vector<Instruction> original_;
  std::size_t at_ = 0;
  Holdings held_;
};

}  // namespace

void place_ownership(const Module& module, Function& function, bool reuse) { Ownership(module, function, reuse).run(); }

}  // namespace pleach::internal::ir
