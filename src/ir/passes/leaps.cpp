// Leaps: a loop that only counts takes all its iterations in one step.
//
// Take lt(s(X),s(Y)) = lt(X,Y). Each argument changes by a fixed amount, and the tests on the way to the rule hold for
// every counter above some floor. So the same rule fires again until a counter falls below its floor, and one division
// gives the number of iterations. The code for a single iteration stays, for terms that are not counters or are below
// the floor. With sorts there may be no such terms, and then no loop is left.
//
// An argument that does not change may be tested in any way; the leap then comes after those tests, and otherwise at
// the start of the function. A rule with a condition never leaps.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// A term that is `parameter` with `delta` successors added, or removed if `delta` is negative.
struct Offset {
  Var parameter;
  std::int64_t delta = 0;
  std::optional<FamilyId> family = {};
};

/// How one parameter changes in an iteration of a loop. From the count `floor` upwards, its tests are sure to pass.
struct Motion {
  Offset offset;
  std::optional<Word> floor = {};
  bool needs_match = false;  // The parameter does not change, and is tested.
  bool has_gaps = false;     // Some counts below the floor also pass the tests.
};

using Motions = IdVector<Var, Motion>;

class LeapFinder {
 public:
  explicit LeapFinder(const Function& function)
      : function_(function), flow_(function), definitions_(definitions(function)), roots_(roots(function)) {}

  /// Returns how each parameter changes in `leaf`, a block that jumps to its own function. Returns nothing if the loop
  /// does more than count, so that its iterations cannot be taken in one step.
  [[nodiscard]] std::optional<Motions> motions(BlockId leaf) const {
    const Block& block = function_.blocks[leaf];
    Motions motions;
    for (const Var parameter : function_.parameters()) {
      const Operand argument = block.exit.arguments[index_of(parameter)];
      const bool is_same_word = flow_.shape(leaf, parameter) == Shape{Shape::Kind::word, argument.word()};
      const std::optional<Offset> offset = is_same_word ? Offset{parameter} : offset_of(argument);
      if (!offset || offset->parameter != parameter) return std::nullopt;
      motions.push_back({*offset});
    }
    const bool defers = std::ranges::count(block.instructions, Op::defer_successors, &Instruction::op) > 0;
    if (!defers && std::ranges::all_of(motions, [](const Motion& motion) { return motion.offset.delta == 0; })) {
      return std::nullopt;
    }
    for (BlockId at = leaf;; at = flow_.dominator(at)) {
      if (flow_.is_join(at) || !std::ranges::all_of(function_.blocks[at].instructions, only_counts))
        return std::nullopt;
      if (at == entry_block) return motions;
      if (!raise_floor(motions, function_.blocks[flow_.dominator(at)].exit, flow_.edge(at))) return std::nullopt;
    }
  }

 private:
  static bool only_counts(const Instruction& instruction) {
    return instruction.is_projection() || instruction.op == Op::successor || instruction.op == Op::defer_successors;
  }

  [[nodiscard]] std::optional<Offset> offset_of(Operand operand) const {
    Offset offset{};
    while (operand.is_var() && !function_.is_parameter(operand.var())) {
      const Instruction& step = *definitions_[operand.var()];
      if (step.op != Op::predecessor && step.op != Op::successor) return std::nullopt;
      if (offset.family && *offset.family != step.family()) return std::nullopt;
      offset.family = step.family();
      offset.delta += step.op == Op::successor ? std::int64_t{step.amount} : -1;
      operand = step.arguments[0];
    }
    if (!operand.is_var()) return std::nullopt;
    offset.parameter = operand.var();
    return offset;
  }

  /// Raises the `floor` of the parameter that `exit` tests, so that all counts from there upwards take its target
  /// number `edge`. Returns false if no floor can ensure that.
  bool raise_floor(Motions& motions, const Exit& exit, std::size_t edge) const {
    if (exit.kind != Exit::Kind::select) return exit.kind == Exit::Kind::go_to;
    const Var root = roots_[exit.arguments[0].var()];
    if (!function_.is_parameter(root)) return false;
    Motion& motion = motions[root];
    if (motion.offset.delta == 0) return motion.needs_match = true;

    const FamilyId family = *motion.offset.family;
    const std::optional<Offset> subject = offset_of(exit.arguments[0]);
    if (!subject || subject->family.value_or(family) != family) return false;
    const auto taken_by_large = std::ranges::find(exit.shapes, Shape{Shape::Kind::successor, family});
    if (static_cast<std::size_t>(taken_by_large - exit.shapes.begin()) != edge) return false;

    const Word least = taken_by_large == exit.shapes.end() ? 0 : 1;
    Word floor = least;
    Word diverted = least;  // How many counts make the select take a target other than `edge`.
    for (const Shape shape : exit.shapes) {
      if (shape.kind != Shape::Kind::word || !detail::is_counter(shape.value, family)) continue;
      floor = std::max(floor, detail::count_of(shape.value) + 1);
      if (detail::count_of(shape.value) >= least) ++diverted;
    }
    motion.has_gaps |= diverted < floor;
    motion.floor = std::max(motion.floor.value_or(0), floor + static_cast<Word>(-subject->delta));
    return true;
  }

