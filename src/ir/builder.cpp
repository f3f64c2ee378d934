#include "ir/builder.hpp"

namespace pleach::internal::ir {

Builder::Builder(Function& function) : function_(function) {
  if (function.blocks.empty()) add_block();
}

Operands Builder::parameters() const {
  Operands operands;
  for (const Var parameter : function_.parameters()) operands.push_back(Operand::of_var(parameter));
  return operands;
}

BlockId Builder::add_block(RuleId rule) { return function_.blocks.add({{}, {Exit::Kind::fail}, rule}); }

Operand Builder::define(Instruction instruction) {
  const Var result = instruction.result ? *instruction.result : function_.new_var();
  instruction.result = result;
  put(std::move(instruction));
  return Operand::of_var(result);
}

void Builder::prepend_parameters(std::span<const Var> vars) {
  std::vector<Instruction>& instructions = block().instructions;
  instructions.insert(instructions.begin(), vars.size(), {Op::parameter});
  for (std::size_t i = 0; i < vars.size(); ++i) instructions[i].result = vars[i];
}

BlockId Builder::split_at(std::size_t index) {
  Block& first = block();
  const auto place = first.instructions.begin() + static_cast<std::ptrdiff_t>(index);
  Block rest{{std::make_move_iterator(place), std::make_move_iterator(first.instructions.end())},
             std::exchange(first.exit, {Exit::Kind::fail}),
             first.rule,
             first.is_committed};
  first.instructions.erase(place, first.instructions.end());
  return function_.blocks.add(std::move(rest));
}

std::vector<BlockId> Builder::branch(Exit test, std::size_t count) {
  while (test.targets.size() < count) test.targets.push_back(add_block());
  end(std::move(test));
  return block().exit.targets;
}

void Builder::inline_body(const Function& callee, Operands arguments, std::optional<BlockId> continuation) {
  const Var first_var{std::exchange(function_.var_count, function_.var_count + callee.var_count)};
  const auto renamed = [&](Var var) { return after(first_var, index_of(var)); };
  const BlockId body = function_.blocks.next_id();
  for (Block copy : callee.blocks) {
    rename_variables(copy, renamed);
    for (BlockId& target : copy.exit.targets) target = after(body, index_of(target));
    if (continuation && copy.exit.kind == Exit::Kind::result) {
      copy.exit = {Exit::Kind::go_to, std::move(copy.exit.arguments), {*continuation}};
    }
    function_.blocks.add(std::move(copy));
  }
  go_to(body, std::move(arguments));

  std::vector<Var> vars;
  for (const Var parameter : callee.parameters()) vars.push_back(renamed(parameter));
  const BlockId caller = std::exchange(current_, body);
  prepend_parameters(vars);
  move_to(caller);
}

}  // namespace pleach::internal::ir
