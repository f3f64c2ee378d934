// The conditions that javascript.toml names. Most concern optional chains: in `a?.b.c` a null `a` skips `.c` too, and
// in `(a?.b).c` it does not.
#include "codemod/languages/languages.hpp"
#include "codemod/prepare/conditions/conditions.hpp"

namespace pleach::internal::codemod::conditions {
namespace {

bool is_optional_link(Word term, ResultWalker& walker) {
  return std::ranges::any_of(walker.parts_of(term), [&](const Part& part) {
    return as_string(part.term) == "?." || walker.name(part.term) == "optional_chain";
  });
}

bool starts_longer_chain(const Tree& tree, NodeId node) {
  return node != no_node && node != 0 && tree[node].parent == node - 1 && is_chain_link(tree.name(node - 1));
}

/// Whether the term was written as the start of a longer chain of accesses and calls, like `a.b` in `a.b.c`. For a
/// replacement, whether it has replaced such a start that had a `?.`.
bool was_within_chain(Word term, ResultWalker& walker) {
  const Origin origin = walker.document().origin_of(term);
  const Tree& file = walker.document().tree();
  if (origin.anchor != no_node && (origin.tree != &file || origin.node != origin.anchor))
    return is_within_optional_chain(file, origin.anchor);
  return origin.tree != nullptr && starts_longer_chain(*origin.tree, origin.node);
}

bool is_optional_chain(const Candidate& it, ResultWalker& walker) {
  for (Word term = it.term; is_chain_link(walker.name(term));) {
    if (is_optional_link(term, walker)) return true;
    const Word inner = first_part(term, walker);
    if (walker.name(term) != "non_null_expression" && !was_within_chain(inner, walker)) return false;
    term = inner;
  }
  return false;
}

bool ends_optional_chain(const Candidate& it, ResultWalker& walker) {
  return !was_within_chain(it.term, walker) && !is_optional_link(it.parent, walker) && is_optional_chain(it, walker);
}

/// Whether the `a?.b` of `a?.b!.c` needs parentheses, because it was not written as part of that chain. Without them
/// its `?.` would skip `.c` too.
bool ends_asserted_chain(const Candidate& it, ResultWalker& walker) {
  return is_chain_link(walker.name(it.grandparent)) && first_part(it.grandparent, walker) == it.parent &&
         !is_optional_link(it.grandparent, walker) && !was_within_chain(it.term, walker) &&
         is_optional_chain(it, walker);
}

/// After `export default`, a function or class is a declaration. So it needs parentheses if it starts a longer
/// expression, or replaces an expression of another kind.
bool was_not_declaration(const Candidate& it, ResultWalker& walker) {
  const NodeId old = walker.document().origin_of(it.term).anchor;
  return is_operand(it, walker) ||
         (old != no_node &&
          !is_among(walker.document().tree().name(old), {"function_expression", "generator_function", "class"}));
}

bool ends_in_arrow(const Candidate& it, ResultWalker& walker) {
  return walker.name(walker.parts_of(it.term).back().term) == "arrow_function";
}

bool is_not_markup(const Candidate& it, ResultWalker& walker) {
  if (walker.name(it.term).starts_with("jsx_")) return false;
  return walker.name(it.parent) != "jsx_attribute" ||
         (walker.name(it.term) != "string" && first_part(it.parent, walker) != it.term);
}

}  // namespace

Named for_javascript() {
  return {{"is_optional_chain", is_optional_chain},
          {"ends_optional_chain", ends_optional_chain},
          {"ends_asserted_chain", ends_asserted_chain},
          {"was_not_declaration", was_not_declaration},
          {"ends_in_arrow", ends_in_arrow},
          {"is_not_markup", is_not_markup}};
}

}  // namespace pleach::internal::codemod::conditions
