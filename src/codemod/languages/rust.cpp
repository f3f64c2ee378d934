// The repairs for Rust: attributes are attached to what follows them, a block's last expression is not a statement,
// shorthand fields get a key, and `break` and ranges get their full operands.
#include "codemod/languages/languages.hpp"
#include "codemod/languages/rust_macros.hpp"

namespace pleach::internal::codemod {
namespace rust {
namespace {

/// Masks `try` in `try!(a)` and `raw` in `&raw`, which are ordinary names there but keywords to the grammar.
void mask(Mask& mask) {
  mask.for_each_word("try", [&](std::size_t at, std::string_view rest) {
    if (rest.starts_with('!')) mask.put(at, "T");
  });
  mask.for_each_word("raw", [&](std::size_t at, std::string_view rest) {
    if (!rest.starts_with("const") && !rest.starts_with("mut")) mask.put(at, "R");
  });
}

void attach_attributes(TreeEditor& editor, NodeId list) {
  attach_prefixes(editor, list, "attribute_item", "attributed");
}

void hoist_attributes(TreeEditor& editor, NodeId arm) { hoist_prefixes(editor, arm, "attribute_item", "attributed"); }

/// The grammar ends a statement at the brace of `if a {};` and of `async {}.await`, unlike rustc. This joins the `;` to
/// its statement, and marks what follows the `async` block as an error.
void join_statements(TreeEditor& editor, NodeId block) {
  Tree& tree = editor.tree();
  TreeEditor::Ids statements;
  const TreeEditor::Ids children = editor.children(block);
  for (const NodeId each : children) {
    const NodeId before = statements.empty() ? no_node : statements.back();
    const bool follows_brace = editor.kind(before) == "expression_statement" && editor.text(before).ends_with('}');
    if (follows_brace && editor.kind(each) == "empty_statement") {
      const Range semicolon = tree[each];
      if (!tree.is_unread(before)) editor.set_children(before, {editor.first(before), editor.add_token(semicolon)});
      tree.nodes[before].end = semicolon.end;
      continue;
    }
    if (follows_brace && editor.kind(editor.first(before)) == "async_block" && editor.token(each).empty())
      editor.mark_chain_error(each);
    statements.push_back(each);
  }
  if (statements.size() < children.size()) editor.set_children(block, std::move(statements));
}

/// Removes the statement node around a block's last expression if there is no semicolon, since that expression is the
/// block's value and not a statement.
void read_block(TreeEditor& editor, NodeId block) {
  const Tree& tree = editor.tree();
  const NodeId last = tree.sibling_before(tree[block].next - 1);
  if (editor.kind(last) == "expression_statement" && !tree.is_unread(last) && editor.first(last) == editor.last(last))
    editor.assign(last, editor.first(last));
  join_statements(editor, block);
  attach_attributes(editor, block);
}

// The grammar ends `break` and `a..` too early before an operand such as the `(b)` of `a..(b)`, and lacks `..=b`. So
// they are masked as operators that do take the operand, and restored afterwards.

bool may_start_operand(std::string_view text, Offset at) {
  const std::string_view rest = text.substr(after_layout(text, at), 2);
  return is_among(rest.substr(0, 1), {"(", "[", "-", "*", "&", "|", "<"}) && !rest.ends_with('=');
}

void mask_break(TreeEditor& editor, NodeId keyword) {
  const Tree& tree = editor.tree();
  const Offset end = tree[keyword].end;
  const Offset label = after_layout(tree.text, end);
  Offset after = label;
  if (tree.text.substr(label).starts_with('\'')) {
    for (++after; after < tree.text.size() && is_word_character(tree.text[after]);) ++after;
    if (tree.text.substr(after).starts_with('\'')) return;
    if (is_among(tree.text.substr(after_layout(tree.text, after), 1), {";", ",", "}", ":"})) return;
    editor.substitute(label, std::string(after - label, ' '));
  }
  if (after != label || may_start_operand(tree.text, end) || tree.text.substr(label).starts_with(".."))
    editor.substitute(tree[keyword].begin, "yield");
}

void restore_break(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  TreeEditor::Ids parts = editor.children(id);
  if (editor.text(parts[0]) != "break") return;
  editor.respell(parts[0]);
  const Offset label = after_layout(tree.text, tree[parts[0]].end);
  if (tree.text[label] == '\'') {
    Offset end = label + 1;
    while (end < tree.text.size() && is_word_character(tree.text[end])) ++end;
    parts.insert(parts.begin() + 1, editor.add_leaf("label", {label, end}));
  }
  editor.reshape(id, "break_expression", std::move(parts));
  editor.grow_ancestors(id);
}

void mask_range(TreeEditor& editor, NodeId dots) {
  const Tree& tree = editor.tree();
  const bool is_inclusive = tree.text.substr(tree[dots].begin).starts_with("..=");
  const NodeId before = tree.sibling_before(dots);
  const bool is_prefix = before == no_node || is_among(tree.token(dots - 1), {"yield", "return", "break"}) ||
                         tree.name(dots - 1) == "label" || !tree.token(before).empty();
  if (is_inclusive ? !is_prefix : !may_start_operand(tree.text, tree[dots].end)) return;
  editor.substitute(tree[dots].begin, is_inclusive ? "!  " : is_prefix ? "! " : "^ ");
}

void restore_range(TreeEditor& editor, NodeId id) {
  Tree& tree = editor.tree();
  const NodeId op = editor.kind(id) == "unary_expression" ? editor.first(id) : editor.child(id, "operator");
  if (editor.text(op) != ".") return;
  tree.nodes[op].end += tree.text[tree[op].end + 1] == '=' ? 2U : 1U;
  editor.respell(op);
  TreeEditor::Ids parts = editor.children(id);
  for (const NodeId each : parts) editor.with_field(each, "");
  editor.reshape(id, "range_expression", std::move(parts));
}

/// Ends a statement after its leading block, as rustc does unless `.` or `?` follows. So `if a {} - b` is two
/// statements.
void end_statement_at_brace(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const bool is_braced_macro = tree.name(id + 1) == "macro_invocation" && editor.text(id + 1).ends_with('}');
  if (!tree.kind(id + 1).is(KindRow::needs_no_semicolon) && !is_braced_macro) return;
  NodeId top = id;
  while (tree[top].parent == top - 1 && !tree.kind(top - 1).operators.empty()) --top;
  if (is_among(tree.name(tree[top].parent), {"expression_statement", "block"})) end_statement_after(editor, id + 1);
}

/// Marks `return &&a` and `return || a` as errors, where the grammar sees an infix operator.
void reject_operator_after_jump(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const NodeId op = tree[id + 1].next;
  if (is_among(tree.token(op), {"&&", "||"}) &&
      is_among(tree.name(tree[op - 1].parent), {"return_expression", "break_expression", "yield_expression"}) &&
      !tree.token(op - 1).empty()) {
    editor.mark_error(id);
  }
}

/// Marks `a as T < b` as an error. The grammar sees a comparison, but to rustc the `<` opens type arguments.
void reject_comparison_with_type(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const NodeId op = tree[id + 1].next;
  if (!is_among(tree.token(op), {"<", "<<"}) || !is_among(tree.name(op - 1), {"type_identifier", "primitive_type"}))
    return;
  for (; !tree.kind(id).operators.empty(); id = tree[id].parent) editor.mark_error(id);
}

/// Turns a chain such as `let a = b && c` into ordinary `&&` expressions.
void read_let_chain(TreeEditor& editor, NodeId id) {
  const TreeEditor::Ids parts = editor.children(id);
  NodeId left = parts[0];
  for (std::size_t i = 1; i + 1 < parts.size(); i += 2) {
    left = editor.add("binary_expression", {editor.with_field(left, "left"), editor.with_field(parts[i], "operator"),
                                            editor.with_field(parts[i + 1], "right")});
  }
  editor.assign(id, left);
}

void mask_open_operators(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  for (const NodeId child : tree.children(id)) {
    if (tree.token(child) == "break") mask_break(editor, child);
    const bool is_open = tree[id].kind == tree.language->error || tree.sibling_after(child) == no_node ||
                         tree.token(child) == "..=" || is_among(tree.token(child - 1), {"yield", "return"});
    if (is_open && is_among(tree.token(child), {"..", "..="})) mask_range(editor, child);
  }
}

void expand_initializer(TreeEditor& editor, NodeId id) {
  TreeEditor::Ids parts = editor.children(id);
  expand_shorthand(editor, parts.back(), "shorthand_field", "field", "field_identifier");
  if (parts.size() == 1) return editor.assign(id, parts[0]);
  editor.reshape(id, "attributed", std::move(parts));
}

void expand_pattern(TreeEditor& editor, NodeId id) {
  expand_shorthand(editor, id, "shorthand_field", "field", "field_identifier");
}

/// The grammar parses the pattern or type `(a)` as a tuple. Without a comma it is only `a` in parentheses, though
/// `(..)` is a tuple.
void read_parenthesised(TreeEditor& editor, NodeId id) {
  TreeEditor::Ids parts = editor.children(id);
  if (parts.size() != 3 || editor.text(parts[1]) == ".." || !editor.token(parts[1]).empty()) return;
  editor.reshape(id, editor.kind(id) == "tuple_type" ? "parenthesized_type" : "parenthesized_expression",
                 std::move(parts));
}

bool takes_next_block(const Tree& tree, NodeId jump) {
  const bool ends_in_name = tree.name(tree[jump].next - 1) == "identifier" || tree.token(tree[jump].next - 1) == "..";
  return ends_in_name && tree.text.substr(after_layout(tree.text, tree[jump].end)).starts_with('{');
}

/// Marks the `return a` in `if return a {}` as an error. After `return` or `break`, rustc reads `a {}` as a struct even
/// in the heading of an `if` or a loop.
void reject_jump_before_block(TreeEditor& editor, NodeId id) {
  if (!takes_next_block(editor.tree(), id)) return;
  for (NodeId each = id; !editor.tree().kind(each).operators.empty(); each = editor.last(each)) editor.mark_error(each);
}

/// Marks an operator as an error if its first operand ends in `..`. In `.. ..a`, for example, rustc reads the second
/// range as the end of the first.
void reject_operator_after_dots(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const NodeId op = tree[id + 1].next;
  if (op == id + 2 || op == tree[id].next || tree.token(op - 1) != "..") return;
  for (NodeId each = op - 1; each != id;) editor.mark_error(each = tree[each].parent);
}

std::string_view check_base(const Tree& tree, NodeId id) {
  return tree.token(tree.sibling_after(id)) == "," ? "`..` must end the fields of a struct" : "";
}

std::string_view check_cast(const Tree& tree, NodeId id) {
  const std::string_view next = tree.text.substr(after_layout(tree.text, tree[id].end), 2);
  const bool ends_in_name = is_word_character(tree.text[tree[id].end - 1]);
  return ends_in_name && next.starts_with('<') && next != "<="
             ? "after the type of a cast, `<` would open its arguments"
             : "";
}

std::string_view check_attribute(const Tree& tree, NodeId id) {
  const bool has_owner =
      !is_among(tree.token(tree.sibling_after(id)), {"}", ")", "]", ","}) && tree.sibling_after(id) != no_node;
  return has_owner ? "" : "an attribute would have nothing to apply to";
}

}  // namespace
}  // namespace rust

bool is_method(const Tree& tree, NodeId id) {
  const NodeId callee = tree.name(id) == "generic_function" ? id + 1 : id;
  return tree.field(id) == "function" && tree.name(callee) == "field_expression" &&
         tree.language->table().name == "rust";
}

Repairs rust_repairs() {
  Repairs repairs{.mask = rust::mask,
                  .nodes = {{"block", rust::read_block},
                            {"shorthand_field_initializer", rust::expand_initializer},
                            {"shorthand_field_identifier", rust::expand_pattern},
                            {"match_arm", rust::hoist_attributes},
                            {"break_expression", rust::mask_open_operators},
                            {"range_expression", rust::mask_open_operators},
                            {"error", rust::mask_open_operators},
                            {"binary_expression", rust::end_statement_at_brace},
                            {"binary_expression", rust::reject_operator_after_jump},
                            {"call_expression", rust::end_statement_at_brace},
                            {"index_expression", rust::end_statement_at_brace},
                            {"range_expression", rust::end_statement_at_brace},
                            {"yield_expression", rust::reject_jump_before_block},
                            {"yield_expression", rust::restore_break},
                            {"unary_expression", rust::restore_range},
                            {"binary_expression", rust::restore_range},
                            {"macro_invocation", read_macro_arguments},
                            {"tuple_type", rust::read_parenthesised},
                            {"tuple_pattern", rust::read_parenthesised}},
                  .checks = {{"base_field_initializer", rust::check_base},
                             {"attribute_item", rust::check_attribute},
                             {"type_cast_expression", rust::check_cast}}};
  repairs.nodes.insert(repairs.nodes.end(), {{"binary_expression", rust::reject_comparison_with_type},
                                             {"let_chain", rust::read_let_chain},
                                             {"return_expression", rust::reject_jump_before_block},
                                             {"break_expression", rust::reject_jump_before_block}});
  for (const char* kind : {"range_expression", "binary_expression", "type_cast_expression"})
    repairs.nodes.emplace_back(kind, rust::reject_operator_after_dots);
  for (const char* list :
       {"source_file", "declaration_list", "field_declaration_list", "enum_variant_list", "array_expression",
        "tuple_expression", "call_expression", "function_item", "function_signature_item", "type_parameters"}) {
    repairs.nodes.emplace_back(list, rust::attach_attributes);
  }
  return repairs;
}

}  // namespace pleach::internal::codemod
