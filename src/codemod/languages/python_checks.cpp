// Checks for code that tree-sitter's grammar accepts and Python does not.
#include "codemod/languages/languages.hpp"

namespace pleach::internal::codemod {
namespace python {
namespace {

std::string_view check_interpolation(const Tree& tree, NodeId id) {
  const NodeId expression = tree.child(id, "expression");
  if (expression == no_node) return {};
  const std::string_view text = tree.text_of({tree[id].begin, tree[tree.sibling_after(expression)].begin});
  if (text.find('\\') != std::string_view::npos)
    return "before Python 3.12, an f-string cannot hold a backslash in its braces";
  if (!tree.comments_in(tree[id]).empty()) return "before Python 3.12, an f-string cannot hold a comment";
  NodeId string = tree[id].parent;
  while (string != 0 && tree.name(string) != "format_string") string = tree[string].parent;
  const std::string_view quote = tree.text_of(tree[tree[string].next - 1]);
  if (text.find(quote) != std::string_view::npos) return "before Python 3.12, an f-string cannot hold its own quote";
  return quote.size() == 1 && text.find('\n') != std::string_view::npos
             ? "before Python 3.12, an f-string of one line cannot hold a line break"
             : "";
}

std::string_view check_arguments(const Tree& tree, NodeId id) {
  bool follows_keyword = false;
  bool follows_dictionary = false;
  for (const NodeId child : tree.children(id)) {
    const std::string_view kind = tree.name(child);
    if (kind.empty() || !is_among(tree.field(child), {"arguments", "superclasses"})) continue;
    if (kind == "keyword_argument" || kind == "dictionary_splat") {
      (kind == "keyword_argument" ? follows_keyword : follows_dictionary) = true;
    } else if (follows_dictionary || (follows_keyword && kind != "list_splat")) {
      return "a positional argument would follow a keyword argument";
    }
  }
  return {};
}

std::string_view check_parameters(const Tree& tree, NodeId id) {
  bool follows_default = false;
  for (const NodeId child : tree.children(id)) {
    const std::string_view kind = tree.name(child);
    if (kind.empty() || tree.field(child) != "parameters") continue;
    if (tree.text[tree[child].begin] == '*') break;
    const bool has_default = kind.ends_with("default_parameter");
    if (follows_default && !has_default && kind != "positional_separator")
      return "a parameter without a default would follow one with a default";
    follows_default |= has_default;
  }
  return {};
}

std::string_view check_star(const Tree& tree, NodeId id) {
  const NodeId parent = tree[id].parent;
  const bool is_in_list = is_among(tree.name(parent), {"call", "class_definition", "list", "set", "tuple", "subscript",
                                                       "expression_list", "type_parameter", "typed_parameter"});
  return is_in_list && !is_among(tree.field(id), {"function", "value"}) ? "" : "a starred expression cannot stand here";
}

std::string_view check_alias(const Tree& tree, NodeId id) {
  NodeId parent = tree[id].parent;
  if (is_among(tree.name(parent), {"parenthesized_expression", "tuple"})) parent = tree[parent].parent;
  return is_among(tree.name(parent), {"with_statement", "except_clause", "case_pattern"}) ? ""
                                                                                          : "`as` cannot stand here";
}

std::string_view check_annotated(const Tree& tree, NodeId id) {
  if (tree.child(id, "type") == no_node) return {};
  NodeId group = id + 1;
  while (is_among(tree.name(group), {"attribute", "subscript", "call"})) ++group;
  const bool is_misread =
      group > id + 1 && tree.name(group) == "parenthesized_expression" &&
      is_among(tree.name(without_parentheses(tree, group)), {"identifier", "attribute", "subscript"});
  return is_misread ? "an annotated target cannot start with a name, an attribute or an item in parentheses" : "";
}

/// Checks that the statements of a block line up, which the grammar does not require.
std::string_view check_indentation(const Tree& tree, NodeId id) {
  std::optional<std::string_view> level;
  for (const NodeId child : tree.children(id)) {
    const Offset begin = tree[child].begin;
    if (!tree.token(child).empty() || !tree.starts_line(begin)) continue;
    const std::string_view indentation = tree.indentation_at(begin);
    const std::string_view above = tree.text.substr(0, begin - indentation.size());
    if (above.ends_with("\\\n") || above.ends_with("\\\r\n")) continue;
    if (indentation != level.value_or(indentation)) return "the statements of a block would not line up";
    level = indentation;
  }
  return {};
}

std::string_view check_try(const Tree& tree, NodeId id) {
  for (const NodeId child : tree.children(id)) {
    if (is_among(tree.name(child), {"except_clause", "finally_clause"})) return {};
  }
  return "`try` needs `except` or `finally`";
}

bool is_target(const Tree& tree, NodeId id) {
  const std::string_view kind = tree.name(id);
  if (is_among(kind, {"identifier", "attribute", "subscript"})) return true;
  for (NodeId each = id; each < tree[id].next;) {
    const bool is_list =
        is_among(tree.name(each), {"tuple", "list", "expression_list", "parenthesized_expression", "list_splat"});
    if (!is_list && !is_among(tree.name(each), {"", "identifier", "attribute", "subscript"})) return false;
    each = is_list ? each + 1 : tree[each].next;
  }
  return true;
}

std::string_view check_deletion(const Tree& tree, NodeId id) {
  return is_target(tree, id + 2) ? "" : "only a variable, an attribute or an item can be deleted";
}

std::string_view check_with_target(const Tree& tree, NodeId id) {
  const NodeId alias = tree.child(id, "alias");
  return alias == no_node || is_target(tree, alias) ? check_alias(tree, id)
                                                    : "only a variable, an attribute or an item can be assigned";
}

}  // namespace
}  // namespace python

Repairs::Checks python_checks() {
  return {{"interpolation", python::check_interpolation},
          {"format_expression", python::check_interpolation},
          {"call", python::check_arguments},
          {"class_definition", python::check_arguments},
          {"function_definition", python::check_parameters},
          {"lambda", python::check_parameters},
          {"list_splat", python::check_star},
          {"as_pattern", python::check_with_target},
          {"assignment", python::check_annotated},
          {"module", python::check_indentation},
          {"block", python::check_indentation},
          {"try_statement", python::check_try},
          {"delete_statement", python::check_deletion}};
}

}  // namespace pleach::internal::codemod
