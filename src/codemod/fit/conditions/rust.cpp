// The conditions that rust.toml names.
#include "codemod/fit/conditions/conditions.hpp"
#include "codemod/languages/repairs.hpp"

namespace pleach::internal::codemod::conditions {
namespace {

bool is_macro_without_braces(Word term, Walk& walk) {
  if (walk.name(term) != "macro_invocation") return false;
  const Word body = walk.parts_of(term).back().term;
  return !walk.document().is(body, KindRow::is_leaf) || !leaf_text(body).ends_with('}');
}

bool would_end_statement(const Candidate& it, Walk& walk) {
  return is_operand(it, walk) && !is_macro_without_braces(it.term, walk) &&
         !is_among(walk.name(it.parent), {"field_expression", "try_expression", "await_expression"});
}

bool precedes_else(const Candidate& it, Walk& walk) { return has_field(it.owner, "alternative", walk); }

bool puts_brace_before_else(const Candidate& it, Walk& walk) {
  const bool ends_in_brace = walk.document().is(it.term, KindRow::needs_no_semicolon) ||
                             walk.name(it.term).ends_with("_block") ||
                             is_among(walk.name(it.term), {"struct_expression", "macro_invocation"});
  return ends_in_brace && !is_macro_without_braces(it.term, walk) && precedes_else(it, walk);
}

/// Whether a callee `a.f` was a field and not a method. It then needs parentheses: `(a.f)()` calls a field, and `a.f()`
/// a method.
bool is_no_method(const Candidate& it, Walk& walk) {
  const Origin origin = walk.document().origin_of(it.term);
  const Tree& file = walk.document().tree();
  const bool replaces_method = origin.anchor != no_node && is_method(file, origin.anchor);
  return !replaces_method &&
         !(origin.tree != nullptr && origin.node != no_node && is_method(*origin.tree, origin.node));
}

bool has_label(const Candidate& it, Walk& walk) { return walk.name(first_part(it.term, walk)) == "label"; }

bool lacks_turbofish(const Candidate& it, Walk& walk) {
  return walk.name(it.term) != "generic_type" || Walk::sign_of(walk.parts_of(it.term)) != "::";
}

}  // namespace

Named for_rust() {
  return {{"would_end_statement", would_end_statement},
          {"precedes_else", precedes_else},
          {"puts_brace_before_else", puts_brace_before_else},
          {"is_no_method", is_no_method},
          {"has_label", has_label},
          {"lacks_turbofish", lacks_turbofish}};
}

}  // namespace pleach::internal::codemod::conditions
