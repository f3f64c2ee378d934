// The repairs for C++, beyond those for C.
#include "codemod/languages/c_ambiguities.hpp"
#include "codemod/languages/languages.hpp"

namespace pleach::internal::codemod {
namespace cpp {
namespace {

/// The grammar lacks `a.operator+(b)`, so this masks `operator+` as one name.
void mask_member_operators(Mask& mask) {
  mask.for_each_word("operator", [&](std::size_t at, std::string_view rest) {
    const std::string_view before = mask.original().substr(0, at);
    const std::size_t op = rest.starts_with("()") ? 2 : rest.find_first_not_of("+-*/%^&|~!=<>[],");
    if ((!before.ends_with('.') && !before.ends_with("->")) || op == 0 || op > 3) return;
    mask.put(at, std::string(static_cast<std::size_t>(rest.data() - mask.original().data()) + op - at, '_'));
  });
}

/// The grammar lacks the operators `->*` and `.*`, so this masks them as `<=>` and `!=`, which have the same lengths.
void mask_member_pointers(Mask& mask) {
  const std::string_view text = mask.original();
  for (std::size_t at = mask.find("->*", 0); at != std::string_view::npos; at = mask.find("->*", at + 1)) {
    if (!text.substr(at + 3).starts_with('/')) mask.put(at, "<=>");
  }
  for (std::size_t at = mask.find(".*", 1); at != std::string_view::npos; at = mask.find(".*", at + 1)) {
    std::size_t word = at;
    while (word > 0 && is_word_character(text[word - 1])) --word;
    const bool is_number = std::isdigit(static_cast<unsigned char>(text[word])) != 0;
    if (!is_number && text[at - 1] != '.' && !text.substr(at + 2).starts_with('/')) mask.put(at, "!=");
  }
}

/// The grammar lacks `new T*[n]`, so this masks the stars as part of the type's name.
void mask_new_pointers(Mask& mask) {
  mask.for_each_word("new", [&](std::size_t /*unused*/, std::string_view rest) {
    const auto is_in_name = [](char c) { return is_word_character(c) || c == ':'; };
    const auto name = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_in_name) - rest.begin());
    const std::size_t after = std::min(rest.find_first_not_of(" *", name), rest.size());
    const std::size_t last = rest.substr(0, after).rfind('*');
    if (name > 0 && last != std::string_view::npos && !rest.substr(after).starts_with('/'))
      mask.put(static_cast<std::size_t>(rest.data() - mask.original().data()) + name,
               std::string(last + 1 - name, '_'));
  });
}

/// The grammar lacks the comma operator in `decltype(a, b)`, so this masks it as `^`. A comma after a `<` is left
/// alone, as it may separate template arguments.
void mask_decltype_commas(Mask& mask) {
  mask.for_each_word("decltype", [&](std::size_t /*unused*/, std::string_view rest) {
    const auto start = static_cast<std::size_t>(rest.data() - mask.original().data());
    int depth = 0;
    int angles = 0;
    for (std::size_t i = 0;
         i < rest.size() && (i == 0 ? rest[0] == '(' : depth > 0) && rest[i] != '"' && rest[i] != '\''; ++i) {
      depth += static_cast<int>(std::ranges::count("([{", rest[i]) - std::ranges::count(")]}", rest[i]));
      if (depth != 1) continue;
      if (rest[i] == '<' && rest[i - 1] != ' ') ++angles;
      if (rest[i] == '>' && rest[i - 1] != '-' && angles > 0) --angles;
      if (rest[i] == ',' && angles == 0) mask.put(start + i, "^");
    }
  });
}

/// Blanks out the macro in `class API_EXPORT A {`, which the grammar would parse as a function definition.
void mask_class_macros(Mask& mask) {
  const auto is_in_macro = [](char c) { return (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_'; };
  for (const std::string_view keyword : {"class", "struct"}) {
    mask.for_each_word(keyword, [&](std::size_t /*unused*/, std::string_view rest) {
      const std::string_view macro(rest.begin(), std::ranges::find_if_not(rest, is_in_macro));
      const auto start = static_cast<Offset>(rest.data() - mask.original().data());
      if (macro.size() < 3 || !rest.substr(macro.size()).starts_with(' ')) return;
      const std::string_view after = rest.substr(macro.size() + 1);
      const std::string_view name = leading_word(after);
      const std::string_view next = after.substr(after_layout(after, static_cast<Offset>(name.size())));
      const bool has_body =
          next.starts_with('{') || next.starts_with("final") || (next.starts_with(':') && !next.starts_with("::"));
      if (!name.empty() && name != "final" && has_body) mask.put(start, std::string(macro.size(), ' '));
    });
  }
}

/// Blanks out the brackets in `delete[] (a)`, where the grammar would parse `[] (a)` as a lambda.
void mask_array_deletions(Mask& mask) {
  mask.for_each_word("delete", [&](std::size_t at, std::string_view rest) {
    const bool is_declared = mask.original().substr(0, at).ends_with("operator ");
    if (!is_declared && rest.starts_with("[]") && is_among(rest.substr(after_layout(rest, 2), 1), {"(", "["}))
      mask.put(static_cast<std::size_t>(rest.data() - mask.original().data()), "  ");
  });
}

void mask(Mask& mask) {
  mask_member_pointers(mask);
  mask_member_operators(mask);
  mask_new_pointers(mask);
  mask_decltype_commas(mask);
  mask_class_macros(mask);
  mask_array_deletions(mask);
  static const auto mask_c = c_repairs().mask;
  mask_c(mask);
}

void restore_class_macro(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  if (tree[id].next == id + 2) return;
  Range macro{after_layout(tree.text, tree[id + 1].end), tree[id + 2].begin};
  if (macro.begin >= macro.end || !is_word_character(tree.text[macro.begin])) return;
  macro.end = static_cast<Offset>(tree.text.find(' ', macro.begin));
  TreeEditor::Ids parts = editor.children(id);
  parts.insert(parts.begin() + 1, editor.add_leaf("identifier", macro));
  editor.set_children(id, std::move(parts));
}

void restore_array_deletion(TreeEditor& editor, NodeId id) {
  TreeEditor::Ids parts = editor.children(id);
  const Offset at = after_layout(editor.tree().text, editor.tree()[parts[parts.size() - 2]].end);
  if (at == editor.tree()[parts.back()].begin || editor.tree().text[at] != '[') return;
  parts.insert(parts.end() - 1, {editor.add_token({at, at + 1}), editor.add_token({at + 1, at + 2})});
  editor.set_children(id, std::move(parts));
}

/// decide_prototype (c_ambiguities.cpp) masks `T v(a);` as `T v{a};`. This turns the `{a}` back into arguments.
void restore_arguments(TreeEditor& editor, NodeId id) {
  if (!editor.text(id).starts_with('(')) return;
  editor.respell(editor.first(id));
  editor.respell(editor.last(id));
  editor.reshape(id, "argument_list", editor.children(id));
}

/// Turns a constraint, such as `A<T> && B`, into an ordinary expression. The grammar has special kinds for it, and
/// parses its names as types.
void read_constraint(TreeEditor& editor, NodeId id) {
  TreeEditor::Ids parts;
  for (const NodeId each : editor.children(id)) {
    parts.push_back(each);
    if (editor.token(each) == ")" && parts.size() >= 3) {
      const std::string_view field = editor.tree().field(each);
      const TreeEditor::Ids group(parts.end() - 3, parts.end());
      for (const NodeId part : group) editor.with_field(part, "");
      parts.resize(parts.size() - 3);
      parts.push_back(editor.with_field(editor.add("parenthesized_expression", group), field));
    }
    const NodeId name = editor.kind(each) == "template_type" ? editor.first(each) : each;
    if (editor.kind(name) == "type_identifier") editor.rename(name, "identifier");
    if (name != each) editor.rename(each, "template_function");
  }
  editor.reshape(id, editor.kind(id) == "requires_clause" ? "requires_clause" : "binary_expression", std::move(parts));
}

/// The grammar fails on a comma after an assignment in parentheses, as in `(a = b, c)`, so this masks the comma as `^`.
void mask_comma(TreeEditor& editor, NodeId error) {
  const Tree& tree = editor.tree();
  NodeId outer = error;
  while (outer != 0 && (tree[outer].kind == tree.language->error || !tree.kind(outer).operators.empty()))
    outer = tree[outer].parent;
  if (tree.name(outer) != "parenthesized_expression") return;
  for (const NodeId child : tree.children(error)) {
    const bool follows_assignment =
        tree.token(child) == "," &&
        tree.text_of({tree[outer].begin, tree[child].begin}).find('=') != std::string_view::npos;
    if (follows_assignment) editor.substitute(tree[child].begin, "^");
  }
}

/// In `a < b >= c`, the grammar may take the `>` of `>=` for the end of template arguments, so this masks the `>=` as
/// `!=`.
void mask_comparison(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  for (const NodeId child : tree.children(id)) {
    const Offset at = tree[child].begin;
    if (tree.token(child) != ">" || at == 0 || !is_space(tree.text[at - 1])) continue;
    if (tree.text.substr(at).starts_with(">=")) editor.substitute(at, "!");
    if (tree.text.substr(at).starts_with(">>=") && tree.name(id) != "error") return editor.mark_error(id);
  }
}

/// Marks `f<a > b>` as an error. The grammar sees a comparison there, but an unparenthesized `>` ends the template
/// arguments.
void reject_comparison_in_arguments(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  if (!is_among(editor.text(editor.child(id, "operator")), {">", ">>"})) return;
  const NodeId top = tree.walk(id, [](const Tree& within, NodeId each) {
    return within.name(within[each].parent) == "binary_expression" ? within[each].parent : no_node;
  });
  if (!is_among(tree.name(tree[top].parent), {"template_function", "template_type", "template_method"})) return;
  for (NodeId each = id; each != tree[top].parent; each = tree[each].parent) editor.mark_error(each);
  editor.mark_error(tree[top].parent);
}

/// Turns `a::b;`, which the grammar may parse as a type that declares nothing, into an expression statement.
void wrap_bare_names(TreeEditor& editor, NodeId block) {
  const Tree& tree = editor.tree();
  const auto is_bare = [&](NodeId id) {
    return editor.kind(id) == "qualified_identifier" && tree.token(tree[id].next) == ";";
  };
  TreeEditor::Ids statements = editor.children(block);
  if (std::ranges::none_of(statements, is_bare)) return;
  for (std::size_t i = 0; i + 1 < statements.size(); ++i) {
    if (!is_bare(statements[i])) continue;
    if (const NodeId last = tree[statements[i]].next - 1; editor.kind(last) == "type_identifier")
      editor.rename(last, "identifier");
    statements[i] = editor.add("expression_statement", {statements[i], statements[i + 1]});
    statements[++i] = no_node;
  }
  std::erase(statements, no_node);
  editor.set_children(block, std::move(statements));
}

/// Marks the `3 = 0` of `int a : 3 = 0;` as an error. The grammar lacks initialisers of bit fields, and sees an
/// assignment.
void reject_assignment(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const NodeId top = tree.walk(id, [](const Tree& within, NodeId each) {
    const NodeId parent = within[each].parent;
    return !within.kind(parent).operators.empty() && within[parent].end == within[each].end ? parent : no_node;
  });
  if (tree.name(tree[top].parent) == "bitfield_clause") editor.mark_error(id);
}

/// Marks `new T * a` as an error. The grammar sees a multiplication, but the `*` is part of the type.
void reject_operator_after_new(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const std::string_view next = tree.text.substr(after_layout(tree.text, tree[id].end));
  const bool ends_in_type = tree.field(editor.last(id)) == "type" && !editor.text(id).ends_with(')');
  if (!ends_in_type || !next.starts_with('*') || next.starts_with("*=")) return;
  while (tree[tree[id].parent].end == tree[id].end) id = tree[id].parent;
  editor.mark_enclosing_operators_error(id);
}

std::string_view check_requirement(const Tree& tree, NodeId id) {
  while (tree[id].next > id + 1) ++id;
  return tree.token(id) == "requires"
             ? "an expression that starts with `requires` would be read as a nested requirement"
             : "";
}

}  // namespace
}  // namespace cpp

Repairs cpp_repairs() {
  Repairs repairs = c_repairs();
  // Drop the checks on labels, as C++ allows a declaration after one.
  std::erase_if(repairs.checks, [](const auto& each) { return each.first.ends_with("_statement"); });
  repairs.checks.emplace_back("simple_requirement", cpp::check_requirement);
  repairs.mask = cpp::mask;
  repairs.nodes.insert(repairs.nodes.end(), {{"binary_expression", restore_masked_operator},
                                             {"binary_expression", cpp::reject_comparison_in_arguments},
                                             {"fold_expression", restore_masked_operator},
                                             {"compound_statement", cpp::wrap_bare_names},
                                             {"class_specifier", cpp::restore_class_macro},
                                             {"struct_specifier", cpp::restore_class_macro},
                                             {"error", cpp::mask_comma},
                                             {"delete_expression", cpp::restore_array_deletion},
                                             {"new_expression", cpp::reject_operator_after_new},
                                             {"requires_clause", cpp::read_constraint},
                                             {"constraint_conjunction", cpp::read_constraint},
                                             {"constraint_disjunction", cpp::read_constraint},
                                             {"assignment_expression", cpp::reject_assignment},
                                             {"initializer_list", cpp::restore_arguments}});
  for (const char* kind : {"template_type", "template_function", "template_method", "template_declaration", "error"})
    repairs.nodes.emplace_back(kind, cpp::mask_comparison);
  return repairs;
}

}  // namespace pleach::internal::codemod
