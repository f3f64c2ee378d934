#include "codemod/languages/c_names.hpp"

namespace pleach::internal::codemod {
namespace {

bool is_scope(std::string_view kind) {
  return is_among(kind, {"compound_statement", "for_statement", "for_range_loop", "if_statement", "while_statement",
                         "switch_statement", "function_definition", "lambda_expression", "catch_clause",
                         "field_declaration_list", "requires_expression"});
}

/// Whether a node is what its parent declares, as `p` is in `*p` but `n` is not in `a[n]`.
bool is_declared_by_parent(const Tree& tree, NodeId id) {
  return tree.field(id) == "declarator" ||
         is_among(tree.name(tree[id].parent),
                  {"parenthesized_declarator", "reference_declarator", "variadic_declarator",
                   "structured_binding_declarator", "attributed_declarator"});
}

bool has_error_child(const Tree& tree, NodeId id) {
  for (const NodeId child : tree.children(id)) {
    if (tree[child].kind == tree.language->error) return true;
  }
  return false;
}

}  // namespace

void DeclaredNames::visit(NodeId id) {
  if (!tree_.kind(id).is(KindRow::is_name)) return;
  const NodeId parent = tree_[id].parent;
  const std::string_view outer = tree_.name(parent);
  const bool is_name = tree_.field(id) == "name";
  if (is_name && outer == "enumerator") return declare(id, parent, Meaning::variable);
  if ((is_name && is_among(outer, {"alias_declaration", "optional_type_parameter_declaration"})) ||
      is_among(outer, {"type_parameter_declaration", "variadic_type_parameter_declaration"})) {
    return declare(id, parent, Meaning::type);
  }
  // In C, struct tags and members have separate namespaces, so they do not hide ordinary names.
  const bool is_cpp = tree_.language->table().name == "cpp";
  if (is_name && is_cpp &&
      is_among(outer, {"class_specifier", "struct_specifier", "union_specifier", "enum_specifier"})) {
    const bool declares = tree_.child(parent, "body") != no_node || tree_.token(tree_.sibling_after(parent)) == ";";
    return declares ? declare(id, parent, Meaning::type) : void();
  }
  if (!is_declared_by_parent(tree_, id) || (!is_cpp && tree_.name(id) == "field_identifier")) return;

  NodeId declaration = parent;
  while (tree_.name(declaration).ends_with("declarator")) declaration = tree_[declaration].parent;
  if (tree_[declaration].kind == tree_.language->error || has_error_child(tree_, declaration)) return;
  // Skip a constructor, so that the name of its class still means a type.
  if (outer == "function_declarator" && tree_.child(declaration, "type") == no_node) return;
  // A variable template counts as a function, because `<` after either of them opens template arguments.
  const bool is_template =
      tree_.name(tree_[declaration].parent) == "template_declaration" && tree_.field(declaration).empty();
  declare(id, declaration,
          tree_.name(declaration) == "type_definition"    ? Meaning::type
          : outer == "function_declarator" || is_template ? Meaning::function
                                                          : Meaning::variable);
}

void DeclaredNames::declare(NodeId name, NodeId declaration, Meaning meaning) {
  NodeId scope = tree_[declaration].parent;
  if (tree_.name(declaration) == "for_range_loop") {
    scope = declaration;
  } else if (tree_.name(declaration).ends_with("parameter_declaration")) {
    // A parameter's scope is the whole function definition, or only the declaration if there is no body.
    while (tree_.name(scope).ends_with("declarator")) scope = tree_[scope].parent;
  } else {
    while (scope != 0 && !is_scope(tree_.name(scope))) scope = tree_[scope].parent;
  }
  in_scope_[tree_.text_of(tree_[name])].push_back(
      {tree_[scope].end, meaning, tree_.name(declaration).ends_with("type_parameter_declaration")});
}

Meaning DeclaredNames::declared(NodeId name) {
  const auto found = in_scope_.find(tree_.text_of(tree_[name]));
  if (found == in_scope_.end()) return Meaning::unknown;
  std::vector<Declaration>& all = found->second;
  while (!all.empty() && all.back().scope_end <= tree_[name].begin) all.pop_back();
  return all.empty() ? Meaning::unknown : all.back().meaning;
}

bool DeclaredNames::is_template_parameter(NodeId name) {
  return declared(name) == Meaning::type && in_scope_[tree_.text_of(tree_[name])].back().is_template_parameter;
}

Meaning DeclaredNames::likely(NodeId name) {
  if (const Meaning meaning = declared(name); meaning != Meaning::unknown) return meaning;
  if (!by_use_) {
    by_use_.emplace();
    for (NodeId id = 1; id < tree_[0].next; ++id) {
      const Meaning meaning = tree_.kind(id).is(KindRow::is_name) ? shown_by_use(id) : Meaning::unknown;
      if (meaning == Meaning::unknown) continue;
      const auto [entry, is_new] = by_use_->emplace(tree_.text_of(tree_[id]), meaning);
      if (entry->second != meaning) entry->second = Meaning::unknown;
    }
  }
  const std::string_view text = tree_.text_of(tree_[name]);
  if (const auto found = by_use_->find(text); found != by_use_->end()) return found->second;
  // POSIX reserves the suffix `_t` for types.
  return text.ends_with("_t") ? Meaning::type : Meaning::unknown;
}

/// Returns whether this use of a name shows it to be a type or a variable. Use as an argument shows nothing, since a
/// macro may take a type.
Meaning DeclaredNames::shown_by_use(NodeId name) const {
  const NodeId parent = tree_[name].parent;
  const std::string_view outer = tree_.name(parent);
  if (tree_.name(name) == "type_identifier") {
    if (outer != "type_descriptor") {
      const bool is_declaration = tree_.field(name) == "type" && tree_.child(parent, "declarator") != no_node &&
                                  tree_.text[tree_[tree_.child(parent, "declarator")].begin] != '(';
      return is_declaration && outer != "new_expression" ? Meaning::type : Meaning::unknown;
    }
    // `(T *) x` and `(T) x` can only be casts.
    const NodeId value = tree_.child(tree_[parent].parent, "value");
    const bool is_certain = tree_.name(tree_.child(parent, "declarator")) == "abstract_pointer_declarator" ||
                            (value != no_node && is_word_character(tree_.text[tree_[value].begin]));
    return is_certain ? Meaning::type : Meaning::unknown;
  }
  if (tree_.name(name) != "identifier") return Meaning::unknown;
  if (outer == "preproc_def") {
    const NodeId value = tree_.child(parent, "value");
    const std::string_view text = value == no_node ? "" : tree_.text_of(tree_[value]);
    const std::size_t start = text.find_first_not_of("( \t-~");
    return start != std::string_view::npos && std::isdigit(static_cast<unsigned char>(text[start])) != 0
               ? Meaning::variable
               : Meaning::unknown;
  }
  const bool is_operand =
      is_among(outer, {"binary_expression", "unary_expression", "update_expression", "assignment_expression",
                       "field_expression", "subscript_expression", "conditional_expression", "return_statement",
                       "case_statement", "array_declarator", "init_declarator"});
  return is_operand ? Meaning::variable : Meaning::unknown;
}

}  // namespace pleach::internal::codemod