  const Function& function_;
  const Flow flow_;
  const IdVector<Var, const Instruction*> definitions_;
  const IdVector<Var, Var> roots_;
};

/// Adds a `leap` exit to the function, and a block that does all the iterations of `leaf` in one step. The leap goes at
/// the start of the function or, if a parameter that does not change must be tested first, at the start of `leaf`.
void add_leap(Function& function, BlockId leaf, const Motions& motions) {
  const Block single = function.blocks[leaf];
  Exit leap{.kind = Exit::Kind::leap, .steps = function.new_var()};
  const Operand steps = Operand::of_var(leap.steps);

  Builder code(function);
  const BlockId all_at_once = code.add_block(single.rule);
  code.move_to(all_at_once);
  for (const Instruction& instruction : single.instructions) {
    if (instruction.op == Op::defer_successors)
      code.put({.op = Op::defer_successors, .amount = instruction.amount, .arguments = {steps}});
  }
  Operands arguments = code.parameters();
  for (const auto& [offset, floor, needs_match, has_gaps] : motions) {
    if (offset.delta == 0) continue;
    Operand& argument = arguments[index_of(offset.parameter)];
    const auto amount = static_cast<std::uint32_t>(std::abs(offset.delta));
    if (floor) {
      leap.arguments.push_back(argument);
      leap.bounds.push_back({*offset.family, *floor, offset.delta < 0 ? amount : 0});
    }
    const Op op = offset.delta < 0 ? Op::count_down : Op::successor;
    argument = code.define({.op = op, .id = *offset.family, .amount = amount, .arguments = {argument, steps}});
  }
  code.end({.kind = Exit::Kind::jump, .arguments = std::move(arguments), .callee = single.exit.callee});

  code.move_to(std::ranges::any_of(motions, &Motion::needs_match) ? leaf : entry_block);
  leap.targets = {all_at_once, code.split_at(0)};
  code.block() = {{}, std::move(leap)};
}

/// Whether the leap covers every iteration of its rule, so that the rule cannot apply after it.
bool takes_every_iteration(const Motions& motions) {
  return std::ranges::none_of(motions, [](const Motion& each) { return each.needs_match || each.has_gaps; }) &&
         std::ranges::any_of(motions, [](const Motion& each) { return each.floor && each.offset.delta < 0; });
}

/// Makes the leap in the entry block continue with the other rules, instead of jumping back to the function's start.
/// `leaf`, the block for a single iteration, can then never run.
void leap_only_once(Function& function, BlockId leaf) {
  Builder code(function);
  const BlockId all_at_once = code.block().exit.targets[0];
  const BlockId rest = code.block().exit.targets[1];
  function.blocks[leaf] = {{}, {Exit::Kind::give_up}};

  // Each parameter of the function that the leap changes becomes a parameter of `rest`.
  Operands with_leap;
  Operands without_leap;
  std::vector<Var> joined;
  for (const Var parameter : function.parameters()) {
    const Operand moved = function.blocks[all_at_once].exit.arguments[index_of(parameter)];
    if (moved == Operand::of_var(parameter)) continue;
    with_leap.push_back(moved);
    without_leap.push_back(Operand::of_var(parameter));
    joined.push_back(function.new_var());
    const auto renamed = [&](Var var) { return var == parameter ? joined.back() : var; };
    for (const BlockId id : function.blocks.ids().without_first()) {
      if (id != all_at_once) rename_variables(function.blocks[id], renamed);
    }
  }
  const BlockId no_leap = code.add_block();
  code.block().exit.targets[1] = no_leap;
  code.move_to(no_leap);
  code.go_to(rest, std::move(without_leap));
  code.move_to(all_at_once);
  code.go_to(rest, std::move(with_leap));
  code.move_to(rest);
  code.prepend_parameters(joined);
}

}  // namespace

void add_leaps(Module& module) {
  for (const FunctionId id : module.functions.ids()) {
    Function& function = module.functions[id];
    const LeapFinder finder(function);
    std::vector<std::pair<BlockId, Motions>> found;
    for (const BlockId block : function.blocks.ids()) {
      const Exit& exit = function.blocks[block].exit;
      if (exit.kind != Exit::Kind::jump || exit.callee != id) continue;
      if (auto motions = finder.motions(block)) found.emplace_back(block, std::move(*motions));
    }
    for (const auto& [block, motions] : found) add_leap(function, block, motions);
    if (module.relies_on_sorts() && found.size() == 1 && takes_every_iteration(found[0].second)) {
      leap_only_once(function, found[0].first);
    }
    if (!found.empty()) sort_blocks(function);
  }
}

}  // namespace pleach::internal::ir
