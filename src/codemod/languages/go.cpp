// The repairs for Go. The grammar guesses whether `T(x)` is a conversion and `f[i]` an instantiation. Without type
// information, these repairs make them a call and an index, as go/parser does.
#include <unordered_map>

#include "codemod/languages/languages.hpp"

namespace pleach::internal::codemod {
namespace go {
namespace {

/// Returns the type in a list `[T]` of exactly one type argument, or no_node.
NodeId only_argument(const TreeEditor& editor, NodeId arguments) {
  const TreeEditor::Ids parts = editor.children(arguments);
  return parts.size() == 3 && editor.kind(parts[1]) != "type_elem" ? parts[1] : no_node;
}

TreeEditor::Ids index_parts(TreeEditor& editor, NodeId operand, NodeId arguments, NodeId index) {
  return {editor.with_field(operand, "operand"), editor.first(arguments), editor.with_field(index, "index"),
          editor.last(arguments)};
}

/// Converts a type such as `*a.B[c]` to the expression with the same spelling. A type such as `[]int` stays as it is.
void read_as_expression(TreeEditor& editor, NodeId root) {
  for (std::vector<NodeId> waiting{root}; !waiting.empty();) {
    const NodeId id = waiting.back();
    waiting.pop_back();
    const std::string_view kind = editor.kind(id);
    const TreeEditor::Ids parts = editor.children(id);
    if (kind == "type_identifier" || kind == "package_identifier") {
      editor.rename(id, "identifier");
    } else if (kind == "qualified_type") {
      editor.rename(parts[2], "field_identifier");
      editor.reshape(id, "selector_expression",
                     {editor.with_field(parts[0], "operand"), parts[1], editor.with_field(parts[2], "field")});
      waiting.push_back(parts[0]);
    } else if (kind == "pointer_type") {
      editor.reshape(id, "unary_expression",
                     {editor.with_field(parts[0], "operator"), editor.with_field(parts[1], "operand")});
      waiting.push_back(parts[1]);
    } else if (kind == "parenthesized_type") {
      editor.reshape(id, "parenthesized_expression", parts);
      waiting.push_back(parts[1]);
    } else if (const NodeId index = kind == "generic_type" ? only_argument(editor, parts[1]) : no_node;
               index != no_node) {
      editor.reshape(id, "index_expression", index_parts(editor, parts[0], parts[1], index));
      waiting.insert(waiting.end(), {parts[0], index});
    }
  }
}

/// Creates the node for `f[T, U]`, whose operand is an expression and whose arguments are types.
NodeId instantiation(TreeEditor& editor, NodeId operand, NodeId arguments) {
  TreeEditor::Ids parts = editor.children(arguments);
  parts.insert(parts.begin(), editor.with_field(operand, "type"));
  return editor.add("type_instantiation_expression", std::move(parts));
}

/// Makes the `f[T]` of a call `f[T](x)` one node, which is the callee.
void read_call(TreeEditor& editor, NodeId id) {
  const NodeId arguments = editor.child(id, "type_arguments");
  if (editor.kind(arguments) != "type_arguments") return;
  TreeEditor::Ids parts = editor.children(id);
  const NodeId index = only_argument(editor, arguments);
  if (index != no_node) read_as_expression(editor, index);
  const NodeId function = index != no_node
                              ? editor.add("index_expression", index_parts(editor, parts[0], arguments, index))
                              : instantiation(editor, parts[0], arguments);
  parts[1] = editor.with_field(function, "function");
  editor.set_children(id, {parts.begin() + 1, parts.end()});
}

/// Turns a conversion `T(x)` into a call.
void read_conversion(TreeEditor& editor, NodeId id) {
  TreeEditor::Ids parts = editor.children(id);
  for (const NodeId each : parts) editor.with_field(each, each == parts[0] ? "function" : "arguments");
  if (editor.kind(parts[0]) == "generic_type") {
    const NodeId generic = std::exchange(parts[0], editor.last(parts[0]));
    parts.insert(parts.begin(), editor.with_field(editor.first(generic), "function"));
  }
  read_as_expression(editor, parts[0]);
  editor.reshape(id, "call_expression", std::move(parts));
  read_call(editor, id);
}

/// Turns an instantiation with one argument, `f[T]`, into an index expression.
void read_instantiation(TreeEditor& editor, NodeId id) {
  const TreeEditor::Ids parts = editor.children(id);
  read_as_expression(editor, parts[0]);
  if (parts.size() != 4) return;
  read_as_expression(editor, parts[2]);
  editor.reshape(id, "index_expression",
                 {editor.with_field(parts[0], "operand"), parts[1], editor.with_field(parts[2], "index"), parts[3]});
}

/// Makes the key `a` in `T{a: 1}` a field name, unless the file shows that `T` is a map, a slice or an array.
class KeyNamer {
 public:
  explicit KeyNamer(TreeEditor& editor) : editor_(editor), tree_(editor.tree()) {}

