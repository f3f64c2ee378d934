// Rust: attributes belong to what follows them, a block's last expression is no statement, and shorthand fields.
#include "code/languages/repairs.hpp"

namespace pleach::code {
namespace rust {
namespace {

/// These words are keywords only in some places, and the grammar takes them for keywords in more.
void mask(Mask& mask) {
  mask.for_each_word("try", [&](std::size_t at, std::string_view rest) {
    if (rest.starts_with('!')) mask.put(at, "T");
  });
  mask.for_each_word("raw", [&](std::size_t at, std::string_view rest) {
    if (!rest.starts_with("const") && !rest.starts_with("mut")) mask.put(at, "R");
  });
}

void attach_attributes(TreeEditor& editor, NodeId list) { attach_prefixes(editor, list, "attribute_item", "attributed"); }

void read_block(TreeEditor& editor, NodeId block) {
  const Tree& tree = editor.tree();
  const NodeId last = tree.sibling_before(tree[block].next - 1);
  if (editor.kind(last) == "expression_statement" && !tree.is_unread(last) && editor.first(last) == editor.last(last))
    editor.assign(last, editor.first(last));
  attach_attributes(editor, block);
}

void expand_initializer(TreeEditor& editor, NodeId id) {
  TreeEditor::Ids parts = editor.children(id);
  expand_shorthand(editor, parts.back(), "shorthand_field", "field", "field_identifier");
  if (parts.size() == 1) return editor.assign(id, parts[0]);
  editor.reshape(id, "attributed", std::move(parts));
}

void expand_pattern(TreeEditor& editor, NodeId id) { expand_shorthand(editor, id, "shorthand_field", "field", "field_identifier"); }

/// Without a comma, `(a)` is `a`. `(..)` is a tuple.
void read_parenthesised(TreeEditor& editor, NodeId id) {
  TreeEditor::Ids parts = editor.children(id);
  if (parts.size() != 3 || editor.text(parts[1]) == ".." || !editor.token(parts[1]).empty()) return;
  editor.reshape(id, editor.kind(id) == "tuple_type" ? "parenthesized_type" : "parenthesized_expression", std::move(parts));
}

std::string_view check_base(const Tree& tree, NodeId id) {
  return tree.token(tree.sibling_after(id)) == "," ? "`..` must end the fields of a struct" : "";
}

std::string_view check_attribute(const Tree& tree, NodeId id) {
  const bool has_owner = !is_among(tree.token(tree.sibling_after(id)), {"}", ")", "]", ","}) && tree.sibling_after(id) != no_node;
  return has_owner ? "" : "an attribute would have nothing to apply to";
}

}  // namespace
}  // namespace rust

bool is_method(const Tree& tree, NodeId id) {
  return tree.field(id) == "function" && tree.name(id) == "field_expression" && tree.language->table().name == "rust";
}

Repairs rust_repairs() {
  Repairs repairs{.mask = rust::mask,
                  .nodes = {{"block", rust::read_block},
                            {"shorthand_field_initializer", rust::expand_initializer},
                            {"shorthand_field_identifier", rust::expand_pattern},
                            {"tuple_type", rust::read_parenthesised},
                            {"tuple_pattern", rust::read_parenthesised}},
                  .checks = {{"base_field_initializer", rust::check_base}, {"attribute_item", rust::check_attribute}}};
  for (const char* list : {"source_file", "declaration_list", "field_declaration_list", "enum_variant_list", "array_expression",
                           "tuple_expression", "call_expression", "function_item", "function_signature_item", "type_parameters"}) {
    repairs.nodes.emplace_back(list, rust::attach_attributes);
  }
  return repairs;
}

}  // namespace pleach::code
