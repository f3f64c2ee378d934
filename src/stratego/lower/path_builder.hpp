// Drives an ir::Builder, and tracks what is known of each term on the current path: the shapes that tests have found,
// and the parts of terms that were built or matched. Lowering uses that to decide later matches at compile time.
#pragma once

#include <deque>

#include "ir/builder.hpp"

namespace pleach::internal::stratego::lower {

using ir::Operand;
using ir::Operands;

/// Returns a pseudo-shape for literal number `index` (a string, a real or a wide integer): that of a node whose symbol
/// is past the last possible one. No such shape reaches the IR.
[[nodiscard]] inline ir::Shape literal_shape(std::uint32_t index) {
  return {ir::Shape::Kind::node, SymbolTable::max_symbols + index};
}

[[nodiscard]] inline std::optional<std::uint32_t> literal_in(ir::Shape shape) {
  if (shape.kind != ir::Shape::Kind::node || shape.value < SymbolTable::max_symbols) return std::nullopt;
  return static_cast<std::uint32_t>(shape.value - SymbolTable::max_symbols);
}

/// What is known of the root of a term.
struct Fact {
  ir::Shape shape;  // If this is an immediate, the term may also be a node that wraps it to hold a decoration.
  Operands fields = {};
  bool is_built = false;    // This function built the term, so it has no decoration.
  bool is_literal = false;  // The term is a literal of the program itself, and so has no decoration either.
};

/// A place where paths meet. Its block is added when the first path goes to it.
struct Label {
  std::size_t fact_count;  // How many facts were known when the label was made. Those hold on every path to it.
  std::optional<ir::BlockId> block = {};
};

class PathBuilder {
 public:
  /// The target blocks of a test. Call enter() to write each of them, in any order.
  struct Branches {
    std::vector<ir::BlockId> targets;
    std::size_t fact_count;
  };

  /// Starts writing `function`, which must have no blocks yet.
  PathBuilder(ir::Function& function, const SymbolTable& symbols)
      : symbols_(symbols), code_(function), vars_(function.arity()) {}

  [[nodiscard]] Operands parameters() const { return code_.parameters(); }

  Operand define(ir::Instruction instruction);
  void put(ir::Instruction instruction) { code_.put(std::move(instruction)); }
  Operand build(SymbolId symbol, Operands arguments);

  /// The site that messages name for the current block.
  [[nodiscard]] RuleId& rule() { return code_.block().rule; }

  /// Ends the current block with `exit`, which leaves the function.
  void leave(ir::Exit exit) { code_.end(std::move(exit)); }

  /// Ends the current block with a test that has this many targets.
  Branches branch(ir::Exit exit, std::size_t targets);

  /// Continues at one target of a test, and forgets what has been learnt since the test.
  void enter(const Branches& branches, std::size_t edge);

  /// Ends the current block with a select that has a target for each shape, and a last one for any other term.
  /// `may_be_boxed` is false for a `term` that is sure to have no decoration.
  Branches select(Operand term, std::vector<ir::Shape> shapes, bool may_be_boxed = true);

  /// Records that `term` has this shape, and emits a `field` instruction for each of its arguments.
  void reveal(Operand term, ir::Shape shape);
  void note(Operand term, Fact fact);

  /// Returns the shape of `term`, if it is an immediate or was built or matched on the current path.
  [[nodiscard]] std::optional<ir::Shape> shape_of(Operand term) const;
  [[nodiscard]] const Fact* fact(Operand term) const { return term.is_var() ? vars_[term.var()].fact : nullptr; }

  [[nodiscard]] Label label() const { return {facts_.size()}; }
  void go_to(Label& label, Operands arguments = {});

  /// Makes the label's block the current one, and returns its parameters. Returns nothing if no path leads there.
  std::optional<Operands> resume(const Label& label, std::size_t parameters = 0);

  [[nodiscard]] bool is_slot(Operand operand) const { return operand.is_var() && vars_[operand.var()].is_slot; }
  [[nodiscard]] bool is_tail(Operand term) const { return term.is_var() && vars_[term.var()].is_tail; }
  [[nodiscard]] bool is_built(Operand term) const { return fact(term) != nullptr && fact(term)->is_built; }

  /// Whether `term` is known to be a list on the current path.
  [[nodiscard]] bool is_list(Operand term) const;

  /// The outermost term that `part` was projected from, or `part` itself.
  [[nodiscard]] Operand root_of(Operand part) const {
    return part.is_var() ? vars_[part.var()].root.value_or(part) : part;
  }

 private:
  struct VarFacts {
    const Fact* fact = nullptr;
    std::optional<Operand> root = {};
    bool is_tail = false;  // The term was loaded as the tail of a list, and so is a list itself.
    bool is_slot = false;
  };

  struct Noted {
    ir::Var var;
    Fact fact;
  };

  void move_to(ir::BlockId block, std::size_t fact_count);

  const SymbolTable& symbols_;
  ir::Builder code_;
  IdVector<ir::Var, VarFacts> vars_;
  std::deque<Noted> facts_;  // What is known of terms on the current path, oldest first.
};

}  // namespace pleach::internal::stratego::lower
