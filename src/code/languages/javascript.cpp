// JavaScript and TypeScript: `await` before a bracket, holes, shorthand properties, and the decorators of methods.
#include "code/languages/repairs.hpp"

namespace pleach::code {
namespace javascript {
namespace {

/// The grammar also takes `await` for a name, and reads `await (x).y` as a call. `yield` is never a name.
void mask(Mask& mask) {
  mask.for_each_word("await", [&](std::size_t at, std::string_view rest) {
    const std::string_view before = mask.original().substr(0, at);
    const bool follows_for = before.substr(0, before.find_last_not_of(" \t\r\n") + 1).ends_with("for");
    if (!follows_for && is_among(rest.substr(0, 1), {"(", "[", "`", "+", "-", "/", "<"})) mask.put(at, "yield");
  });
}

void restore_await(TreeEditor& editor, NodeId id) {
  const TreeEditor::Ids children = editor.children(id);
  if (children.empty() || editor.text(children[0]) != "await") return;
  editor.respell(children[0]);
  editor.reshape(id, "await_expression", children);
}

/// A hole has no width, and stands directly before its comma.
void add_holes(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const auto follows_hole = [&](NodeId child) {
    return tree.token(child) == "," && is_among(tree.token(child - 1), {"[", ","}) && tree[child - 1].parent == id;
  };
  TreeEditor::Ids children = editor.children(id);
  if (std::ranges::none_of(children, follows_hole)) return;
  for (const NodeId child : std::exchange(children, {})) {
    if (follows_hole(child)) children.push_back(editor.add_leaf("elision", {tree[child].begin, tree[child].begin}));
    children.push_back(child);
  }
  editor.set_children(id, std::move(children));
}

void expand_property(TreeEditor& editor, NodeId id) {
  expand_shorthand(editor, id, "shorthand_property", "key", "property_identifier");
}

void attach_decorators(TreeEditor& editor, NodeId body) {
  if (editor.tree().language->has("decorated_member")) attach_prefixes(editor, body, "decorator", "decorated_member");
}

/// The grammar reads `new a!.b()` as `(new a)!.b()`, where the constructor is `a!.b`.
void refuse_assertion_on_new(TreeEditor& editor, NodeId id) {
  const NodeId operand = editor.first(id);
  if (editor.kind(operand) != "new_expression" || editor.token(editor.last(operand)) == ")") return;
  editor.refuse(id);
}

// Checks.

std::string_view check_target(const Tree& tree, NodeId id) {
  const NodeId outer = tree.name(id) == "update_expression" ? tree.child(id, "argument") : tree.child(id, "left");
  const std::string_view kind = tree.name(without_parentheses(tree, outer));
  const bool is_target = is_among(kind, {"identifier", "undefined", "member_expression", "subscript_expression", "non_null_expression",
                                         "as_expression", "satisfies_expression", "type_assertion"}) ||
                         tree.name(outer).ends_with("pattern");
  return is_target ? "" : "only a variable or a property can be assigned";
}

std::string_view check_rest(const Tree& tree, NodeId id) {
  if (tree.name(tree[id].parent) == "required_parameter") id = tree[id].parent;
  const NodeId comma = tree.sibling_after(id);
  return tree.token(comma) == "," && !tree.name(tree.sibling_after(comma)).empty() ? "a rest element must be last" : "";
}

std::string_view check_constant(const Tree& tree, NodeId id) {
  const NodeId declaration = tree[id].parent;
  if (tree.child(id, "value") != no_node || tree.token(declaration + 1) != "const") return {};
  // Only TypeScript can declare a constant that is defined elsewhere.
  return tree.language->table().name == "javascript" ? "a constant needs a value" : "";
}

std::string_view check_try(const Tree& tree, NodeId id) {
  return tree.child(id, "handler") == no_node && tree.child(id, "finalizer") == no_node ? "`try` needs `catch` or `finally`" : "";
}

}  // namespace
}  // namespace javascript

Repairs javascript_repairs() {
  return {.mask = javascript::mask,
          .nodes = {{"yield_expression", javascript::restore_await},
                    {"array", javascript::add_holes},
                    {"array_pattern", javascript::add_holes},
                    {"shorthand_property_identifier", javascript::expand_property},
                    {"shorthand_property_identifier_pattern", javascript::expand_property},
                    {"class_body", javascript::attach_decorators},
                    {"non_null_expression", javascript::refuse_assertion_on_new}},
          .checks = {{"assignment_expression", javascript::check_target},
                     {"augmented_assignment_expression", javascript::check_target},
                     {"update_expression", javascript::check_target},
                     {"rest_pattern", javascript::check_rest},
                     {"variable_declarator", javascript::check_constant},
                     {"try_statement", javascript::check_try}}};
}

}  // namespace pleach::code
