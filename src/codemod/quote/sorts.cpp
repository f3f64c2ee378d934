#include "codemod/quote/sorts.hpp"

#include "codemod/languages/languages.hpp"
#include "codemod/quote/strings.hpp"
#include "codemod/terms/roles.hpp"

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

bool is_literal(Word term, const Kind& kind, const Document& document) {
  if (may_hold_string(kind)) return literal_text(term, document).has_value();
  const bool is_compound = is_among(kind.name, {"composite_literal", "func_literal", "class_literal"});
  return (kind.name.ends_with("_literal") && !is_compound) ||
         is_among(kind.name,
                  {"integer", "float", "number", "regex", "true", "false", "none", "null", "nil", "undefined"});
}

bool is_type(Word term, const Kind& kind, const Document& document) {
  // Python's annotations are expressions, so there the position decides.
  const NodeId node = document.origin_of(term).anchor;
  if (document.language().is_named("python"))
    return node != no_node && is_among(document.tree().field(node), {"type", "return_type"});
  return kind.name.ends_with("_type") || kind.name.ends_with("type_identifier") ||
         kind.name.ends_with("type_specifier") || kind.name == "type_descriptor" ||
         (node != no_node && document.tree().field(node) == "type");
}

}  // namespace

bool has_sort(Word term, Hole::Sort sort, const Document& document) {
  const Kind* kind = document.kind_of(term);
  if (kind == nullptr) return sort == Hole::Sort::any;
  switch (sort) {
    case Hole::Sort::any: break;
    case Hole::Sort::expr:
      return kind->is(KindRow::is_expression) && kind->name != "tokens" && !kind->name.ends_with("_type");
    case Hole::Sort::stmt: return is_statement(term, document);
    case Hole::Sort::name: {
      // A declarator with no value, as in Java's `int a;`, is only its name.
      const std::vector<Word> parts = kind->is(KindRow::is_leaf) ? std::vector{term} : children_in(term, document);
      return (kind->is(KindRow::is_leaf) || kind->name == "variable_declarator") && parts.size() == 1 &&
             document.is(parts[0], KindRow::is_name);
    }
    case Hole::Sort::type: return is_type(term, *kind, document);
    case Hole::Sort::literal: return is_literal(term, *kind, document);
  }
  return true;
}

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
