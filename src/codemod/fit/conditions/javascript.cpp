// The conditions that javascript.toml names. Most concern optional chains: in `a?.b.c` a null `a` skips `.c` too, and
// in `(a?.b).c` it does not.
#include "codemod/fit/conditions/conditions.hpp"
#include "codemod/languages/repairs.hpp"

namespace pleach::internal::codemod::conditions {
namespace {

bool is_optional_link(Word term, Walk& walk) {
  return std::ranges::any_of(walk.parts_of(term), [&](const Part& part) {
    return as_string(part.term) == "?." || walk.name(part.term) == "optional_chain";
  });
}

bool starts_longer_chain(const Tree& tree, NodeId node) {
  return node != no_node && node != 0 && tree[node].parent == node - 1 && is_chain_link(tree.name(node - 1));
}

/// Whether the term was written as the start of a longer chain, or has replaced such a start that had a `?.`.
bool was_within_chain(Word term, Walk& walk) {
  const Origin origin = walk.document().origin_of(term);
  const Tree& file = walk.document().tree();
  if (origin.anchor != no_node && (origin.tree != &file || origin.node != origin.anchor))
    return is_within_optional_chain(file, origin.anchor);
  return origin.tree != nullptr && starts_longer_chain(*origin.tree, origin.node);
}

bool is_optional_chain(const Candidate& it, Walk& walk) {
  for (Word term = it.term; is_chain_link(walk.name(term));) {
    if (is_optional_link(term, walk)) return true;
    const Word inner = first_part(term, walk);
    if (walk.name(term) != "non_null_expression" && !was_within_chain(inner, walk)) return false;
    term = inner;
  }
  return false;
}

bool ends_optional_chain(const Candidate& it, Walk& walk) {
  return !was_within_chain(it.term, walk) && !is_optional_link(it.parent, walk) && is_optional_chain(it, walk);
}

/// Like ends_optional_chain, but looks through a `!`, since `a?.b!.c` is still one chain.
bool ends_asserted_chain(const Candidate& it, Walk& walk) {
  return is_chain_link(walk.name(it.grandparent)) && first_part(it.grandparent, walk) == it.parent &&
         !is_optional_link(it.grandparent, walk) && !was_within_chain(it.term, walk) && is_optional_chain(it, walk);
}

/// After `export default`, a function or class is a declaration. So it needs parentheses if it starts a longer
/// expression, or replaces an expression of another kind.
bool was_no_declaration(const Candidate& it, Walk& walk) {
  const NodeId old = walk.document().origin_of(it.term).anchor;
  return is_operand(it, walk) || (old != no_node && !is_among(walk.document().tree().name(old),
                                                              {"function_expression", "generator_function", "class"}));
}

bool ends_in_arrow(const Candidate& it, Walk& walk) {
  return walk.name(walk.parts_of(it.term).back().term) == "arrow_function";
}

bool is_no_markup(const Candidate& it, Walk& walk) {
  if (walk.name(it.term).starts_with("jsx_")) return false;
  return walk.name(it.parent) != "jsx_attribute" ||
         (walk.name(it.term) != "string" && first_part(it.parent, walk) != it.term);
}

}  // namespace

Named for_javascript() {
  return {{"is_optional_chain", is_optional_chain},
          {"ends_optional_chain", ends_optional_chain},
          {"ends_asserted_chain", ends_asserted_chain},
          {"was_no_declaration", was_no_declaration},
          {"ends_in_arrow", ends_in_arrow},
          {"is_no_markup", is_no_markup}};
}

}  // namespace pleach::internal::codemod::conditions
