// Rust's scopes. Each `let` makes a new variable, items are visible in their whole block, and a `mod` sees the names
// around it only through `super`.
#include "codemod/languages/rust_macros.hpp"
#include "codemod/names/builder.hpp"
#include "codemod/syntax/repairs.hpp"

namespace pleach::internal::codemod {
namespace rust_scopes {
namespace {

using ScopeKind = Scope::Kind;

bool is_capitalised(std::string_view name) { return !name.empty() && name[0] >= 'A' && name[0] <= 'Z'; }

/// Declares the variables of a pattern. A capitalised name there is taken for a constant or a variant.
void declare_pattern(ScopeBuilder& in, NodeId pattern, const Declaring& how) {
  const Tree& tree = in.tree;
  std::map<std::string_view, VariableId> declared;  // The alternatives of `A(x) | B(x)` bind one variable.
  in.walk(pattern, [&](NodeId id) {
    if (id != pattern && is_among(tree.field(id), {"type", "condition"})) return false;
    if (tree.name(id) == "identifier" && !is_capitalised(in.text(id))) {
      const auto [known, is_new] = declared.try_emplace(in.text(id));
      if (is_new) {
        known->second = in.declare(id, how);
      } else {
        in.declare_again(id, known->second);
      }
    }
    return !is_among(tree.name(id), {"scoped_identifier", "range_pattern", "macro_invocation", "const_block",
                                     "generic_pattern", "attribute_item"});
  });
}

void declare_item(ScopeBuilder& in, NodeId id, Spaces spaces) {
  NodeId list = in.tree[id].parent;
  if (in.tree.name(list) == "attributed") list = in.tree[list].parent;
  // The members of an `impl`, a trait or an enum are not in scope by their bare names.
  const bool is_member = is_among(in.tree.name(in.tree[list].parent), {"impl_item", "trait_item", "enum_item"});
  const ScopeId scope = is_member ? in.add_scope(id, ScopeKind::members, in.scope_of(id)) : in.scope_of(id);
  in.declare(in.tree.child(id, "name"), {scope, spaces});
}

void function(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  declare_item(in, id, Space::value);
  const ScopeId scope = in.open(id, ScopeKind::function);
  const bool is_closure = tree.name(id) == "closure_expression";
  for (NodeId each : in.children(id, "parameters")) {
    if (tree.name(each) == "attributed") each = tree.child_towards(each, tree[each].next - 1);
    const NodeId pattern = tree.name(each) == "parameter" ? tree.child(each, "pattern") : is_closure ? each : no_node;
    declare_pattern(in, pattern, {.scope = scope, .is_parameter = true});
  }
}

void type_item(ScopeBuilder& in, NodeId id) {
  const bool is_constructor =
      in.tree.name(id) == "struct_item" && in.tree.name(in.tree.child(id, "body")) != "field_declaration_list";
  declare_item(in, id, is_constructor ? Space::type | Space::value : Space::type);
  in.open(id, ScopeKind::signature);
}

void value_item(ScopeBuilder& in, NodeId id) { declare_item(in, id, Space::value); }
void macro_definition(ScopeBuilder& in, NodeId id) { declare_item(in, id, Space::callable); }

void module(ScopeBuilder& in, NodeId id) {
  const NodeId body = in.tree.child(id, "body");
  // The name of a module with no body is that of its file.
  in.declare(in.tree.child(id, "name"), {.scope = in.scope_of(id), .spaces = Space::type, .is_fixed = body == no_node});
  if (body == no_node) return;
  const ScopeId scope = in.add_scope(body, ScopeKind::module, in.scope_of(id));
  in[scope].is_closed = true;
  in.place(body, scope);
}

void generic_parameter(ScopeBuilder& in, NodeId id) {
  in.declare(in.tree.child(id, "name"), {in.scope_of(id), Space::type | Space::value});
}

void let(ScopeBuilder& in, NodeId id) {
  declare_pattern(in, in.tree.child(id, "pattern"), {in.scope_of(id), Space::value, in.tree[id].end});
}

void branch(ScopeBuilder& in, NodeId id) {
  in.place(in.tree.child(id, "alternative"), in.scope_of(id));
  const ScopeId scope = in.open(id, ScopeKind::block);
  const Offset from = in.tree.name(id) == "for_expression" ? in.tree[in.tree.child(id, "value")].end : 0;
  declare_pattern(in, in.tree.child(id, "pattern"), {scope, Space::value, from});
}

// Paths.

/// Returns the scope that `self` or `super` names, or none if that is in another file.
ScopeId module_named(ScopeBuilder& in, std::string_view keyword, ScopeId scope) {
  for (int modules = keyword == "super" ? 2 : keyword == "self" ? 1 : 0; modules > 0; scope = in[scope].parent) {
    if (scope == ScopeId::none || (in[scope].kind == ScopeKind::module && --modules == 0)) return scope;
  }
  return ScopeId::none;
}

/// For the `a` of `crate::a`. It is this file's own `a` if the file is the crate's root, which the text does not show.
/// So that `a` stays as it is.
void mention_in_root(ScopeBuilder& in, NodeId name) {
  in.mention(in.tree[name], name, ScopeId::file, Space::any).is_fixed = true;
}

void identifier(ScopeBuilder& in, NodeId id) {
  const std::string_view owner = in.tree.name(in.tree[id].parent);
  const bool is_macro = in.tree.field(id) == "macro" || (owner == "attribute" && in.tree.field(id).empty());
  const bool is_type = in.tree.field(id) == "path" || owner.starts_with("generic_type");
  in.refer(id, in.scope_of(id), is_macro ? Space::callable : is_type ? Space::type : Space::value);
}

void path(ScopeBuilder& in, NodeId id) {
  const NodeId name = in.tree.child(id, "name");
  const ScopeId scope = module_named(in, in.text(in.tree.child(id, "path")), in.scope_of(id));
  if (scope != ScopeId::none && in.tree.kind(name).is(KindRow::is_name)) in.refer(name, scope, Space::any);
  if (in.text(in.tree.child(id, "path")) == "crate") mention_in_root(in, name);
  in.ignore(name);
}

void associated_binding(ScopeBuilder& in, NodeId id) { in.ignore(in.tree.child(id, "name")); }

// Macros.

/// Finds the names in a format string, as in `{a}` and `{:b$}`. `labels` are the macro's named arguments.
void read_format(ScopeBuilder& in, Range string, NodeId holder, ScopeId scope,
                 std::span<const std::string_view> labels) {
  const std::string_view text = in.tree.text.substr(0, string.end);
  const bool has_escapes = text[string.begin] == '"';
  bool is_in_braces = false;
  for (Offset at = string.begin; at < string.end;) {
    const std::string_view rest = text.substr(at);
    const auto size = static_cast<Offset>(leading_word(rest).size());
    if (!is_in_braces && (rest.starts_with("{{") || (has_escapes && rest[0] == '\\'))) {
      at += rest.starts_with("\\u{") ? 3U : 2U;
      continue;
    }
    const bool is_name = size > 0 && is_in_braces && (text[at - 1] == '{' || rest.substr(size).starts_with('$'));
    // In `{:0width$}`, the zero is a flag.
    const Offset start = at + (is_name && rest[0] == '0' ? 1 : 0);
    if (is_name && start < at + size && std::ranges::count(labels, text.substr(start, at + size - start)) == 0)
      in.mention({start, at + size}, holder, scope, Space::value);
    is_in_braces = rest[0] == '{' || (is_in_braces && rest[0] != '}');
    at += std::max(size, 1U);
  }
}

/// Returns which argument of a macro is its format string, if that is a string literal. For an unknown macro it is the
/// first such literal.
NodeId format_argument(const ScopeBuilder& in, std::string_view name, const std::vector<NodeId>& arguments) {
  if (is_among(name,
               {"vec", "concat", "dbg", "env", "option_env", "include", "include_str", "include_bytes", "matches"}))
    return no_node;
  const std::size_t skipped = name.ends_with("_eq") || name.ends_with("_ne") || name.ends_with("_matches") ? 2
                              : name.ends_with("assert")                                                   ? 1
                                                                                                           : 0;
  for (std::size_t i = skipped; i < arguments.size(); ++i) {
    if (in.tree.name(arguments[i]).ends_with("string_literal")) return arguments[i];
  }
  return no_node;
}

void macro_arguments(ScopeBuilder& in, NodeId id) {
  const std::vector<NodeId> arguments = in.children(id, "");
  const NodeId format = format_argument(in, macro_name(in.tree, in.tree[id].parent), arguments);
  std::vector<std::string_view> labels;
  for (const NodeId each : arguments) {
    if (in.tree.name(each) != "assignment_expression") continue;
    if (each > format) labels.push_back(in.text(each + 1));
    // In an unknown macro, the `a` of `a = b` may be a label or a variable.
    if (in.tree.name(each + 1) == "identifier") in.fix_names_in(in.tree[each + 1]);
  }
  if (format != no_node) read_format(in, in.tree[format], format, in.scope_of(id), labels);
}

/// Mentions the words in tokens that did not parse, except for members and labels.
void tokens(ScopeBuilder& in, NodeId id) {
  const Range range = in.tree[id];
  const std::string_view text = in.tree.text.substr(0, range.end);
  const Spaces spaces = in.tree.name(in.tree[id].parent) == "attribute" ? Space::type | Space::callable : Space::any;
  bool expects_format = false;
  bool may_be_in_struct = false;
  std::string_view previous;
  for (Offset at = range.begin; (at = after_layout(text, at)) < range.end;) {
    const Range place{at, at = end_of_rust_token(text, at)};
    const std::string_view token = in.tree.text_of(place);
    const std::string_view before = text.substr(0, place.begin);
    const std::string_view next = text.substr(after_layout(text, at), 2);
    if (token.size() > 1 && token.find('"') != std::string_view::npos && std::exchange(expects_format, false))
      read_format(in, place, id, in.scope_of(id), {});
    expects_format |= previous == "!" && token == "(";
    may_be_in_struct = token == "{" ? is_capitalised(previous) : may_be_in_struct && token != "}";
    const bool is_member = (previous == "." && !before.ends_with("..")) || before.ends_with("::") || previous == "$" ||
                           previous == "'" || (next.starts_with(':') && next != "::");
    if (leading_word(token) == token && !is_member) {
      // The `a` of `S { a }` is a field's name too.
      const bool is_shorthand =
          may_be_in_struct && is_among(previous, {"{", ","}) && is_among(next.substr(0, 1), {",", "}"});
      const Spaces wanted = next == "::"                            ? Space::type
                            : next.starts_with('!') && next != "!=" ? Space::callable
                                                                    : spaces;
      in.mention(place, id, in.scope_of(id), wanted).is_fixed = is_shorthand;
    }
    previous = token;
  }
}

// Imports.

/// A subtree of a `use`, with the segments of the path before it.
struct Branch {
  NodeId node;
  std::vector<NodeId> segments;
};

void add_leaf(ScopeBuilder& in, NodeId statement, const Branch& leaf) {
  const Tree& tree = in.tree;
  const ScopeId scope = in.scope_of(statement);
  const bool is_wildcard = tree.name(leaf.node) == "use_wildcard";
  Import import{{is_wildcard ? Imported::Form::wildcard : Imported::Form::member}, statement, leaf.node};
  for (const NodeId segment : leaf.segments) import.path.emplace_back(in.text(segment));
  const bool is_self = import.path.size() > 1 && import.path.back() == "self";
  if (is_self) import.path.pop_back();
  if (import.path.empty()) return;
  import.module = path_text(import.path, *tree.language);
  import.is_exported = in.child_of_kind(statement, "visibility_modifier") != no_node;
  import.is_conditional = tree.name(tree[statement].parent) == "attributed";
  if (is_wildcard && import.module == "super" && in[scope].kind == ScopeKind::module) in[scope].is_closed = false;
  const NodeId alias = tree.child(leaf.node, "alias");
  if (in.text(alias) == "_") import.form = Imported::Form::unnamed;
  if (import.form != Imported::Form::member) return in.add_import(std::move(import), no_node, {scope});
  import.name = alias != no_node ? in.text(alias) : import.path.back();
  // `use anyhow::anyhow;` does not hide its own crate.
  const bool is_named_like_crate = import.path.size() > 1 && import.name == import.path[0];
  const Spaces spaces = is_self ? Space::type : is_named_like_crate ? Space::value | Space::callable : Space::any;
  in.add_import(std::move(import), alias != no_node ? alias : leaf.segments.back(), {scope, spaces},
                alias != no_node ? Occurrence::Respelling::plain : Occurrence::Respelling::alias_after);
}

/// Adds the first name in the path of a leaf as a mention, since it may be another import or an item of the file.
void mention_start(ScopeBuilder& in, NodeId statement, const Branch& leaf, std::vector<NodeId>& mentioned) {
  if (leaf.segments.empty()) return;
  if (leaf.segments.size() > 1 && in.text(leaf.segments[0]) == "crate" &&
      module_named(in, "self", in.scope_of(statement)) != ScopeId::file)
    return mention_in_root(in, leaf.segments[1]);
  const ScopeId module = module_named(in, in.text(leaf.segments[0]), in.scope_of(statement));
  const std::size_t index = module != ScopeId::none ? 1 : 0;
  const bool is_last = index + 1 >= leaf.segments.size() && in.tree.name(leaf.node) != "use_wildcard";
  if (index >= leaf.segments.size() || (is_last && module == ScopeId::none)) return;
  const NodeId name = leaf.segments[index];
  if (in.tree.name(name) != "identifier" || std::ranges::count(mentioned, name) > 0) return;
  mentioned.push_back(name);
  // If the path ends here, this one name is both a use and a declaration.
  in.mention(in.tree[name], name, module != ScopeId::none ? module : in.scope_of(statement),
             is_last ? Space::any : Space::type)
      .is_fixed = is_last && in.tree.child(leaf.node, "alias") == no_node;
}

void use_declaration(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  std::vector<NodeId> mentioned;
  for (std::vector<Branch> waiting{{tree.child(id, "argument")}}; !waiting.empty();) {
    Branch branch = std::move(waiting.back());
    waiting.pop_back();
    NodeId list = no_node;
    in.walk(branch.node, [&](NodeId each) {
      if (tree.name(each) == "use_list") list = each;
      if (tree.kind(each).is(KindRow::is_leaf) && tree.field(each) != "alias") branch.segments.push_back(each);
      return each != list;
    });
    if (list == no_node) {
      mention_start(in, id, branch, mentioned);
      add_leaf(in, id, branch);
      continue;
    }
    const std::vector<NodeId> elements = in.children(list, "");
    for (auto each = elements.rbegin(); each != elements.rend(); ++each) waiting.push_back({*each, branch.segments});
  }
  in.ignore(id);
}

void extern_crate(ScopeBuilder& in, NodeId id) {
  const NodeId name = in.tree.child(id, "name");
  const NodeId alias = in.tree.child(id, "alias");
  Import import{{Imported::Form::module, "", {std::string(in.text(name))}, std::string(in.text(name))}, id, id};
  import.is_exported = true;  // Other modules may need the crate.
  in.add_import(std::move(import), alias != no_node ? alias : name, {in.scope_of(id), Space::type},
                alias != no_node ? Occurrence::Respelling::plain : Occurrence::Respelling::alias_after);
  in.ignore(id);
}

/// After `use std::mem;`, turns the path of `use mem::swap;` or `use super::mem::swap;` into `std::mem::swap`.
void complete_paths(ScopeBuilder& in) {
  for (Import& import : in.imports()) {
    const ScopeId module = module_named(in, import.path[0], import.scope);
    const std::size_t start = module != ScopeId::none ? 1 : 0;
    if (start == import.path.size()) continue;
    const VariableId head = in.scopes().find(import.path[start], start == 1 ? module : import.scope, 0, Space::type);
    const Path* prefix = head != import.variable ? in.scopes().path_of(head) : nullptr;
    if (prefix == nullptr) continue;
    Path whole = *prefix;
    whole.insert(whole.end(), import.path.begin() + static_cast<std::ptrdiff_t>(start) + 1, import.path.end());
    import.path = std::move(whole);
  }
}

}  // namespace
}  // namespace rust_scopes

ScopeRules rust_scope_rules() {
  using namespace rust_scopes;
  return {.handlers = {{"identifier", identifier},
                       {"type_identifier", refer_to<Space::type>},
                       {"block", open_block},
                       {"function_item function_signature_item closure_expression function_type", function},
                       {"struct_item enum_item union_item trait_item type_item associated_type impl_item", type_item},
                       {"const_item static_item enum_variant", value_item},
                       {"macro_definition", macro_definition},
                       {"mod_item", module},
                       {"type_parameter const_parameter", generic_parameter},
                       {"let_declaration let_condition", let},
                       {"if_expression while_expression for_expression match_arm", branch},
                       {"scoped_identifier scoped_type_identifier", path},
                       {"type_binding", associated_binding},
                       {"visibility_modifier", ignore_names},
                       {"macro_arguments", rust_scopes::macro_arguments},
                       {"token_tree tokens", tokens},
                       {"use_declaration", use_declaration},
                       {"extern_crate_declaration", extern_crate}},
          .after_resolving = complete_paths,
          .locals_are_distinct = true};
}

}  // namespace pleach::internal::codemod
