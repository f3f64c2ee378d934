#include "ir/ir.hpp"

#include <stdexcept>

namespace pleach::internal::ir {

void EntityId::throw_wrong_kind() { throw std::logic_error("the id of an IR instruction was read as the wrong type"); }

FunctionId Module::add_function(std::string name, RuleId first_rule, std::uint32_t arity) {
  const LoopId loop = loops.add({{functions.next_id()}});
  return functions.add({std::move(name), std::nullopt, first_rule, IdVector<Var, bool>(arity, true), {}, arity, loop});
}

Packing Module::packing_by(const Instruction& instruction) const {
  if (instruction.op == Op::pack) return packing(instruction.symbol());
  const SortLayout& sort = program->layouts->sort_of(instruction.symbol());
  BitField high = sort.field_at(instruction.amount, sort.bits - instruction.amount);
  high.chain = program->layouts->typings[instruction.symbol()].result;
  return {detail::integer(0), {high, SortLayout().field_at(0, instruction.amount)}};
}

BitField Module::bits_taken_by(const Instruction& instruction) const {
  if (instruction.op == Op::unpack) return packing(instruction.symbol()).fields[instruction.amount];
  if (instruction.op == Op::low_bits) return SortLayout().field_at(0, instruction.amount);
  return SortLayout().field_at(instruction.amount, SortLayout::chain_bits - instruction.amount);
}

FunctionId Module::add_copy(Function original, std::string_view suffix) {
  original.name += suffix;
  original.symbol.reset();
  original.loop = loops.add({{functions.next_id()}});
  return functions.add(std::move(original));
}

}  // namespace pleach::internal::ir
