// Java's scopes. Variables, methods and types have a namespace each. A member is visible in its whole class, and a
// local variable from its name on.
#include "codemod/names/builder.hpp"
#include "codemod/names/java_flow.hpp"

namespace pleach::internal::codemod {
namespace java_scopes {
namespace {

using ScopeKind = Scope::Kind;

/// A local variable may not have the name of another one that is in scope in the same method.
void block(ScopeBuilder& in, NodeId id) {
  const bool is_in_method = in[in.scope_of(id)].is_local();
  const ScopeKind kind = in.tree.name(id) == "lambda_expression" ? ScopeKind::function : ScopeKind::block;
  in[in.open(id, kind)].forbids_hiding_parent = is_in_method;
}

void declare_at(ScopeBuilder& in, NodeId name, ScopeId scope, Spaces spaces, bool is_parameter = false) {
  if (name != no_node) in.declare(name, {scope, spaces, in[scope].is_local() ? in.tree[name].begin : 0, is_parameter});
}

void type_declaration(ScopeBuilder& in, NodeId id) {
  declare_at(in, in.tree.child(id, "name"), in.scope_of(id), Space::type);
  in.open(id, ScopeKind::signature);
  const NodeId body = in.tree.child(id, "body");
  const ScopeId members = in.add_scope(body, ScopeKind::members, in.scope_of(id));
  in.place(body, members);
  for (const NodeId component : in.children(id, "parameters")) in.place(component, members);
}

void class_body(ScopeBuilder& in, NodeId id) {
  if (!in.has_own_scope(id)) in.open(id, ScopeKind::members);
}

void method(ScopeBuilder& in, NodeId id) {
  const NodeId name = in.tree.child(id, "name");
  if (in.tree.name(id).ends_with("constructor_declaration")) {
    in.refer(name, in.scope_of(id), Space::type);
  } else {
    in.declare(name, {in.scope_of(id), Space::callable});
  }
  in.open(id, ScopeKind::function);
}

void lambda(ScopeBuilder& in, NodeId id) {
  block(in, id);
  for (const NodeId name : in.children(id, "parameters")) declare_at(in, name, in.scope_of(id), Space::value, true);
}

void variable(ScopeBuilder& in, NodeId id) {
  const ScopeId scope = in.scope_of(id);
  const bool is_parameter =
      in.tree.name(id) == "formal_parameter" || in.tree.name(in.tree[id].parent) == "spread_parameter";
  declare_at(in, in.tree.child(id, "name"), scope, Space::value, is_parameter && in[scope].is_local());
}

void for_each(ScopeBuilder& in, NodeId id) {
  block(in, id);
  in.declare(in.tree.child(id, "name"), {in.scope_of(id), Space::value, in.tree[in.tree.child(id, "value")].end});
}

void try_with_resources(ScopeBuilder& in, NodeId id) {
  const ScopeId outer = in.scope_of(id);
  block(in, id);
  for (const NodeId clause : in.children(id, "")) in.place(clause, outer);
}

void type_parameter(ScopeBuilder& in, NodeId id) {
  in.declare(in.child_of_kind(id, "type_identifier"), {in.scope_of(id), Space::type});
}

// The variables of patterns, which are in scope where the pattern has surely matched (JLS 6.3.1).

struct Extent {
  NodeId owner;  // The variable belongs to the scope of this node.
  Offset end;
  Range gap = {};
};

/// Returns how far the variables of the pattern in the expression `test` are in scope.
Extent extent_of_pattern(const Tree& tree, NodeId test) {
  bool when_true = true;
  for (;; test = tree[test].parent) {
    const NodeId parent = tree[test].parent;
    const std::string_view op = tree.token(tree.child(parent, "operator"));
    if (op == "!") when_true = !when_true;
    if (op != "!" && op != (when_true ? "&&" : "||") && tree.name(parent) != "parenthesized_expression") break;
  }
  const NodeId owner = tree[test].parent;
  const std::string_view kind = tree.name(owner);
  NodeId statement = owner;
  while (tree.name(tree[statement].parent) == "labeled_statement") statement = tree[statement].parent;
  const Offset block_end = tree[tree[statement].parent].end;
  if (kind == "guard") return {test, tree[tree[tree[owner].parent].parent].end};
  if (tree.field(test) != "condition" || kind == "switch_expression") return {test, tree[test].end};
  if (kind != "if_statement" && kind != "ternary_expression") {
    if (when_true) return {test, tree[owner].end};
    if (is_left_by_break(tree, owner)) return {test, tree[test].end};
    return {tree[statement].parent, block_end, {tree[test].end, tree[owner].end}};
  }
  const NodeId then = tree.child(owner, "consequence");
  const NodeId otherwise = tree.child(owner, "alternative");
  const NodeId unmatched = when_true ? otherwise : then;
  const Range gap = unmatched != no_node ? Range(tree[unmatched]) : Range();
  return {test,
          kind == "if_statement" && !can_complete(tree, unmatched) && !is_left_by_break(tree, statement)
              ? block_end
              : tree[owner].end,
          gap};
}

void declare_in_pattern(ScopeBuilder& in, NodeId name, NodeId pattern) {
  const Tree& tree = in.tree;
  NodeId test = pattern;
  while (test != 0 && !is_among(tree.name(test), {"instanceof_expression", "switch_label"})) test = tree[test].parent;
  const Extent extent =
      tree.name(test) == "switch_label" ? Extent{test, tree[tree[test].parent].end} : extent_of_pattern(tree, test);
  ScopeId scope = in.scope_of(extent.owner);
  if (!in[scope].is_local()) {
    // In the initialiser of a field, the variable needs a scope of its own. It is given to the nodes not yet visited.
    NodeId top = test;
    while (tree[top].end < extent.end) top = tree[top].parent;
    scope = in.add_scope(top, ScopeKind::block, scope);
    for (NodeId each = pattern; each != tree[top].parent; each = tree[each].parent) in.place(each, scope);
  }
  const VariableId id = in.declare(name, {scope, Space::value, name != no_node ? tree[name].begin : 0});
  if (id == VariableId::none) return;
  in[id].visible.end = extent.end;
  in[id].gap = extent.gap;
}

void pattern(ScopeBuilder& in, NodeId id) {
  const bool is_test = in.tree.name(id) == "instanceof_expression";
  const NodeId name = is_test ? in.tree.child(id, "name") : in.child_of_kind(id, "identifier");
  if (name != no_node) declare_in_pattern(in, name, id);
}

// Uses.

void identifier(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  const std::string_view owner = tree.name(tree[id].parent);
  Spaces spaces = Space::value;
  if (owner == "method_invocation" && tree.field(id) == "name") {
    spaces = Space::callable;
  } else if (tree.field(id) == "object" || owner == "method_reference") {
    spaces = Space::value_or_else_type;
  } else if (owner == "record_pattern" || (owner.ends_with("annotation") && tree.field(id) == "name")) {
    spaces = Space::type;
  }
  if (owner != "switch_label") return void(in.refer(id, in.scope_of(id), spaces));
  // Only types can tell whether a label is a variable or a constant of an enum. It is never a parameter.
  const VariableId known = in.scopes().find(in.text(id), in.scope_of(id), tree[id].begin, spaces);
  if (known == VariableId::none || !in[known].is_parameter) in.refer(id, in.scope_of(id), spaces).is_fixed = true;
}

void qualified_type(ScopeBuilder& in, NodeId id) {
  if (in.tree.kind(id + 1).is(KindRow::is_name)) in.refer(id + 1, in.scope_of(id), Space::type);
  in.ignore(in.tree[id].next - 1);
}

/// The type in `outer.new Inner()` is a member of the type of `outer`.
void creation(ScopeBuilder& in, NodeId id) {
  if (!in.has_token(id, ".")) return;
  const NodeId type = in.tree.child(id, "type");
  in.ignore(in.tree.name(type) == "generic_type" ? type + 1 : type);
}

/// Finds the types that a documentation comment links to, as in `{@link List#of(Object)}` and `@throws IOException`.
void read_documentation(ScopeBuilder& in, Range comment) {
  const std::string_view text = in.tree.text.substr(0, comment.end);
  const auto next = std::ranges::lower_bound(in.tree.nodes, comment.end, {}, &Node::begin);
  const ScopeId scope =
      next == in.tree.nodes.end() ? ScopeId::file : in.scope_of(static_cast<NodeId>(next - in.tree.nodes.begin()));
  for (std::size_t at = text.find('@', comment.begin); at != std::string_view::npos; at = text.find('@', at)) {
    const std::string_view tag = leading_word(text.substr(++at));
    if (!is_among(tag, {"link", "linkplain", "see", "throws", "exception", "value"})) continue;
    at = std::min(text.find_first_not_of(" \t\r\n*", at + tag.size()), text.size());
    for (bool is_in_brackets = false; at < text.size() && text[at] != '}' && (is_in_brackets || !is_space(text[at]));) {
      const std::size_t size = leading_word(text.substr(at)).size();
      if (size > 0 && text[at - 1] != '.' && text[at - 1] != '#')
        in.mention({static_cast<Offset>(at), static_cast<Offset>(at + size)}, no_node, scope, Space::type);
      // `@see` may also take a quoted title or an HTML link.
      if (text[at] == ')' || text[at] == '"' || (text[at] == '<' && !is_in_brackets)) break;
      is_in_brackets |= text[at] == '(';
      at += std::max<std::size_t>(size, 1);
    }
  }
}

void read_comments(ScopeBuilder& in) {
  in.add_implicit_module({"java", "lang"});
  for (const Range comment : in.tree.comments) {
    if (in.tree.text_of(comment).starts_with("/**")) read_documentation(in, comment);
  }
}

// Imports.

/// Returns the dotted name in a package or import declaration, and the node of its last segment.
std::pair<Path, NodeId> path_in(ScopeBuilder& in, NodeId declaration) {
  std::pair<Path, NodeId> result{{}, no_node};
  in.walk(declaration, [&](NodeId id) {
    if (in.tree.name(id) == "identifier") {
      result.first.emplace_back(in.text(result.second = id));
      in.ignore(id);
    }
    if (in.tree.name(id) == "scoped_identifier") in.ignore(id);
    return !in.tree.name(id).ends_with("annotation");
  });
  return result;
}

void package(ScopeBuilder& in, NodeId id) { in.add_implicit_module(path_in(in, id).first); }

void import_declaration(ScopeBuilder& in, NodeId id) {
  const auto [path, last] = path_in(in, id);
  const bool is_wildcard = in.child_of_kind(id, "asterisk") != no_node;
  Import import{{is_wildcard ? Imported::Form::wildcard : Imported::Form::member, "", path,
                 path_text(path, *in.tree.language) + (is_wildcard ? ".*" : "")},
                id,
                id};
  import.is_static = in.has_token(id, "static");
  const Declaring how{.scope = ScopeId::file, .spaces = import.is_static ? Space::any : Space::type, .is_fixed = true};
  in.add_import(std::move(import), is_wildcard ? no_node : last, how);
}

}  // namespace
}  // namespace java_scopes

ScopeRules java_scope_rules() {
  using namespace java_scopes;
  return {.handlers = {{"identifier", identifier},
                       {"type_identifier", refer_to<Space::type>},
                       {"block for_statement catch_clause switch_block switch_rule", block},
                       {"class_declaration interface_declaration enum_declaration record_declaration "
                        "annotation_type_declaration",
                        type_declaration},
                       {"class_body", class_body},
                       {"method_declaration annotation_type_element_declaration constructor_declaration "
                        "compact_constructor_declaration",
                        method},
                       {"lambda_expression", lambda},
                       {"variable_declarator formal_parameter catch_formal_parameter resource enum_constant", variable},
                       {"enhanced_for_statement", for_each},
                       {"try_with_resources_statement", try_with_resources},
                       {"type_parameter", type_parameter},
                       {"instanceof_expression type_pattern record_pattern_component", pattern},
                       {"scoped_identifier scoped_type_identifier", qualified_type},
                       {"object_creation_expression", creation},
                       {"package_declaration", package},
                       {"import_declaration", import_declaration}},
          .before_resolving = read_comments,
          .locals_are_distinct = true};
}

}  // namespace pleach::internal::codemod
