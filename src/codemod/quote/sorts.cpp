#include "codemod/quote/sorts.hpp"

#include "codemod/languages/languages.hpp"

namespace pleach::internal::codemod {
namespace {

bool was_method(Word term, const Document& document) {
  const Origin origin = document.origin_of(term);
  return origin.tree != nullptr && origin.node != no_node && is_method(*origin.tree, origin.node);
}

/// Whether the term was the function of a call in the file. That need not be an expression: the C++ grammar takes a
/// `requires` clause before a parenthesis for a callee.
bool was_callee(Word term, const Document& document) {
  const NodeId node = document.origin_of(term).anchor;
  return node != no_node && document.tree().field(node) == "function";
}

}  // namespace

std::string sort_error(const Reading& reading, std::span<const Word> values, Word redex, const Document& document) {
  const Tree& tree = reading.tree;
  const bool is_root = reading.piece.type == Piece::Type::hole;
  for (const Hole& hole : reading.holes) {
    const Word value = values[hole.variable];
    const Kind* kind = document.kind_of(value);
    if (kind == nullptr || hole.node == no_node) continue;
    std::string found;
    if (kind->is(KindRow::is_fragment) && !was_callee(value, document)) {
      const bool wants_expression =
          is_root ? document.is(redex, KindRow::is_expression)
                  : tree.kind(hole.node).is(KindRow::is_expression) && tree.slot_of(hole.node).has(SlotRow::is_operand);
      if (wants_expression) found = in_words(kind->name);
    } else if (was_method(value, document) &&
               !(is_root ? was_method(redex, document) : tree.field(hole.node) == "function")) {
      found = "a method";
    }
    if (!found.empty()) return formatted("`{}` is {}, and stands where an expression must", hole.span.text(), found);
  }
  return {};
}

}  // namespace pleach::internal::codemod
