// The conditions that several languages share, and the look-up of a condition by its name.
#include "codemod/prepare/conditions/conditions.hpp"

#include <stdexcept>

namespace pleach::internal::codemod::conditions {

std::string_view leaf_text(Word leaf) { return as_string(slots_in(leaf)[0]).value_or(""); }

Word first_part(Word term, ResultWalker& walker) {
  const std::vector<Part> parts = walker.parts_of(term);
  return parts.empty() ? empty_list : parts[0].term;
}

bool has_field(Word term, std::string_view field, ResultWalker& walker) {
  const Document& document = walker.document();
  const std::int8_t slot = document.kind_of(term)->slot_of_field[document.language().find_field(field)];
  return slot != no_slot && !walker.flattened(slots_in(term)[static_cast<std::size_t>(slot)]).empty();
}

bool is_operand(const Candidate& it, ResultWalker& /*unused*/) { return it.parent != it.owner; }

namespace {

/// Whether a number has only digits, so that a `.` after it would be read as a decimal point, as in `1.real`.
bool is_plain_digits(const Candidate& it, ResultWalker& /*unused*/) {
  return leaf_text(it.term).find_first_not_of("0123456789_") == std::string_view::npos;
}

bool ends_in_point(const Candidate& it, ResultWalker& /*unused*/) { return leaf_text(it.term).ends_with('.'); }

bool lacks_arguments(const Candidate& it, ResultWalker& walker) {
  if (has_field(it.term, "arguments", walker)) return false;
  const Origin origin = walker.document().origin_of(it.term);
  const NodeId node = walker.source_node(it.term, origin);
  return node == no_node || origin.tree->child(node, "arguments") == no_node;
}

/// Whether an inner `if` with no `else` would take the `else` of the outer one.
bool would_take_else(const Candidate& it, ResultWalker& walker) {
  return has_field(it.owner, "alternative", walker) && !has_field(it.term, "alternative", walker);
}

/// Whether the node is an operator other than `&&` and `||`, which needs parentheses in a C++ `requires` clause.
bool is_not_constraint(const Candidate& it, ResultWalker& walker) {
  const bool is_operator = !walker.document().kind_of(it.term)->operators.empty();
  return is_operator && !is_among(ResultWalker::operator_token_of(walker.parts_of(it.term)), {"&&", "||", "and", "or"});
}

/// Whether the enclosing call looks like a use of a macro, because its name has no lower-case letters.
bool is_in_macro(const Candidate& it, ResultWalker& walker) {
  const Word name = first_part(it.owner, walker);
  return walker.document().is(name, KindRow::is_name) &&
         std::ranges::none_of(leaf_text(name), [](char c) { return c >= 'a' && c <= 'z'; });
}

bool is_outside_call(const Candidate& it, ResultWalker& walker) {
  return !is_among(walker.name(it.grandparent), {"call", "class_definition", "subscript"});
}

}  // namespace

Condition named(std::string_view name) {
  const Named shared = {{"is_operand", is_operand},           {"is_plain_digits", is_plain_digits},
                        {"ends_in_point", ends_in_point},     {"lacks_arguments", lacks_arguments},
                        {"would_take_else", would_take_else}, {"is_not_constraint", is_not_constraint},
                        {"is_in_macro", is_in_macro},         {"is_outside_call", is_outside_call}};
  for (const Named& group : {shared, for_go(), for_java(), for_javascript(), for_rust()}) {
    for (const auto& [each, condition] : group) {
      if (each == name) return condition;
    }
  }
  throw std::logic_error(formatted("a place names the condition `{}`, which does not exist", name));
}

}  // namespace pleach::internal::codemod::conditions