  void run() {
    const KindId specification = tree_.language->find("type_spec", false);
    const KindId literal = tree_.language->find("composite_literal", false);
    for (NodeId id = 0; id < editor_.original_size(); ++id) {
      if (tree_[id].kind == specification)
        named_types_[editor_.text(editor_.child(id, "name"))] = editor_.child(id, "type");
    }
    for (NodeId id = 0; id < editor_.original_size(); ++id) {
      if (tree_[id].kind == literal) name_keys(editor_.last(id), editor_.first(id));
    }
  }

 private:
  void name_keys(NodeId outer_body, NodeId outer_type) {
    for (std::vector<std::pair<NodeId, NodeId>> waiting{{outer_body, outer_type}}; !waiting.empty();) {
      auto [body, type] = waiting.back();
      waiting.pop_back();
      if (editor_.kind(type) == "generic_type") type = editor_.first(type);
      if (const auto named = named_types_.find(editor_.text(type)); named != named_types_.end()) type = named->second;
      const NodeId element_type = editor_.child(type, editor_.kind(type) == "map_type" ? "value" : "element");
      for (NodeId element : editor_.children(body)) {
        if (editor_.kind(element) == "keyed_element") {
          const NodeId key = editor_.first(element);
          // A name in lower case is no field of another package's type, so that type is a map.
          const bool is_hidden =
              editor_.kind(type) == "qualified_type" && editor_.text(key)[0] >= 'a' && editor_.text(key)[0] <= 'z';
          if (element_type == no_node && editor_.kind(key) == "identifier" && !is_hidden)
            editor_.rename(key, "field_identifier");
          if (editor_.kind(key) == "literal_value") waiting.emplace_back(key, editor_.child(type, "key"));
          element = editor_.last(element);
        }
        if (editor_.kind(element) == "literal_value") waiting.emplace_back(element, element_type);
      }
    }
  }

