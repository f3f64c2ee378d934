// The repairs for Java. They give fields, methods and labels their own kinds of name, and correct `(a) - 1`, which is a
// cast only if `a` is a primitive type.
#include "codemod/languages/languages.hpp"

namespace pleach::internal::codemod {
namespace java {
namespace {

void rename_name(TreeEditor& editor, NodeId name, std::string_view kind) {
  if (editor.kind(name) == "identifier") editor.rename(name, kind);
}

void name_last_as_member(TreeEditor& editor, NodeId id) { rename_name(editor, editor.last(id), "field_identifier"); }
void name_key(TreeEditor& editor, NodeId id) { rename_name(editor, editor.first(id), "field_identifier"); }

void name_method(TreeEditor& editor, NodeId id) {
  if (editor.child(id, "object") != no_node) rename_name(editor, editor.child(id, "name"), "field_identifier");
}

void name_label(TreeEditor& editor, NodeId id) {
  for (const NodeId child : editor.tree().children(id)) rename_name(editor, child, "statement_identifier");
}

void restore_operator(TreeEditor& editor, NodeId id) {
  if (const NodeId sign = editor.child(id, "operator"); editor.token(sign) == "%") editor.respell(sign);
}

/// If `(a) - 1` parsed as a cast to a type that is not primitive, masks the sign as `%`, which can only be infix.
void undo_false_cast(TreeEditor& editor, NodeId id) {
  const NodeId value = editor.last(id);
  const std::string_view start = editor.text(value).substr(0, 2);
  const bool starts_with_sign = start.size() == 2 && (start[0] == '+' || start[0] == '-') && start[0] != start[1];
  if (starts_with_sign &&
      !is_among(editor.kind(editor.child(id, "type")), {"integral_type", "floating_point_type", "boolean_type"}))
    editor.substitute(editor.tree()[value].begin, "%");
}

std::string_view check_statement(const Tree& tree, NodeId id) {
  // Any expression may follow the `->` of a `switch`, which may use its value.
  const NodeId parent = tree[id].parent;
  if (tree.name(parent) == "switch_rule" ||
      is_among(tree.name(id + 1), {"assignment_expression", "update_expression", "method_invocation",
                                   "object_creation_expression", "switch_expression"})) {
    return {};
  }
  return "in Java, only an assignment, a call or `new` can be a statement";
}

std::string_view check_cast(const Tree& tree, NodeId id) {
  return tree.text[tree[tree.child(id, "value")].begin] == '@' ? "an annotation cannot follow a cast" : "";
}

std::string_view check_var(const Tree& tree, NodeId id) {
  const NodeId type = tree.child(id, "type");
  return type != no_node && tree.text_of(tree[type]) == "var" ? "only a local variable can be declared with `var`" : "";
}

std::string_view check_try(const Tree& tree, NodeId id) {
  return tree.sibling_after(tree.child(id, "body")) == no_node ? "`try` needs `catch` or `finally`" : "";
}

}  // namespace
}  // namespace java

Repairs java_repairs() {
  return {.nodes = {{"field_access", java::name_last_as_member},
                    {"method_reference", java::name_last_as_member},
                    {"method_invocation", java::name_method},
                    {"element_value_pair", java::name_key},
                    {"labeled_statement", java::name_label},
                    {"break_statement", java::name_label},
                    {"continue_statement", java::name_label},
                    {"cast_expression", java::undo_false_cast},
                    {"binary_expression", java::restore_operator}},
          .checks = {{"expression_statement", java::check_statement},
                     {"cast_expression", java::check_cast},
                     {"field_declaration", java::check_var},
                     {"constant_declaration", java::check_var},
                     {"method_declaration", java::check_var},
                     {"try_statement", java::check_try}}};
}

}  // namespace pleach::internal::codemod
