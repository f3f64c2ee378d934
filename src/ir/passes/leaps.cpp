// Leaps: a loop that only counts takes all its rounds at once.
//
// Take lt(s(X),s(Y)) = lt(X,Y). Each argument moves by a fixed amount, and the tests on the way to the
// rule hold for every counter above some floor. So the same rule fires again until a counter falls below
// its floor, and one division gives the number of rounds. The single step stays for terms that are not
// counters, or are below the floor. With sorts there may be no such terms, and then no loop is left.
//
// An argument that does not move may be tested in any way. If none is, the leap comes before all other tests.
// A rule with a condition never leaps.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// A term as a parameter plus or minus successors.
struct Offset {
  Var parameter;
  std::int64_t delta = 0;
  std::optional<FamilyId> family = {};
};

/// How one parameter changes in a round, and the least count at which its tests are sure to pass.
struct Motion {
  Offset offset;
  std::optional<Word> floor = {};
  bool needs_match = false;  // It does not move, and is tested.
  bool has_gaps = false;     // Some counts below the floor pass too.
};

class LeapFinder {
 public:
  explicit LeapFinder(const Function& function)
      : function_(function), flow_(function), definitions_(definitions(function)), roots_(roots(function)) {}

  /// The motion of each parameter, if `leaf`, which jumps to its own function, may leap.
  [[nodiscard]] std::optional<std::vector<Motion>> motions(BlockId leaf) const {
    const Block& block = function_.blocks[leaf];
    std::vector<Motion> motions;
    for (Var parameter = 0; parameter < function_.arity(); ++parameter) {
      const Operand argument = block.exit.arguments[parameter];
      const bool is_same_word = flow_.shape(leaf, parameter) == Shape{Shape::Kind::word, argument.word()};
      const std::optional<Offset> offset = is_same_word ? Offset{parameter} : offset_of(argument);
      if (!offset || offset->parameter != parameter) return std::nullopt;
      motions.push_back({*offset});
    }
    const bool owes = std::ranges::count(block.instructions, Op::owe, &Instruction::op) > 0;
    if (!owes && std::ranges::all_of(motions, [](const Motion& motion) { return motion.offset.delta == 0; })) {
      return std::nullopt;
    }
    for (BlockId at = leaf;; at = flow_.dominator(at)) {
      if (flow_.is_join(at) || !std::ranges::all_of(function_.blocks[at].instructions, only_counts))
        return std::nullopt;
      if (at == 0) return motions;
      if (!raise_floor(motions, function_.blocks[flow_.dominator(at)].exit, flow_.edge(at))) return std::nullopt;
    }
  }

 private:
  static bool only_counts(const Instruction& instruction) {
    return instruction.is_projection() || instruction.op == Op::successor || instruction.op == Op::owe;
  }

  [[nodiscard]] std::optional<Offset> offset_of(Operand operand) const {
    Offset offset{0};
    while (operand.is_var() && operand.var() >= function_.arity()) {
      const Instruction& step = *definitions_[operand.var()];
      if (step.op != Op::predecessor && step.op != Op::successor) return std::nullopt;
      if (offset.family && *offset.family != step.id) return std::nullopt;
      offset.family = step.id;
      offset.delta += step.op == Op::successor ? std::int64_t{step.amount} : -1;
      operand = step.arguments[0];
    }
    if (!operand.is_var()) return std::nullopt;
    offset.parameter = operand.var();
    return offset;
  }

  /// Accounts for one edge on the way to the leaf. False if large counters do not all take it.
  bool raise_floor(std::vector<Motion>& motions, const Exit& exit, std::size_t edge) const {
    if (exit.kind != Exit::Kind::select) return exit.kind == Exit::Kind::go_to;
    const Var root = roots_[exit.arguments[0].var()];
    if (root >= function_.arity()) return false;
    Motion& motion = motions[root];
    if (motion.offset.delta == 0) return motion.needs_match = true;

    const FamilyId family = *motion.offset.family;
    const std::optional<Offset> subject = offset_of(exit.arguments[0]);
    if (!subject || subject->family.value_or(family) != family) return false;
    const auto taken_by_large = std::ranges::find(exit.shapes, Shape{Shape::Kind::successor, family});
    if (static_cast<std::size_t>(taken_by_large - exit.shapes.begin()) != edge) return false;

    const Word least = taken_by_large == exit.shapes.end() ? 0 : 1;
    Word floor = least;
    Word turned_away = least;
    for (const Shape shape : exit.shapes) {
      if (shape.kind != Shape::Kind::word || !detail::is_counter(shape.value, family)) continue;
      floor = std::max(floor, detail::count_of(shape.value) + 1);
      if (detail::count_of(shape.value) >= least) ++turned_away;
    }
    motion.has_gaps |= turned_away < floor;
    motion.floor = std::max(motion.floor.value_or(0), floor + static_cast<Word>(-subject->delta));
    return true;
  }

