#include "stratego/lower/path_builder.hpp"

namespace pleach::internal::stratego::lower {

Operand PathBuilder::define(ir::Instruction instruction) {
  vars_.push_back({.is_slot = instruction.op == ir::Op::slot});
  return code_.define(std::move(instruction));
}

Operand PathBuilder::build(SymbolId symbol, Operands arguments) {
  const Operand term = define({.op = ir::Op::build, .id = symbol, .arguments = arguments});
  note(term, {{ir::Shape::Kind::node, symbol}, std::move(arguments), true});
  return term;
}

void PathBuilder::move_to(ir::BlockId block, std::size_t fact_count) {
  code_.move_to(block);
  for (; facts_.size() > fact_count; facts_.pop_back()) vars_[facts_.back().var].fact = nullptr;
}

PathBuilder::Branches PathBuilder::branch(ir::Exit exit, std::size_t targets) {
  return {code_.branch(std::move(exit), targets), facts_.size()};
}

void PathBuilder::enter(const Branches& branches, std::size_t edge) {
  move_to(branches.targets[edge], branches.fact_count);
}

PathBuilder::Branches PathBuilder::select(Operand term, std::vector<ir::Shape> shapes, bool may_be_boxed) {
  const std::size_t targets = shapes.size() + 1;
  return branch({.kind = ir::Exit::Kind::select,
                 .arguments = {term},
                 .shapes = std::move(shapes),
                 .sees_through_boxes = may_be_boxed},
                targets);
}

void PathBuilder::reveal(Operand term, ir::Shape shape) {
  Fact fact{shape};
  const auto symbol = static_cast<SymbolId>(shape.value);
  const std::uint32_t arity = shape.kind == ir::Shape::Kind::node && !literal_in(shape) ? symbols_[symbol].arity : 0;
  for (std::uint32_t i = 0; i < arity; ++i) {
    fact.fields.push_back(define({.op = ir::Op::field, .id = symbol, .amount = i, .arguments = {term}}));
    vars_.back().root = vars_[term.var()].root.value_or(term);
    vars_.back().is_tail = symbol == builtin::cons && i == 1;
  }
  note(term, std::move(fact));
}

void PathBuilder::note(Operand term, Fact fact) {
  vars_[term.var()].fact = &facts_.emplace_back(Noted{term.var(), std::move(fact)}).fact;
}

std::optional<ir::Shape> PathBuilder::shape_of(Operand term) const {
  if (!term.is_var()) return ir::Shape{ir::Shape::Kind::word, term.word()};
  return fact(term) == nullptr ? std::nullopt : std::optional(fact(term)->shape);
}

bool PathBuilder::is_list(Operand term) const {
  const std::optional<ir::Shape> shape = shape_of(term);
  return is_tail(term) || shape == ir::Shape{ir::Shape::Kind::word, detail::constant(builtin::nil)} ||
         shape == ir::Shape{ir::Shape::Kind::node, builtin::cons};
}

void PathBuilder::go_to(Label& label, Operands arguments) {
  if (!label.block) label.block = code_.add_block();
  code_.go_to(*label.block, std::move(arguments));
}

std::optional<Operands> PathBuilder::resume(const Label& label, std::size_t parameters) {
  if (!label.block) return std::nullopt;
  move_to(*label.block, label.fact_count);
  Operands result;
  while (result.size() < parameters) result.push_back(define({ir::Op::parameter}));
  return result;
}

}  // namespace pleach::internal::stratego::lower
