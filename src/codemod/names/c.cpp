// The scopes of C and C++, as far as a file shows them without its headers: those within functions. `#include` is an
// import that binds no name.
#include <set>

#include "codemod/names/builder.hpp"

namespace pleach::internal::codemod {
namespace c_scopes {
namespace {

using ScopeKind = Scope::Kind;

bool is_in_function(ScopeBuilder& in, NodeId id) { return in.scope_of(id) != ScopeId::file; }

/// Whether a node is part of a declarator on the way to its name, and not a size, a parameter or an initial value.
bool leads_to_name(const Tree& tree, NodeId id) {
  const std::string_view field = tree.field(id);
  return field == "declarator" ||
         (field.empty() && (tree.name(id).ends_with("_declarator") || tree.kind(id).is(KindRow::is_name)));
}

void declare_names(ScopeBuilder& in, NodeId declarator, Declaring how) {
  const bool is_member = in[how.scope].kind == ScopeKind::members;
  in.walk(declarator, [&](NodeId id) {
    if (id != declarator && !leads_to_name(in.tree, id)) return false;
    how.visible_from = is_member ? 0 : in.tree[id].begin;
    // A function that is declared in a block is defined elsewhere under that name.
    how.is_fixed |=
        in.tree.name(id) == "function_declarator" && in.tree.name(id + 1) == "identifier" && !how.is_parameter;
    in.declare(id, how);
    return in.tree.name(id).ends_with("_declarator");
  });
}

void declaration(ScopeBuilder& in, NodeId id) {
  if (!is_in_function(in, id)) return;
  const bool is_parameter = in.tree.name(id).ends_with("parameter_declaration");
  const bool is_extern = in.text(in.child_of_kind(id, "storage_class_specifier")) == "extern";
  for (const NodeId declarator : in.children(id, "declarator"))
    declare_names(in, declarator, {.scope = in.scope_of(id), .is_parameter = is_parameter, .is_fixed = is_extern});
}

void named(ScopeBuilder& in, NodeId id) {
  if (is_in_function(in, id)) declare_names(in, in.tree.child(id, "name"), {in.scope_of(id)});
}

void function(ScopeBuilder& in, NodeId id) {
  const ScopeId outer = in.scope_of(id);
  const ScopeId scope = in.open(id, ScopeKind::function);
  const NodeId captures = in.tree.child(id, "captures");
  if (captures != no_node) {
    in.place(captures, outer);
    for (const NodeId each : in.tree.children(captures)) in.declare(in.tree.child(each, "left"), {scope});
  }
}

void block(ScopeBuilder& in, NodeId id) {
  const Scope outer = in[in.scope_of(id)];
  // The outermost block of a function, a loop or a branch may not declare the names of its heading again.
  const bool shares_names = outer.node == in.tree[id].parent && in.tree.name(outer.node) != "compound_statement";
  in[in.open(id, ScopeKind::block)].forbids_hiding_parent = shares_names;
}

void range_loop(ScopeBuilder& in, NodeId id) {
  const ScopeId scope = in.open(id, ScopeKind::block);
  const std::size_t known = in.occurrences().size();
  declare_names(in, in.tree.child(id, "declarator"), {scope});
  for (const Occurrence& each : in.occurrences().subspan(known))
    in[each.variable].visible.begin = in.tree[in.tree.child(id, "right")].end;
}

/// Whether a function declarator has the parameters of the function that is being defined. Those are the innermost in
/// its declarator: any others belong to its result.
bool has_own_parameters(const Tree& tree, NodeId id) {
  NodeId top = id;
  while (tree.name(tree[top].parent).ends_with("_declarator") && leads_to_name(tree, top)) top = tree[top].parent;
  if (!is_among(tree.name(tree[top].parent), {"function_definition", "lambda_expression", "operator_cast"}))
    return false;
  for (NodeId inner = id + 1; inner < tree[id].next && tree.field(id + 1) == "declarator" && inner < tree[id + 1].next;
       ++inner) {
    if (tree.name(inner) == "function_declarator") return false;
  }
  return true;
}

void prototype(ScopeBuilder& in, NodeId id) {
  if (has_own_parameters(in.tree, id)) {
    // The parameters of `int f(a) int a; {}` are bare names.
    for (const NodeId each : in.children(id, "parameters"))
      in.declare(each, {.scope = in.scope_of(id), .is_parameter = true});
    return;
  }
  const ScopeId scope = in.add_scope(id, ScopeKind::function, in.scope_of(id));
  for (const NodeId parameter : in.children(id, "parameters")) in.place(parameter, scope);
}

void members(ScopeBuilder& in, NodeId id) {
  if (is_in_function(in, id)) in.open(id, ScopeKind::members);
}

/// A tag, as in `struct stat`, is in a namespace of its own.
void tagged_type(ScopeBuilder& in, NodeId id) { in.ignore(in.tree.child(id, "name")); }

void qualified(ScopeBuilder& in, NodeId id) {
  for (const NodeId name : in.children(id, "name")) {
    if (in.tree.name(name).starts_with("template_")) in.ignore(name + 1);
    if (in.tree.kind(name).is(KindRow::is_name)) in.ignore(name);
  }
}

void include(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  const std::string header(in.text(tree.child(id, "path")));
  Import import{{Imported::Form::unnamed, "", {header}, header}, id, id};
  import.is_conditional = tree[id].parent != 0 && tree[id].parent != include_guard(tree);
  in.add_import(std::move(import), no_node, {ScopeId::file});
  in.ignore(id);
}

/// A macro's body may use a local variable of any function that calls the macro, so such a name cannot change.
void fix_names_in_macros(ScopeBuilder& in) {
  const Tree& tree = in.tree;
  const KindId body = tree.language->find("preproc_arg", false);
  std::set<std::string_view> words;
  for (NodeId id = 0; id < tree.nodes.size(); ++id) {
    if (tree[id].kind != body) continue;
    const std::vector<NodeId> parameters = in.children(tree[id].parent, "parameters");
    for (std::string_view rest = in.text(id); !rest.empty();) {
      const std::string_view word = leading_word(rest);
      if (std::ranges::none_of(parameters, [&](NodeId each) { return in.text(each) == word; })) words.insert(word);
      rest.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
  }
  for (const Occurrence& each : in.occurrences()) {
    if (each.variable != VariableId::none && words.contains(each.name)) in[each.variable].is_fixed = true;
  }
}

}  // namespace
}  // namespace c_scopes

NodeId include_guard(const Tree& tree) {
  NodeId guard = 1;
  if (tree.name(guard) == "preproc_call") guard = tree[guard].next;  // `#pragma once`
  if (tree.name(guard) != "preproc_ifdef" || tree.token(guard + 1) != "#ifndef" || tree[guard].next != tree[0].next)
    return no_node;
  const NodeId definition = guard + 3;
  const bool defines_it =
      tree.name(definition) == "preproc_def" && tree.text_of(tree[definition + 2]) == tree.text_of(tree[guard + 2]);
  return defines_it && tree.child(guard, "alternative") == no_node ? guard : no_node;
}

ScopeRules c_scope_rules() {
  using namespace c_scopes;
  return {.handlers = {{"identifier type_identifier", refer_to<Space::value>},
                       {"function_definition lambda_expression", function},
                       {"function_declarator abstract_function_declarator", prototype},
                       {"compound_statement", block},
                       {"for_statement if_statement while_statement switch_statement catch_clause", open_block},
                       {"for_range_loop", range_loop},
                       {"declaration field_declaration type_definition parameter_declaration "
                        "optional_parameter_declaration variadic_parameter_declaration",
                        declaration},
                       {"enumerator alias_declaration", named},
                       {"field_declaration_list", members},
                       {"struct_specifier union_specifier enum_specifier class_specifier", tagged_type},
                       {"qualified_identifier", qualified},
                       {"preproc_def preproc_function_def", ignore_names},
                       {"preproc_include", include}},
          .after_resolving = fix_names_in_macros};
}

}  // namespace pleach::internal::codemod
