// The conditions that rust.toml names.
#include "codemod/languages/languages.hpp"
#include "codemod/prepare/conditions/conditions.hpp"

namespace pleach::internal::codemod::conditions {
namespace {

bool is_macro_without_braces(Word term, ResultWalker& walker) {
  if (walker.name(term) != "macro_invocation") return false;
  const Word body = walker.parts_of(term).back().term;
  if (walker.document().is(body, KindRow::is_leaf)) return !leaf_text(body).ends_with('}');
  const Origin origin = walker.document().origin_of(body);
  return walker.source_node(body, origin) == no_node ||
         !origin.tree->text_of((*origin.tree)[origin.node]).ends_with('}');
}

bool would_end_statement(const Candidate& it, ResultWalker& walker) {
  return is_operand(it, walker) && !is_macro_without_braces(it.term, walker) &&
         !is_among(walker.name(it.parent), {"field_expression", "try_expression", "await_expression"});
}

bool precedes_else(const Candidate& it, ResultWalker& walker) { return has_field(it.owner, "alternative", walker); }

bool puts_brace_before_else(const Candidate& it, ResultWalker& walker) {
  const bool ends_in_brace = walker.document().is(it.term, KindRow::needs_no_semicolon) ||
                             walker.name(it.term).ends_with("_block") ||
                             is_among(walker.name(it.term), {"struct_expression", "macro_invocation"});
  return ends_in_brace && !is_macro_without_braces(it.term, walker) && precedes_else(it, walker);
}

/// Whether an `a.f` that is now called was written as a field access, and not as part of a method call. It then needs
/// parentheses: `(a.f)()` calls a field, and `a.f()` a method.
bool is_not_method(const Candidate& it, ResultWalker& walker) {
  const Origin origin = walker.document().origin_of(it.term);
  const Tree& file = walker.document().tree();
  const bool replaces_method = origin.anchor != no_node && is_method(file, origin.anchor);
  return !replaces_method &&
         !(origin.tree != nullptr && origin.node != no_node && is_method(*origin.tree, origin.node));
}

bool has_label(const Candidate& it, ResultWalker& walker) {
  return walker.name(first_part(it.term, walker)) == "label";
}

bool lacks_turbofish(const Candidate& it, ResultWalker& walker) {
  return walker.name(it.term) != "generic_type" || ResultWalker::operator_token_of(walker.parts_of(it.term)) != "::";
}

}  // namespace

Named for_rust() {
  return {{"would_end_statement", would_end_statement},
          {"precedes_else", precedes_else},
          {"puts_brace_before_else", puts_brace_before_else},
          {"is_not_method", is_not_method},
          {"has_label", has_label},
          {"lacks_turbofish", lacks_turbofish}};
}

}  // namespace pleach::internal::codemod::conditions
