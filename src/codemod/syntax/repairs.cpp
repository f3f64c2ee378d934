#include "codemod/syntax/repairs.hpp"

namespace pleach::internal::codemod {

void attach_prefixes(TreeEditor& editor, NodeId list, std::string_view prefix, std::string_view wrapper) {
  const TreeEditor::Ids children = editor.children(list);
  const auto is_prefix = [&](NodeId id) { return editor.kind(id) == prefix; };
  if (std::ranges::none_of(children, is_prefix)) return;
  TreeEditor::Ids reversed;
  for (auto each = children.rbegin(); each != children.rend(); ++each) {
    const NodeId owner = reversed.empty() ? no_node : reversed.back();
    if (!is_prefix(*each) || owner == no_node || is_prefix(owner) || !editor.token(owner).empty()) {
      reversed.push_back(*each);
      continue;
    }
    const std::string_view field = editor.tree().field(owner);
    const std::string_view own_field = editor.tree().field(*each) == prefix ? prefix : "";
    const NodeId whole = editor.add(wrapper, {editor.with_field(*each, own_field), editor.with_field(owner, "")});
    reversed.back() = editor.with_field(whole, field);
  }
  editor.set_children(list, {reversed.rbegin(), reversed.rend()});
}

void hoist_prefixes(TreeEditor& editor, NodeId id, std::string_view prefix, std::string_view wrapper) {
  for (TreeEditor::Ids parts; editor.kind(editor.first(id)) == prefix; id = parts[0]) {
    parts = editor.children(id);
    const NodeId first = std::exchange(parts[0], editor.move_out(id));
    editor.set_children(parts[0], {parts.begin() + 1, parts.end()});
    editor.reshape(id, wrapper, {first, parts[0]});
  }
}

Offset after_layout(std::string_view text, Offset at) {
  for (std::size_t next = at;;) {
    next = std::min(text.find_first_not_of(" \t\r\n\f", next), text.size());
    const std::string_view two = text.substr(next, 2);
    if (two != "//" && two != "/*") return static_cast<Offset>(next);
    next = two == "//" ? text.find_first_of("\r\n", next) : std::min(text.find("*/", next + 2), text.size()) + 2;
  }
}

void end_statement_after(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const Offset end = tree[id].end;
  if (is_space(tree.text[end])) return editor.substitute(end, ";");
  const std::span<const Range> comments = tree.comments_in({end, after_layout(tree.text, end)});
  const bool has_room = !comments.empty() && !tree.is_line_comment(comments[0]) && is_space(tree.text[comments[0].end]);
  if (has_room) return editor.substitute(comments[0].end, ";");
  while (tree[id].end == end && id != 0) id = tree[id].parent;
  if (id != 0) editor.mark_error(id);
}

void expand_shorthand(TreeEditor& editor, NodeId name, std::string_view wrapper, std::string_view key_field,
                      std::string_view key_kind) {
  const Range range = editor.tree()[name];
  const NodeId key = editor.with_field(editor.add_leaf(key_kind, {range.begin, range.begin}), key_field);
  editor.reshape(name, wrapper, {key, editor.with_field(editor.add_leaf("identifier", range), "value")});
}

bool is_in_function(const Tree& tree, NodeId id) {
  const NodeId body = tree.walk(tree[id].parent, [](const Tree& within, NodeId each) {
    const bool is_body = is_among(
        within.name(each), {"block", "compound_statement", "declaration_list", "field_declaration_list", "class_body"});
    return is_body || each == 0 ? no_node : within[each].parent;
  });
  return is_among(tree.name(body), {"block", "compound_statement"});
}

NodeId outermost_expression(const Tree& tree, NodeId id) {
  return tree.walk(id, [](const Tree& within, NodeId each) {
    const NodeId parent = within[each].parent;
    return within.kind(parent).is(KindRow::is_expression) && !within.name(parent).starts_with("jsx_") ? parent
                                                                                                      : no_node;
  });
}

NodeId without_parentheses(const Tree& tree, NodeId id) {
  while (id != no_node && tree.kind(id).is(KindRow::is_parentheses) && tree[id].next > id + 2) id += 2;
  return id;
}

}  // namespace pleach::internal::codemod
