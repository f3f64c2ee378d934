// Writes one function of the IR, and remembers what its tests and builds have revealed on the current path.
#pragma once

#include <deque>

#include "ir/ir.hpp"

namespace pleach::internal::stratego::lower {

using ir::Operand;
using Operands = std::vector<Operand>;

/// Lowering gives a string, a real or a wide integer the shape of a node whose symbol is past the last possible one.
/// No such shape reaches the IR.
[[nodiscard]] inline ir::Shape literal_shape(std::uint32_t index) {
  return {ir::Shape::Kind::node, SymbolTable::max_symbols + index};
}

[[nodiscard]] inline std::optional<std::uint32_t> literal_in(ir::Shape shape) {
  if (shape.kind != ir::Shape::Kind::node || shape.value < SymbolTable::max_symbols) return std::nullopt;
  return static_cast<std::uint32_t>(shape.value - SymbolTable::max_symbols);
}

/// What is known of the root of a term.
struct Fact {
  ir::Shape shape;  // A word may stand in a box.
  Operands fields = {};
  bool is_built = false;  // By this function, and so it has no decoration.
};

/// A place where paths meet.
struct Label {
  std::size_t fact_count;  // What was known when it was made holds on each of those paths.
  std::optional<ir::BlockId> block = {};
};

class Builder {
 public:
  /// Each `edge` of a test is entered in turn, in any order.
  struct Branches {
    std::vector<ir::BlockId> targets;
    std::size_t fact_count;
  };

  Builder(ir::Var arity, const SymbolTable& symbols) : symbols_(symbols), vars_(arity), blocks_(1, dead_end()) {}

  /// Moves the code into `function`.
  void complete(ir::Function& function) &&;

  Operand define(ir::Instruction instruction);
  void put(ir::Instruction instruction) { blocks_[current_].instructions.push_back(std::move(instruction)); }
  Operand build(SymbolId symbol, Operands arguments);

  /// Of the current block.
  [[nodiscard]] RuleId& rule() { return blocks_[current_].rule; }

  /// Ends the current block, and with it the path.
  void leave(ir::Exit exit) { blocks_[current_].exit = std::move(exit); }

  /// Ends the current block with a test that has this many targets.
  Branches branch(ir::Exit exit, std::size_t targets);
  void enter(const Branches& branches, std::size_t edge);

  /// A branch for each shape, and a last one for all else.
  Branches select(Operand term, std::vector<ir::Shape> shapes);

  /// Notes that `term` has this shape, and takes it apart.
  const Fact& reveal(Operand term, ir::Shape shape);
  void note(Operand term, Fact fact);

  /// An immediate is its own fact.
  [[nodiscard]] std::optional<ir::Shape> shape_of(Operand term) const;
  [[nodiscard]] const Fact* fact(Operand term) const { return term.is_var() ? vars_[term.var()].fact : nullptr; }

  [[nodiscard]] Label label() const { return {facts_.size()}; }
  void go_to(Label& label, Operands arguments = {});

  /// Goes on at a label, and gives its parameters. Nothing if no path leads there.
  std::optional<Operands> resume(const Label& label, std::size_t parameters = 0);

  [[nodiscard]] bool is_slot(Operand operand) const { return operand.is_var() && vars_[operand.var()].is_slot; }
  [[nodiscard]] bool is_tail(Operand term) const { return term.is_var() && vars_[term.var()].is_tail; }

  /// The outermost term that it was taken out of, or itself.
  [[nodiscard]] Operand root_of(Operand part) const {
    return part.is_var() ? vars_[part.var()].root.value_or(part) : part;
  }

 private:
  struct VarFacts {
    const Fact* fact = nullptr;
    std::optional<Operand> root = {};
    bool is_tail = false;  // Of a list, and so a list.
    bool is_slot = false;
  };

  struct Noted {
    ir::Var var;
    Fact fact;
  };

  [[nodiscard]] static ir::Block dead_end() { return {.instructions = {}, .exit = {ir::Exit::Kind::fail}}; }
  ir::BlockId add_block();
  void move_to(ir::BlockId block, std::size_t fact_count);

  const SymbolTable& symbols_;
  std::vector<VarFacts> vars_;
  std::vector<ir::Block> blocks_;
  ir::BlockId current_ = 0;
  std::deque<Noted> facts_;  // Those of the current path, oldest first.
};

}  // namespace pleach::internal::stratego::lower
