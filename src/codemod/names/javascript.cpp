// The scopes of JavaScript and TypeScript. `var` is hoisted to its function, other declarations cover their whole
// block, and types have a namespace of their own.
#include "codemod/names/builder.hpp"

namespace pleach::internal::codemod {
namespace javascript_scopes {
namespace {

using ScopeKind = Scope::Kind;
using Respelling = Occurrence::Respelling;

constexpr Spaces value_and_type = Space::value | Space::type;

/// Calls `visit` with each name that a pattern or a parameter binds.
template <typename Visit>
void for_each_bound(ScopeBuilder& in, NodeId pattern, const Visit& visit) {
  const Tree& tree = in.tree;
  in.walk(pattern, [&](NodeId id) {
    const std::string_view field = id == pattern ? "" : tree.field(id);
    const bool is_default = field == "right" || (field == "value" && tree.name(tree[id].parent).ends_with("parameter"));
    if (is_default || is_among(field, {"key", "type", "decorator"})) return false;
    if (tree.name(id) == "identifier") visit(id);
    return true;
  });
}

void declare_all(ScopeBuilder& in, NodeId pattern, const Declaring& how) {
  for_each_bound(in, pattern, [&](NodeId name) { in.declare(name, how); });
}

/// Says how a declaration that stands in `scope` is made. One that is exported from a namespace is also its member.
Declaring declaring(ScopeBuilder& in, NodeId declaration, Spaces spaces) {
  const ScopeId scope = in.scope_of(declaration);
  const bool is_exported = in.tree.name(in.tree[declaration].parent) == "export_statement";
  return {.scope = scope, .spaces = spaces, .is_fixed = is_exported && scope != ScopeId::file};
}

/// Declares a `var` or a function. At the top of a function's body, one that is named like a parameter is that
/// parameter.
void declare_hoisted(ScopeBuilder& in, NodeId name, Declaring how, bool leaves_blocks) {
  how.written_in = how.scope;
  while (leaves_blocks && in[how.scope].kind != ScopeKind::function && in[how.scope].kind != ScopeKind::module)
    how.scope = in[how.scope].parent;
  const Scope scope = in[how.scope];
  if (scope.kind == ScopeKind::function && scope.forbids_hiding_parent &&
      !in.scopes().declared_in(scope.parent, in.text(name)).empty())
    how.scope = scope.parent;
  in.declare(name, how);
}

void open_body(ScopeBuilder& in, NodeId body, ScopeKind kind, ScopeId parameters) {
  if (in.tree.name(body) != "statement_block") return;
  const ScopeId scope = in.add_scope(body, kind, parameters);
  in[scope].forbids_hiding_parent = true;
  in.place(body, scope);
}

void function(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  const ScopeId outer = in.scope_of(id);
  const NodeId name = tree.child(id, "name");
  const std::string_view kind = tree.name(id);
  if (kind == "function_expression" || kind == "generator_function") {
    if (name != no_node) in.declare(name, {in.open(id, ScopeKind::block)});
  } else if (kind != "index_signature" && tree.name(name) == "identifier") {
    declare_hoisted(in, name, declaring(in, id, Space::value), false);
  }
  const ScopeId scope = in.open(id, ScopeKind::function);
  if (kind == "index_signature") in.declare(name, {.scope = scope, .is_parameter = true});
  if (tree.name(name) == "computed_property_name") in.place(name, outer);
  for (const NodeId parameter : in.children(id, "parameters")) {
    for (const NodeId decorator : in.children(parameter, "decorator")) in.place(decorator, outer);
    // `constructor(private a)` declares a member too.
    const bool is_member = in.child_of_kind(parameter, "accessibility_modifier") != no_node ||
                           in.child_of_kind(parameter, "override_modifier") != no_node ||
                           in.has_token(parameter, "readonly");
    declare_all(in, parameter, {.scope = scope, .is_parameter = true, .is_fixed = is_member});
  }
  open_body(in, tree.child(id, "body"), ScopeKind::function, scope);
}

void static_block(ScopeBuilder& in, NodeId id) {
  open_body(in, in.tree.child(id, "body"), ScopeKind::function, in.open(id, ScopeKind::block));
}

void catch_clause(ScopeBuilder& in, NodeId id) {
  const ScopeId scope = in.open(id, ScopeKind::block);
  declare_all(in, in.tree.child(id, "parameters"), {scope});
  open_body(in, in.tree.child(id, "body"), ScopeKind::block, scope);
}

void for_in(ScopeBuilder& in, NodeId id) {
  const ScopeId scope = in.open(id, ScopeKind::block);
  const NodeId kind = in.tree.child(id, "kind");
  if (kind == no_node) return;
  for_each_bound(in, in.tree.child(id, "left"),
                 [&](NodeId name) { declare_hoisted(in, name, {scope}, in.text(kind) == "var"); });
}

// Classes and types.

void type_declaration(ScopeBuilder& in, NodeId id) {
  const std::string_view kind = in.tree.name(id);
  const Spaces spaces = kind.find("class") != std::string_view::npos ? value_and_type : Space::type;
  Declaring how = declaring(in, id, spaces);
  if (kind == "class") how.scope = in.open(id, ScopeKind::block);
  in.declare(in.tree.child(id, "name"), how);
  in.open(id, ScopeKind::signature);
}

void enum_declaration(ScopeBuilder& in, NodeId id) {
  in.declare(in.tree.child(id, "name"), declaring(in, id, value_and_type));
  const ScopeId scope = in.open(id, ScopeKind::members);
  for (const NodeId member : in.tree.children(in.tree.child(id, "body")))
    in.declare(in.tree.name(member) == "enum_assignment" ? member + 1 : member, {scope});
}

void namespace_declaration(ScopeBuilder& in, NodeId id) {
  NodeId name = in.tree.child(id, "name");
  while (in.tree[name].next > name + 1) ++name;
  in.declare(name, declaring(in, id, value_and_type));
  const NodeId body = in.tree.child(id, "body");
  if (body != no_node) in.place(body, in.add_scope(body, ScopeKind::module, in.scope_of(id)));
}

/// What `declare global { ... }` declares is not local.
void ambient_declaration(ScopeBuilder& in, NodeId id) {
  const NodeId body = in.child_of_kind(id, "statement_block");
  if (body != no_node) in.place(body, in.add_scope(body, ScopeKind::module, in.scope_of(id)));
}

void type_parameter(ScopeBuilder& in, NodeId id) {
  in.declare(in.tree.child(id, "name"), {in.scope_of(id), Space::type});
}

void conditional_type(ScopeBuilder& in, NodeId id) {
  const ScopeId outer = in.scope_of(id);
  in.open(id, ScopeKind::signature);
  in.place(in.tree.child(id, "left"), outer);
  in.place(in.tree.child(id, "alternative"), outer);
}

void infer_type(ScopeBuilder& in, NodeId id) {
  ScopeId scope = in.scope_of(id);
  while (scope != ScopeId::file && in.tree.name(in[scope].node) != "conditional_type") scope = in[scope].parent;
  in.declare(in.child_of_kind(id, "type_identifier"), {scope, Space::type});
}

void qualified_type(ScopeBuilder& in, NodeId id) {
  NodeId head = id;
  while (in.tree[head].next > head + 1) ++head;
  in.refer(head, in.scope_of(id), Space::type);
  in.ignore(id);
}

/// The labels in `[first: A, ...rest: B[]]` declare nothing.
void tuple_type(ScopeBuilder& in, NodeId id) {
  for (const NodeId element : in.tree.children(id)) {
    if (in.tree.name(element).ends_with("_parameter")) in.ignore(element + 1);
  }
}

// Uses.

void assignment(ScopeBuilder& in, NodeId id) {
  const NodeId left = in.tree.child(id, "left");
  if (in.tree.name(left) == "identifier") in.refer(left, in.scope_of(id), Space::value).is_write = true;
}

void tag(ScopeBuilder& in, NodeId id) {
  const NodeId name = in.tree.child(id, "name");
  if (in.tree.name(name) == "identifier") {
    const char first = in.text(name)[0];
    if (first >= 'a' && first <= 'z') {
      in.ignore(name);
    } else {
      in.refer(name, in.scope_of(id), Space::value).respelling = Respelling::tag;
    }
  }
  // JSX may be compiled to calls of `React.createElement`.
  if (in.tree.name(id) == "jsx_closing_element" || in.scopes().declared_in(ScopeId::file, "React").empty()) return;
  Occurrence& use = in.mention({in.tree[id].begin, in.tree[id].begin}, no_node, in.scope_of(id), Space::value);
  use.name = "React";
  use.is_fixed = true;
}

/// Adds a reference to a name that is exported, which may be a value, a type or both.
void refer_to_exported(ScopeBuilder& in, NodeId name, ScopeId scope, Respelling respelling) {
  if (in.tree.name(name) == "identifier") in.refer(name, scope, value_and_type).respelling = respelling;
}

void export_statement(ScopeBuilder& in, NodeId id) {
  if (in.tree.child(id, "source") != no_node || in.has_token(id, "namespace")) return in.ignore(id);
  refer_to_exported(in, in.child_of_kind(id, "identifier"), in.scope_of(id), Respelling::plain);
}

void export_specifier(ScopeBuilder& in, NodeId id) {
  const bool has_alias = in.text(id).find(" as ") != std::string_view::npos || in.tree.child(id, "alias") != no_node;
  refer_to_exported(in, in.tree.child(id, "name"), in.scope_of(id),
                    has_alias ? Respelling::plain : Respelling::exported);
  in.ignore(id);
}

/// One `export { a }` stands for both a value `a` and a type `a`, so neither can be renamed alone.
void fix_shared_exports(ScopeBuilder& in) {
  for (const Occurrence& each : in.occurrences()) {
    if (each.spaces != value_and_type || each.variable == VariableId::none) continue;
    const std::vector<VariableId> all = in.scopes().declared_in(in[each.variable].scope, each.name);
    for (const VariableId id : all) in[id].is_fixed |= all.size() > 1 && each.role == Occurrence::Role::reference;
  }
}

// Imports.

std::string unquoted(std::string_view text) {
  const bool is_quoted = text.size() > 1 && (text[0] == '"' || text[0] == '\'');
  return std::string(is_quoted ? text.substr(1, text.size() - 2) : text);
}

/// Describes an import of the whole module that the string `source` names. `node:fs` is the same module as `fs`.
Import import_of(const ScopeBuilder& in, NodeId source, NodeId statement) {
  const std::string module = unquoted(in.text(source));
  const std::string bare = module.starts_with("node:") ? module.substr(5) : module;
  const bool is_standard =
      std::ranges::binary_search(in.tree.language->table().standard_modules, bare.substr(0, bare.find('/')));
  return {{Imported::Form::default_export, "", {is_standard ? bare : module}, module}, statement, statement};
}

Import member_of(Import import, std::string_view member, NodeId element) {
  import.element = element;
  if (unquoted(member) == "default") return import;
  import.form = Imported::Form::member;
  import.path.push_back(unquoted(member));
  return import;
}

void import_statement(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  const NodeId required = in.child_of_kind(id, "import_require_clause");
  Import whole = import_of(in, tree.child(required != no_node ? required : id, "source"), id);
  whole.is_type_only = in.has_token(id, "type");
  const Declaring how{in.scope_of(id), value_and_type};
  const std::size_t known = in.imports().size();
  in.walk(id, [&](NodeId each) {
    const std::string_view kind = tree.name(each);
    Import import = whole;
    if (kind == "import_specifier") {
      const NodeId name = tree.child(each, "name");
      const NodeId alias = tree.child(each, "alias");
      import = member_of(import, in.text(name), each);
      import.is_type_only |= in.has_token(each, "type");
      in.add_import(import, alias != no_node ? alias : name, how,
                    alias != no_node ? Respelling::plain : Respelling::alias_after);
    } else if (kind == "namespace_import") {
      import.form = Imported::Form::module;
      import.element = each;
      in.add_import(import, tree[each].next - 1, how);
    } else if (kind == "identifier") {
      import.element = required != no_node ? id : each;
      in.add_import(import, each, how);
    }
    return is_among(kind, {"import_statement", "import_clause", "import_require_clause", "named_imports"});
  });
  whole.form = Imported::Form::unnamed;
  if (in.imports().size() == known) in.add_import(whole, no_node, how);
  in.ignore(id);
}

void import_alias(ScopeBuilder& in, NodeId id) {
  in.declare(in.child_of_kind(id, "identifier"), {in.scope_of(id), value_and_type});
}

/// For `require("m")`, returns the node of the string. Otherwise returns no_node.
NodeId required_module(const ScopeBuilder& in, NodeId id) {
  if (in.tree.name(id) != "call_expression" || in.text(id + 1) != "require") return no_node;
  const std::vector<NodeId> arguments = in.children(id, "arguments");
  return arguments.size() == 1 && in.tree.name(arguments[0]) == "string" ? arguments[0] : no_node;
}

/// If `declarator` is `a = require("m")`, `a = require("m").b` or `{ a, b: c } = require("m")`, adds those imports.
void read_require(ScopeBuilder& in, NodeId declarator, Declaring how) {
  const Tree& tree = in.tree;
  const NodeId value = tree.child(declarator, "value");
  const bool takes_member = tree.name(value) == "member_expression";
  const NodeId source = required_module(in, takes_member ? value + 1 : value);
  if (source == no_node) return;
  const NodeId statement = tree[declarator].parent;
  Import whole = import_of(in, source, statement);
  whole.is_require = true;
  whole.element = declarator;
  whole.is_exported = tree.name(tree[statement].parent) == "export_statement";
  if (tree.name(statement) == "variable_declaration") {
    how.written_in = how.scope;
    while (in[how.scope].kind != ScopeKind::function && in[how.scope].kind != ScopeKind::module)
      how.scope = in[how.scope].parent;
    whole.is_conditional = in[how.scope].node != tree[statement].parent;
  }
  if (takes_member) whole = member_of(whole, in.text(tree.child(value, "property")), declarator);
  how.spaces = value_and_type;
  in.refer(tree[source].parent + 1, in.scope_of(declarator), Space::value);
  in.ignore(value);
  if (tree.name(declarator + 1) == "identifier") in.add_import(whole, declarator + 1, how);
  if (tree.name(declarator + 1) != "object_pattern") return;
  for (const NodeId element : tree.children(declarator + 1)) {
    const NodeId name = tree.child(element, "value");
    if (tree.name(name) != "identifier" || tree.name(element + 1) != "property_identifier") continue;
    in.add_import(member_of(whole, tree.text_of(tree.range_of_leaf(element + 1)), element), name, how);
  }
}

void declarator(ScopeBuilder& in, NodeId id) {
  const NodeId statement = in.tree[id].parent;
  const Declaring how = declaring(in, statement, Space::value);
  read_require(in, id, how);
  for_each_bound(in, id + 1, [&](NodeId name) {
    if (in.tree.name(statement) == "variable_declaration") {
      declare_hoisted(in, name, how, true);
    } else {
      in.declare(name, how);
    }
  });
}

void call(ScopeBuilder& in, NodeId id) {
  if (const NodeId source = required_module(in, id); source != no_node)
    in.note_loaded_module(id, import_of(in, source, id).path[0]);
}

}  // namespace
}  // namespace javascript_scopes

ScopeRules javascript_scope_rules() {
  using namespace javascript_scopes;
  return {{{"identifier", refer_to<Space::value>},
           {"type_identifier", refer_to<Space::type>},
           {"statement_block for_statement switch_body", open_block},
           {"function_declaration generator_function_declaration function_signature function_expression "
            "generator_function arrow_function method_definition method_signature abstract_method_signature "
            "call_signature construct_signature index_signature function_type constructor_type",
            function},
           {"class_static_block", static_block},
           {"catch_clause", catch_clause},
           {"for_in_statement", for_in},
           {"variable_declarator", declarator},
           {"class class_declaration abstract_class_declaration interface_declaration type_alias_declaration",
            type_declaration},
           {"enum_declaration", enum_declaration},
           {"internal_module module", namespace_declaration},
           {"ambient_declaration", ambient_declaration},
           {"undefined", refer_to_predeclared},
           {"type_parameter mapped_type_clause", type_parameter},
           {"conditional_type", conditional_type},
           {"infer_type", infer_type},
           {"nested_type_identifier", qualified_type},
           {"tuple_type", tuple_type},
           {"assignment_expression augmented_assignment_expression", assignment},
           {"jsx_opening_element jsx_closing_element jsx_self_closing_element", tag},
           {"jsx_namespace_name", ignore_names},
           {"export_statement", export_statement},
           {"export_specifier", export_specifier},
           {"import_statement", import_statement},
           {"import_alias", import_alias},
           {"call_expression", call}},
          nullptr,
          fix_shared_exports};
}

}  // namespace pleach::internal::codemod