  TreeEditor& editor_;
  const Tree& tree_;
  std::unordered_map<std::string_view, NodeId> named_types_;
};

void name_keys(TreeEditor& editor) { KeyNamer(editor).run(); }

/// Gives `<-chan T` a kind of its own, since it would otherwise have the same term as `chan<- T`.
void read_channel(TreeEditor& editor, NodeId id) {
  const TreeEditor::Ids parts = editor.children(id);
  if (editor.token(parts[0]) == "<-") return editor.reshape(id, "receive_channel_type", parts);
  if (parts.size() != 2 || editor.kind(parts[1]) != "receive_channel_type") return;
  // The arrow of `chan <-chan T` belongs to the first `chan`.
  const TreeEditor::Ids inner = editor.children(parts[1]);
  editor.reshape(parts[1], "channel_type", {inner.begin() + 1, inner.end()});
  editor.set_children(id, {parts[0], inner[0], parts[1]});
}

/// Ends the statement after the `a` of `a(b)`, `a[b]` or `a.b`, if the bracket or dot is on the next line. Go inserts a
/// semicolon there, and the grammar does not.
void end_before_suffix(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  NodeId before = no_node;
  for (const NodeId part : tree.children(id)) {
    if (before != no_node && tree.is_multiline({tree[before].end, tree[part].begin}))
      return end_statement_after(editor, before);
    if (!tree.token(part).empty()) return;
    before = part;
  }
}

/// A step for Tree::walk, from a node between `if`, `for` or `switch` and the body to its parent. It stops at a node
/// that is enclosed in its parent's brackets.
NodeId step_up_in_heading(const Tree& tree, NodeId id) {
  const NodeId parent = tree[id].parent;
  const bool is_at_edge = parent == id - 1 || tree[id].end == tree[parent].end;
  const bool is_open = tree.kind(parent).is(KindRow::is_expression)
                           ? is_at_edge
                           : is_among(tree.name(parent), {"expression_list", "expression_statement", "send_statement",
                                                          "inc_statement", "dec_statement", "assignment_statement",
                                                          "short_var_declaration", "range_clause", "for_clause"});
  return is_open ? parent : no_node;
}

/// In `if a == b { c }`, the brace opens the body, but the grammar may parse `b { c }` as a literal if another block
/// follows. To rule that out, this masks a space as a semicolon where a literal cannot have one.
void end_heading_at_brace(TreeEditor& editor, NodeId literal) {
  const Tree& tree = editor.tree();
  if (!is_among(tree.name(literal + 1), {"type_identifier", "qualified_type", "generic_type"})) return;
  const std::string_view owner = tree.name(tree[tree.walk(literal, step_up_in_heading)].parent);
  if (!is_among(owner, {"if_statement", "for_statement", "expression_switch_statement", "type_switch_statement"}))
    return;
  const Offset inside = tree[literal].end - 2;
  const std::size_t requested = editor.substitutions().size();
  // An empty `switch` body cannot hold a semicolon, so for a `switch` put it after the body.
  if (!owner.ends_with("switch_statement") && is_space(tree.text[inside]) && !tree.is_in_comment(inside - 1)) {
    editor.substitute(inside, ";");
  } else {
    end_statement_after(editor, literal);
  }
  if (editor.substitutions().size() == requested) editor.mark_error(literal);
}

/// Removes the `type_elem` node around a type argument that is a single type.
void unwrap_argument(TreeEditor& editor, NodeId id) {
  if (editor.kind(editor.parent(id)) == "type_arguments" && editor.first(id) == editor.last(id))
    editor.assign(id, editor.first(id));
}

/// Corrects two misparses. Where no statement is allowed, the grammar reads `a <- b` as `a < -b`. It also takes an
/// operator at the start of a line for an infix one, though Go ends the statement before it.
void check_operator(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const NodeId left = editor.first(id);
  const Offset op = tree[editor.child(id, "operator")].begin;
  if (tree.text.substr(op).starts_with("<-")) return editor.mark_error(id);
  if (tree.is_multiline({tree[left].end, op})) end_statement_after(editor, left);
}

std::string_view check_deferred(const Tree& tree, NodeId id) {
  return tree.name(id + 2) == "call_expression" ? "" : "only a call can follow `defer` or `go`";
}

/// A text with no `package` is taken for a fragment of a function.
std::string_view check_in_function(const Tree& tree, NodeId id) {
  return tree[id].parent == 0 && tree.name(1) == "package_clause" ? "only a declaration can stand outside a function"
                                                                  : "";
}

std::string_view check_variadic(const Tree& tree, NodeId id) {
  const NodeId comma = tree.sibling_after(id);
  return tree.token(comma) == "," && tree.token(tree.sibling_after(comma)) != ")" ? "`...` must be on the last argument"
                                                                                  : "";
}

}  // namespace
}  // namespace go

Repairs go_repairs() {
  Repairs repairs{.nodes = {{"call_expression", go::read_call},
                            {"type_conversion_expression", go::read_conversion},
                            {"type_elem", go::unwrap_argument},
                            {"composite_literal", go::end_heading_at_brace},
                            {"channel_type", go::read_channel},
                            {"binary_expression", go::check_operator},
                            {"type_instantiation_expression", go::read_instantiation}},
                  .disambiguate = go::name_keys,
                  .checks = {{"defer_statement", go::check_deferred},
                             {"go_statement", go::check_deferred},
                             {"variadic_argument", go::check_variadic}}};
  for (const char* kind :
       {"short_var_declaration", "assignment_statement", "expression_statement", "if_statement", "for_statement"})
    repairs.checks.emplace_back(kind, go::check_in_function);
  // This repair comes first, since the others change the kinds of these nodes.
  for (const char* kind :
       {"call_expression", "type_conversion_expression", "type_instantiation_expression", "index_expression",
        "slice_expression", "selector_expression", "type_assertion_expression", "composite_literal"})
    repairs.nodes.emplace(repairs.nodes.begin(), kind, go::end_before_suffix);
  return repairs;
}

}  // namespace pleach::internal::codemod
