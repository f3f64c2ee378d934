#include "stratego/lower/builder.hpp"

namespace pleach::internal::stratego::lower {

void Builder::complete(ir::Function& function) && {
  function.blocks = std::move(blocks_);
  function.var_count = static_cast<ir::Var>(vars_.size());
}

Operand Builder::define(ir::Instruction instruction) {
  const auto var = static_cast<ir::Var>(vars_.size());
  vars_.push_back({.is_slot = instruction.op == ir::Op::slot});
  instruction.result = var;
  put(std::move(instruction));
  return Operand::of_var(var);
}

Operand Builder::build(SymbolId symbol, Operands arguments) {
  const Operand term = define({.op = ir::Op::build, .id = symbol, .arguments = arguments});
  note(term, {{ir::Shape::Kind::node, symbol}, std::move(arguments), true});
  return term;
}

ir::BlockId Builder::add_block() {
  blocks_.push_back(dead_end());
  return static_cast<ir::BlockId>(blocks_.size() - 1);
}

void Builder::move_to(ir::BlockId block, std::size_t fact_count) {
  current_ = block;
  for (; facts_.size() > fact_count; facts_.pop_back()) vars_[facts_.back().var].fact = nullptr;
}

Builder::Branches Builder::branch(ir::Exit exit, std::size_t targets) {
  while (exit.targets.size() < targets) exit.targets.push_back(add_block());
  Branches result{exit.targets, facts_.size()};
  leave(std::move(exit));
  return result;
}

void Builder::enter(const Branches& branches, std::size_t edge) {
  move_to(branches.targets[edge], branches.fact_count);
}

Builder::Branches Builder::select(Operand term, std::vector<ir::Shape> shapes) {
  const std::size_t targets = shapes.size() + 1;
  return branch(
      {.kind = ir::Exit::Kind::select, .arguments = {term}, .shapes = std::move(shapes), .sees_through_boxes = true},
      targets);
}

const Fact& Builder::reveal(Operand term, ir::Shape shape) {
  Fact fact{shape};
  const auto symbol = static_cast<SymbolId>(shape.value);
  const std::uint32_t arity = shape.kind == ir::Shape::Kind::node && !literal_in(shape) ? symbols_[symbol].arity : 0;
  for (std::uint32_t i = 0; i < arity; ++i) {
    fact.fields.push_back(define({.op = ir::Op::field, .id = symbol, .amount = i, .arguments = {term}}));
    vars_.back().root = vars_[term.var()].root.value_or(term);
    vars_.back().is_tail = symbol == builtin::cons && i == 1;
  }
  note(term, std::move(fact));
  return facts_.back().fact;
}

void Builder::note(Operand term, Fact fact) {
  vars_[term.var()].fact = &facts_.emplace_back(Noted{term.var(), std::move(fact)}).fact;
}

std::optional<ir::Shape> Builder::shape_of(Operand term) const {
  if (!term.is_var()) return ir::Shape{ir::Shape::Kind::word, term.word()};
  return fact(term) == nullptr ? std::nullopt : std::optional(fact(term)->shape);
}

void Builder::go_to(Label& label, Operands arguments) {
  if (!label.block) label.block = add_block();
  leave({.kind = ir::Exit::Kind::go_to, .arguments = std::move(arguments), .targets = {*label.block}});
}

std::optional<Operands> Builder::resume(const Label& label, std::size_t parameters) {
  if (!label.block) return std::nullopt;
  move_to(*label.block, label.fact_count);
  Operands result;
  while (result.size() < parameters) result.push_back(define({ir::Op::parameter}));
  return result;
}

}  // namespace pleach::internal::stratego::lower
