// Iteration: recursion on a counter runs upwards, as a loop.
//
// Take times(X, s(Y)) = plus(times(X, Y), X). The descent only counts, and with sorts it is sure to end at zero. So
// the function can start at zero, and apply the rest of the rule once for each step back up.
//
// The gain is memory rather than time: the function needs no stack, however large the numeral is.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

constexpr std::size_t max_iterated_size = 200;

/// A call by which a function recurs with one counter decremented, and all other arguments unchanged.
struct CountingCall {
  Var counter;
  FamilyId family;
  BlockId block;
  std::size_t call;
};

/// Whether the block only applies constructors to the result of its instruction number `call`, and returns. The passes
/// in loops.cpp and leaps.cpp handle such a call, so this pass need not.
bool is_only_wrapped(const Block& block, std::size_t call) {
  const Operand result = Operand::of_var(*block.instructions[call].result);
  return block.exit.kind == Exit::Kind::result && std::ranges::all_of(block.instructions, [&](const Instruction& each) {
           return each.op == Op::build || each.op == Op::successor || std::ranges::count(each.arguments, result) == 0;
         });
}

std::optional<CountingCall> find_counting_call(const Function& function, FunctionId id) {
  const Exit& test = function.blocks[entry_block].exit;
  if (!function.blocks[entry_block].instructions.empty() || test.kind != Exit::Kind::select || !test.is_exhaustive() ||
      test.shapes.size() != 2 || test.shapes[1].kind != Shape::Kind::successor) {
    return std::nullopt;
  }
  const Block& step = function.blocks[test.targets[1]];
  const auto is_own_call = [&](const Instruction& each) { return each.op == Op::call && each.callee() == id; };
  const auto call = std::ranges::find_if(step.instructions, is_own_call);
  if (call == step.instructions.end()) return std::nullopt;
  const CountingCall descent{test.arguments[0].var(), static_cast<FamilyId>(test.shapes[1].value), test.targets[1],
                             static_cast<std::size_t>(call - step.instructions.begin())};
  const IdVector<Var, const Instruction*> definition = definitions(function);
  for (const Var parameter : function.parameters()) {
    const Operand argument = call->arguments[index_of(parameter)];
    const Instruction* source = argument.is_var() ? definition[argument.var()] : nullptr;
    const bool is_lowered = source != nullptr && source->op == Op::predecessor && source->arguments == test.arguments;
    if (parameter == descent.counter ? !is_lowered : argument != Operand::of_var(parameter)) return std::nullopt;
  }
  return is_only_wrapped(step, descent.call) ? std::nullopt : std::optional(descent);
}

/// Returns a copy of `function` with only its recursive case. The copy does not make the recursive call, but takes that
/// call's result as a further parameter of its entry block.
Function recursive_case(Function function, const CountingCall& descent) {
  std::vector<Instruction>& instructions = function.blocks[descent.block].instructions;
  const Var known = *instructions[descent.call].result;
  instructions.erase(instructions.begin() + static_cast<std::ptrdiff_t>(descent.call));
  Builder code(function);
  code.prepend_parameters({&known, 1});
  code.go_to(descent.block);
  return function;
}

/// Adds the function f_upwards(arguments..., goal, known), where `known` is f(arguments...). It increments the counter
/// among the arguments until that equals `goal`, and returns the value of f there.
FunctionId add_ascent(Module& module, FunctionId original, const CountingCall& descent) {
  const Function step = recursive_case(module.functions[original], descent);
  const FunctionId id = module.add_function(step.name + "_upwards", step.first_rule, step.arity() + 2);
  Function& ascent = module.functions[id];
  ascent.typing = step.typing;
  ascent.typing.arguments.push_back(step.typing.arguments[index_of(descent.counter)]);
  ascent.typing.arguments.push_back(step.typing.result);

  Builder code(ascent);
  Operands arguments = code.parameters();
  const Operand goal = arguments[step.arity()];
  const Operand known = arguments[step.arity() + 1];
  arguments.erase(arguments.begin() + step.arity(), arguments.end());
  Operand& counter = arguments[index_of(descent.counter)];
  const std::vector<BlockId> is_done = code.branch({Exit::Kind::if_equal, {counter, goal}});
  code.move_to(is_done[0]);
  code.return_value(known);

  code.move_to(is_done[1]);
  const RuleId rule = code.block().rule = step.blocks[descent.block].rule;
  counter = code.define({.op = Op::successor, .id = descent.family, .amount = 1, .arguments = {counter}});
  const auto arguments_and = [&](std::initializer_list<Operand> more) {
    Operands all = arguments;
    all.insert(all.end(), more);
    return all;
  };
  const BlockId again = code.add_block(rule);
  code.inline_body(step, arguments_and({known}), again);

  code.move_to(again);
  const Operand next = code.define({Op::parameter});
  code.return_value(code.define({.op = Op::call, .id = id, .arguments = arguments_and({goal, next})}));
  sort_blocks(ascent);
  merge_blocks(ascent);
  simplify(module, ascent);
  return id;
}

/// Replaces the recursive case of `function` (whose id is `id`) by a call of `ascent`, the function from add_ascent(),
/// that counts up from zero.
void start_at_zero(Function& function, FunctionId id, FunctionId ascent, const CountingCall& descent) {
  Builder code(function);
  Operands arguments = code.parameters();
  arguments[index_of(descent.counter)] = Operand::of_word(detail::counter(descent.family, 0));
  const Block& zero_case = function.blocks[code.block().exit.targets[0]];
  code.move_to(descent.block);
  code.block() = {{}, {Exit::Kind::fail}, code.block().rule};

  const auto value_at_zero = [&] {
    // The result for zero is usually an argument or a constant, which needs no call.
    if (zero_case.instructions.empty() && zero_case.exit.kind == Exit::Kind::result) {
      const Operand result = zero_case.exit.arguments[0];
      return result.is_var() ? arguments[index_of(result.var())] : result;
    }
    return code.define({.op = Op::call, .id = id, .arguments = arguments});
  };
  arguments.insert(arguments.end(), {Operand::of_var(descent.counter), value_at_zero()});
  code.return_value(code.define({.op = Op::call, .id = ascent, .arguments = arguments}));
  sort_blocks(function);
}

}  // namespace

void iterate_counters(Module& module) {
  for (const FunctionId id : module.functions.ids()) {
    if (size_of(module.functions[id]) > max_iterated_size) continue;
    const std::optional<CountingCall> descent = find_counting_call(module.functions[id], id);
    if (!descent) continue;
    const FunctionId ascent = add_ascent(module, id, *descent);
    start_at_zero(module.functions[id], id, ascent, *descent);
  }
}

}  // namespace pleach::internal::ir
