// Go's scopes. A local variable is visible from the end of its declaration, and `:=` declares only the names that its
// own block lacks.
#include "codemod/names/builder.hpp"

namespace pleach::internal::codemod {
namespace go_scopes {
namespace {

void declare(ScopeBuilder& in, NodeId name, const Declaring& how) {
  if (in.text(name) == "_") return in.ignore(name);
  in.declare(name, how);
}

/// Declares the children of `id` in `field`. In a function they are visible from `from` on, and elsewhere everywhere.
void declare_all(ScopeBuilder& in, NodeId id, std::string_view field, Offset from) {
  const ScopeId scope = in.scope_of(id);
  for (const NodeId name : in.children(id, field))
    declare(in, name, {scope, Space::value, scope == ScopeId::file ? 0 : from});
}

/// Declares the `K` and `V` of a receiver such as `(m *Map[K, V])`.
void declare_receiver_types(ScopeBuilder& in, NodeId receiver, ScopeId scope) {
  in.walk(receiver, [&](NodeId id) {
    if (in.tree.name(in.tree[id].parent) == "type_arguments") declare(in, id, {scope});
    return true;
  });
}

void function(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  if (tree.name(id) == "function_declaration") declare_all(in, id, "name", 0);
  const ScopeId scope = in.open(id, Scope::Kind::function);
  const NodeId body = tree.child(id, "body");
  // The body shares the scope of the parameters, which the types in the signature do not see.
  const Declaring how{scope, Space::value, body != no_node ? tree[body].begin : tree[id].end, true};
  for (const NodeId child : tree.children(id)) {
    if (!tree.name(child).ends_with("parameter_declaration")) continue;
    if (tree.field(child) == "receiver") declare_receiver_types(in, child, scope);
    for (const NodeId name : in.children(child, "name")) declare(in, name, how);
  }
}

void block(ScopeBuilder& in, NodeId id) {
  if (in[in.scope_of(id)].kind != Scope::Kind::function || in[in.scope_of(id)].node != in.tree[id].parent)
    in.open(id, Scope::Kind::block);
}

void value_spec(ScopeBuilder& in, NodeId id) { declare_all(in, id, "name", in.tree[id].end); }
void type_parameters(ScopeBuilder& in, NodeId id) { declare_all(in, id, "name", 0); }

void type_spec(ScopeBuilder& in, NodeId id) {
  declare_all(in, id, "name", in.tree[id].begin);
  in.open(id, Scope::Kind::signature);
}

void short_declaration(ScopeBuilder& in, NodeId id) {
  if (!in.has_token(id, ":=")) return;
  const Scope scope = in[in.scope_of(id)];
  for (const NodeId name : in.children(id, "left")) {
    // A clause of a type switch has declared the switch's alias already.
    const std::vector<VariableId> alias =
        scope.forbids_hiding_parent ? in.scopes().declared_in(scope.parent, in.text(name)) : std::vector<VariableId>();
    if (!alias.empty()) in.declare_again(name, alias[0]);
  }
  declare_all(in, id, "left", in.tree[id].end);
}

void type_switch(ScopeBuilder& in, NodeId id) {
  in.open(id, Scope::Kind::block);
  const NodeId alias = in.tree.child(id, "alias");
  if (alias == no_node) return;
  // Each clause declares the alias again, in its own block. Here they are one variable, which no clause may hide.
  const ScopeId clauses = in.add_scope(id, Scope::Kind::block, in.scope_of(id));
  declare(in, alias, {clauses});
  for (const NodeId clause : in.children(id, "")) {
    const ScopeId scope = in.add_scope(clause, Scope::Kind::block, clauses);
    in[scope].forbids_hiding_parent = true;
    in.place(clause, scope);
    for (const NodeId type : in.children(clause, "type")) in.place(type, in.scope_of(id));
  }
}

void qualified_type(ScopeBuilder& in, NodeId id) {
  in.refer(id + 1, in.scope_of(id), Space::value);
  in.ignore(id);
}

/// An embedded field is named after its type, so renaming the type would rename the field too.
void field(ScopeBuilder& in, NodeId id) {
  const NodeId type = in.tree.child(id, "type");
  if (in.tree.child(id, "name") == no_node && in.tree.name(type) != "qualified_type") in.fix_names_in(in.tree[type]);
}

/// Guesses a package's name: the end of its path, less `/v2`, `.v2` or `go-`.
std::string package_name(std::string_view path) {
  const std::size_t version = path.find_last_not_of("0123456789");
  if (version != std::string_view::npos && version >= 2 && version + 1 < path.size() &&
      is_among(path.substr(version - 1, 2), {"/v", ".v"}))
    path = path.substr(0, version - 1);
  path.remove_prefix(path.rfind('/') + 1);
  return std::string(path.starts_with("go-") ? path.substr(3) : path);
}

void import_spec(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  const NodeId alias = tree.child(id, "name");
  const NodeId literal = tree.child(id, "path");
  const std::string path(in.text(literal).substr(1, tree[literal].size() - 2));
  const NodeId parent = tree[id].parent;
  const NodeId statement = tree.name(parent) == "import_spec_list" ? tree[parent].parent : parent;
  Import import{
      {Imported::Form::module, alias != no_node ? std::string(in.text(alias)) : package_name(path), {path}, path},
      statement,
      id};
  import.has_alias = alias != no_node;
  in.ignore(id);
  if (is_among(import.name, {".", "_", ""})) {
    import.form = import.name == "." ? Imported::Form::wildcard : Imported::Form::unnamed;
    return in.add_import(std::move(import), no_node, {ScopeId::file});
  }
  import.is_exported = path == "C";  // It carries the C code in the comment above it.
  in.add_import(std::move(import), alias != no_node ? alias : literal,
                {.scope = ScopeId::file, .is_fixed = path == "C"},
                alias != no_node ? Occurrence::Respelling::plain : Occurrence::Respelling::alias_before);
}

}  // namespace
}  // namespace go_scopes

ScopeRules go_scope_rules() {
  using namespace go_scopes;
  return {{{"identifier type_identifier", refer_to<Space::value>},
           {"function_declaration method_declaration func_literal function_type method_elem", function},
           {"nil true false iota", refer_to_predeclared},
           {"block", block},
           {"if_statement for_statement expression_switch_statement expression_case type_case default_case "
            "communication_case",
            open_block},
           {"type_switch_statement", type_switch},
           {"var_spec const_spec", value_spec},
           {"type_spec type_alias", type_spec},
           {"type_parameter_declaration", type_parameters},
           {"short_var_declaration range_clause receive_statement", short_declaration},
           {"qualified_type", qualified_type},
           {"field_declaration", field},
           {"import_spec", import_spec}}};
}

}  // namespace pleach::internal::codemod
