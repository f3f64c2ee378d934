#include "codemod/terms/roles.hpp"

#include "codemod/languages/languages.hpp"

namespace pleach::internal::codemod {
namespace {

/// Takes the first of `kinds` that the language has, and returns whether the grammar allows a node of that kind in the
/// position of node `id`.
bool admits(const Tree& tree, NodeId id, std::initializer_list<std::string_view> kinds) {
  const Language& language = *tree.language;
  const auto* kind = std::ranges::find_if(kinds, [&](std::string_view each) { return language.has(each); });
  return id != 0 && tree[id].slot != no_slot && kind != kinds.end() &&
         language.admits(tree.kind(tree[id].parent), tree[id].slot, language.find(*kind, false));
}

/// A step for Tree::walk, to the parent if that is a pair of parentheses, a tuple or a list.
NodeId step_to_group(const Tree& tree, NodeId id) {
  const NodeId parent = tree[id].parent;
  const bool is_group = tree.kind(parent).is(KindRow::is_parentheses | KindRow::needs_lone_comma) ||
                        is_among(tree.name(parent), {"list", "list_splat"});
  return is_group ? parent : no_node;
}

/// Whether the node is assigned, updated or deleted, like `a` in `(a, b) = c` or `a++`. Some grammars allow any
/// expression there.
bool is_target(const Tree& tree, NodeId id) {
  id = tree.walk(id, step_to_group);
  const std::string_view owner = tree.name(tree[id].parent);
  if (tree.field(id) == "left") {
    return owner.find("assignment") != std::string_view::npos || owner.starts_with("for_") ||
           is_among(owner, {"short_var_declaration", "range_clause", "receive_statement"});
  }
  return tree.field(id) == "alias" ||
         is_among(owner, {"update_expression", "inc_statement", "dec_statement", "delete_statement"});
}

/// Whether the node has the kind of an expression but is never evaluated, as in TypeScript's type `typeof a`, the
/// condition of an `#if`, or the name of a JSX tag.
bool is_unevaluated(const Tree& tree, NodeId id) {
  id = outermost_expression(tree, id);
  const std::string_view owner = tree.name(tree[id].parent);
  // In C, `F(a);` outside a function is a use of a macro, or a declaration.
  if (owner == "expression_statement" && tree.language->table().has_preprocessor) return !is_in_function(tree, id);
  return is_among(owner, {"type_query", "literal_type"}) || owner.starts_with("preproc_") ||
         (owner.starts_with("jsx_") && tree.field(id) == "name");
}

/// Whether the language forbids replacing node `id` with an arbitrary expression, though the grammar allows it.
/// Examples are the `A` of Java's `A.this` and the `make` of Go's `make([]int, n)`.
bool is_fixed(const Tree& tree, NodeId id) {
  const NodeId parent = tree[id].parent;
  const std::string_view owner = tree.name(parent);
  if (owner == "field_access") return is_among(tree.name(tree[parent].next - 1), {"this", "super"});
  if (owner == "tagged_template" && id != parent + 1) return true;
  if (owner == "sizeof_expression") return tree.kind(id).is(KindRow::is_parentheses);
  if (is_within_optional_chain(tree, id)) return true;
  if (tree.field(id) == "function")
    return is_method(tree, id) || std::ranges::count(tree.language->table().fixed_callees, tree.text_of(tree[id])) > 0;
  // A Rust macro call may expand to statements or items, and a statement such as `if a {}` yields no value.
  const bool is_macro = tree.name(id) == "macro_invocation";
  if (tree.kind(parent).is(KindRow::is_expression_statement))
    return is_macro || tree.kind(id).is(KindRow::needs_no_semicolon);
  return is_macro && tree.kind(parent).is(KindRow::is_block | KindRow::is_prefix_wrapper) && !is_in_function(tree, id);
}

bool is_value_place(const Tree& tree, NodeId id) {
  const NodeId parent = tree[id].parent;
  if (tree.name(parent).starts_with("shorthand_"))
    return tree.field(id) == "value" && !tree.name(tree[parent].parent).ends_with("pattern");
  return admits(tree, id, {"call_expression", "call", "method_invocation", "array"}) && !is_fixed(tree, id) &&
         !is_target(tree, id) && !is_unevaluated(tree, id);
}

bool is_statement_place(const Tree& tree, NodeId id) {
  if (!admits(tree, id, {"for_statement", "expression_statement"}) ||
      tree.kind(tree[id].parent).is(KindRow::is_prefix_wrapper))
    return false;
  // The TypeScript grammar parses a namespace as an expression statement, and the `;` of `declare module "m";` as an
  // empty statement.
  const bool is_empty = tree.name(id) == "empty_statement";
  if (is_empty ? tree.name(tree.sibling_before(id)) == "ambient_declaration"
               : tree[id].next > id + 1 && tree.name(id + 1) == "internal_module")
    return false;
  // Outside a function, C, Go, Java and Rust have only declarations, though their grammars allow statements there.
  return tree.language->table().has_top_level_statements || is_in_function(tree, id);
}

}  // namespace

bool is_value(Word term, const Document& document) {
  const Kind* kind = document.kind_of(term);
  if (kind == nullptr || !kind->is(KindRow::is_expression) || kind->name.ends_with("_type") ||
      is_among(kind->name, {"super", "import", "index_type_query", "tokens"}))
    return false;
  const NodeId place = document.origin_of(term).anchor;
  return place == no_node || (is_value_place(document.tree(), place) && !is_statement(term, document));
}

bool is_statement(Word term, const Document& document) {
  const Kind* kind = document.kind_of(term);
  if (kind == nullptr || kind->name.ends_with("_specifier") || kind->name.starts_with("preproc_") ||
      is_among(kind->name, {"explicit_constructor_invocation", "export_statement", "ambient_declaration", "module",
                            "future_import_statement"})) {
    return false;
  }
  const Language& language = document.language();
  if (kind->name == "import_statement" && !language.is_indented()) return false;
  const NodeId place = document.origin_of(term).anchor;
  // Java's grammar has one kind for both the `switch` statement and the `switch` expression.
  const bool is_switch = kind->is(KindRow::needs_no_semicolon) && language.table().is_terminated && place != no_node;
  return (kind->is(KindRow::is_statement) || kind->name.ends_with("_statement") || is_switch) &&
         (place == no_node || is_statement_place(document.tree(), place));
}

}  // namespace pleach::internal::codemod