  const Function& function_;
  const Flow flow_;
  const std::vector<const Instruction*> definitions_;
  const std::vector<Var> roots_;
};

void add_leap(Function& function, BlockId leaf, const std::vector<Motion>& motions) {
  const Block single = function.blocks[leaf];
  const auto first_new = static_cast<BlockId>(function.blocks.size());
  Exit leap{.kind = Exit::Kind::leap, .targets = {first_new, first_new + 1}, .steps = function.new_var()};
  const Operand steps = Operand::of_var(leap.steps);

  Block all{.instructions = {}, .exit = single.exit, .rule = single.rule};
  for (const Instruction& instruction : single.instructions) {
    if (instruction.op == Op::owe) all.instructions.push_back({Op::owe, {}, 0, instruction.amount, {steps}});
  }
  for (const auto& [offset, floor, needs_match, has_gaps] : motions) {
    const Operand parameter = all.exit.arguments[offset.parameter] = Operand::of_var(offset.parameter);
    if (offset.delta == 0) continue;
    const auto amount = static_cast<std::uint32_t>(std::abs(offset.delta));
    if (floor) {
      leap.arguments.push_back(parameter);
      leap.bounds.push_back({*offset.family, *floor, offset.delta < 0 ? amount : 0});
    }
    const Var moved = function.new_var();
    all.instructions.push_back(
        {offset.delta < 0 ? Op::count_down : Op::successor, moved, *offset.family, amount, {parameter, steps}});
    all.exit.arguments[offset.parameter] = Operand::of_var(moved);
  }
  const BlockId place = std::ranges::any_of(motions, &Motion::needs_match) ? leaf : 0;
  Block otherwise = std::exchange(function.blocks[place], {.instructions = {}, .exit = std::move(leap)});
  function.blocks.push_back(std::move(all));
  function.blocks.push_back(std::move(otherwise));
}

/// Whether, among counters, the leap is taken whenever its rule would be, and leaves one too low for that.
bool takes_every_round(const std::vector<Motion>& motions) {
  return std::ranges::none_of(motions, [](const Motion& each) { return each.needs_match || each.has_gaps; }) &&
         std::ranges::any_of(motions, [](const Motion& each) { return each.floor && each.offset.delta < 0; });
}

/// Lets the leap at the entry go straight on to the other rules. Nothing reaches the single step then.
void leap_only_once(Function& function, BlockId leaf) {
  const BlockId all = function.blocks[0].exit.targets[0];
  const BlockId rest = function.blocks[0].exit.targets[1];
  function.blocks[leaf] = {{}, {Exit::Kind::give_up}};
  Exit with_leap{Exit::Kind::go_to, {}, {rest}};
  Exit without = with_leap;
  std::vector<Instruction> parameters;
  for (Var parameter = 0; parameter < function.arity(); ++parameter) {
    const Operand before = Operand::of_var(parameter);
    if (function.blocks[all].exit.arguments[parameter] == before) continue;
    with_leap.arguments.push_back(function.blocks[all].exit.arguments[parameter]);
    without.arguments.push_back(before);
    const Operand after = Operand::of_var(function.new_var());
    parameters.push_back({Op::parameter, after.var()});
    for (BlockId id = 1; id < function.blocks.size(); ++id) {
      if (id == all) continue;
      Block& block = function.blocks[id];
      for (Instruction& instruction : block.instructions) std::ranges::replace(instruction.arguments, before, after);
      std::ranges::replace(block.exit.arguments, before, after);
    }
  }
  std::vector<Instruction>& instructions = function.blocks[rest].instructions;
  instructions.insert(instructions.begin(), parameters.begin(), parameters.end());
  function.blocks[all].exit = std::move(with_leap);
  function.blocks[0].exit.targets[1] = static_cast<BlockId>(function.blocks.size());
  function.blocks.push_back({{}, std::move(without)});
}

}  // namespace

void add_leaps(Module& module) {
  for (FunctionId id = 0; id < module.functions.size(); ++id) {
    Function& function = module.functions[id];
    const LeapFinder finder(function);
    std::vector<std::pair<BlockId, std::vector<Motion>>> found;
    for (BlockId block = 0; block < function.blocks.size(); ++block) {
      const Exit& exit = function.blocks[block].exit;
      if (exit.kind != Exit::Kind::jump || exit.callee != id) continue;
      if (auto motions = finder.motions(block)) found.emplace_back(block, std::move(*motions));
    }
    for (const auto& [block, motions] : found) add_leap(function, block, motions);
    if (module.relies_on_sorts() && found.size() == 1 && takes_every_round(found[0].second)) {
      leap_only_once(function, found[0].first);
    }
    if (!found.empty()) sort_blocks(function);
  }
}

}  // namespace pleach::internal::ir
