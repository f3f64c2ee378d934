// Iteration: recursion on a counter runs upwards, as a loop.
//
// Take times(X, s(Y)) = plus(times(X, Y), X). The way down does nothing but count, and with sorts it is sure to end at
// zero. So the function can start there, and apply the rest of the rule once for each step back up, with no stack.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

constexpr std::size_t max_iterated_size = 200;

/// Where a function calls itself with one counter lowered, and all else as it was.
struct Descent {
  Var counter;
  FamilyId family;
  BlockId block;
  std::size_t call;
};

/// Such a call becomes a jump anyway, and may even leap.
bool is_only_wrapped(const Block& block, std::size_t call) {
  const Operand result = Operand::of_var(*block.instructions[call].result);
  return block.exit.kind == Exit::Kind::result && std::ranges::all_of(block.instructions, [&](const Instruction& each) {
           return each.op == Op::build || each.op == Op::successor || std::ranges::count(each.arguments, result) == 0;
         });
}

std::optional<Descent> find_descent(const Function& function, FunctionId id) {
  const Exit& test = function.blocks[0].exit;
  if (!function.blocks[0].instructions.empty() || test.kind != Exit::Kind::select || !test.is_exhaustive() ||
      test.shapes.size() != 2 || test.shapes[1].kind != Shape::Kind::successor) {
    return std::nullopt;
  }
  const Block& step = function.blocks[test.targets[1]];
  const auto is_own_call = [&](const Instruction& each) { return each.op == Op::call && each.id == id; };
  const auto call = std::ranges::find_if(step.instructions, is_own_call);
  if (call == step.instructions.end()) return std::nullopt;
  const Descent descent{test.arguments[0].var(), static_cast<FamilyId>(test.shapes[1].value), test.targets[1],
                        static_cast<std::size_t>(call - step.instructions.begin())};
  const std::vector<const Instruction*> definition = definitions(function);
  for (Var i = 0; i < function.arity(); ++i) {
    const Operand argument = call->arguments[i];
    const Instruction* source = argument.is_var() ? definition[argument.var()] : nullptr;
    const bool is_lowered = source != nullptr && source->op == Op::predecessor && source->arguments == test.arguments;
    if (i == descent.counter ? !is_lowered : argument != Operand::of_var(i)) return std::nullopt;
  }
  return is_only_wrapped(step, descent.call) ? std::nullopt : std::optional(descent);
}

/// (arguments..., goal, result): the result for the counter among the arguments is known, and `goal` is wanted.
FunctionId add_ascent(Module& module, FunctionId original, const Descent& descent) {
  Function step = module.functions[original];
  const FunctionId id = module.add_function(step.name + "_upwards", step.first_rule, step.arity() + 2);
  Function& ascent = module.functions[id];
  ascent.takes_word = step.takes_word;
  ascent.takes_word.insert(ascent.takes_word.end(), {true, step.yields_word});
  ascent.yields_word = step.yields_word;
  const Operand reached = Operand::of_var(descent.counter);
  const Operand goal = Operand::of_var(step.arity());
  const Operand known = Operand::of_var(step.arity() + 1);
  const Instruction count{Op::successor, ascent.new_var(), descent.family, 1, {reached}};
  std::vector<Operand> next;
  for (Var i = 0; i < step.arity(); ++i) next.push_back(Operand::of_var(i == descent.counter ? *count.result : i));

  const Var stepped = ascent.new_var();
  Instruction again{Op::call, ascent.new_var(), id, 0, next};
  again.arguments.insert(again.arguments.end(), {goal, Operand::of_var(stepped)});
  const RuleId rule = step.blocks[descent.block].rule;
  ascent.blocks = {{{}, {Exit::Kind::if_equal, {reached, goal}, {1, 2}}},
                   {{}, {Exit::Kind::result, {known}}},
                   {{count}, {Exit::Kind::go_to, next, {4}}, rule},
                   {{{Op::parameter, stepped}, again}, {Exit::Kind::result, {Operand::of_var(*again.result)}}, rule}};

  // In the copy of the body, the known result comes in as the call's.
  step.blocks[0].exit = {Exit::Kind::go_to, {}, {descent.block}};
  std::vector<Instruction>& instructions = step.blocks[descent.block].instructions;
  const auto call = instructions.begin() + static_cast<std::ptrdiff_t>(descent.call);
  step.blocks[0].instructions = {{Op::parameter, call->result}};
  ascent.blocks[2].exit.arguments.push_back(known);
  instructions.erase(call);
  append_body(ascent, step);
  for (Block& block : std::span(ascent.blocks).subspan(4)) {
    if (block.exit.kind == Exit::Kind::result) block.exit = {Exit::Kind::go_to, std::move(block.exit.arguments), {3}};
  }
  sort_blocks(ascent);
  straighten(ascent);
  simplify(module, ascent);
  return id;
}

void start_at_zero(Function& function, FunctionId id, FunctionId ascent, const Descent& descent) {
  std::vector<Operand> at_zero;
  for (Var i = 0; i < function.arity(); ++i) at_zero.push_back(Operand::of_var(i));
  at_zero[descent.counter] = Operand::of_word(detail::counter(descent.family, 0));
  const Instruction base{Op::call, function.new_var(), id, 0, at_zero};
  Instruction rest{Op::call, function.new_var(), ascent, 0, at_zero};
  rest.arguments.insert(rest.arguments.end(), {Operand::of_var(descent.counter), Operand::of_var(*base.result)});
  Block& step = function.blocks[descent.block];
  step = {{base, rest}, {Exit::Kind::result, {Operand::of_var(*rest.result)}}, step.rule};

  // The case of zero is mostly one of the arguments or a constant, which needs no call.
  const Block& zero = function.blocks[function.blocks[0].exit.targets[0]];
  if (zero.instructions.empty() && zero.exit.kind == Exit::Kind::result) {
    const Operand result = zero.exit.arguments[0];
    rest.arguments.back() = result.is_var() ? at_zero[result.var()] : result;
    step.instructions = {rest};
  }
  sort_blocks(function);
}

}  // namespace

void iterate_counters(Module& module) {
  const auto count = static_cast<FunctionId>(module.functions.size());
  for (FunctionId id = 0; id < count; ++id) {
    if (size_of(module.functions[id]) > max_iterated_size) continue;
    const std::optional<Descent> descent = find_descent(module.functions[id], id);
    if (!descent) continue;
    const FunctionId ascent = add_ascent(module, id, *descent);
    start_at_zero(module.functions[id], id, ascent, *descent);
  }
}

}  // namespace pleach::internal::ir
