// Python's scopes. Any binding makes a name local to its whole function, unless `global` or `nonlocal` says otherwise.
#include "codemod/names/builder.hpp"

namespace pleach::internal::codemod {
namespace python_scopes {
namespace {

using ScopeKind = Scope::Kind;

/// Whether `scope` has a `nonlocal` statement for this name. Such a statement leaves a variable in no namespace.
bool is_nonlocal(ScopeBuilder& in, ScopeId scope, std::string_view name) {
  const std::vector<VariableId> known = in.scopes().declared_in(scope, name);
  return !known.empty() && in[known[0]].spaces == 0 && !in[known[0]].stands_for_global;
}

/// Says how `name` is declared if `scope` binds it. In a class, the binding takes effect at the offset `done`.
Declaring binding_in(ScopeBuilder& in, ScopeId scope, std::string_view name, Offset done) {
  const std::vector<VariableId> known = in.scopes().declared_in(scope, name);
  if (!known.empty() && in[known[0]].stands_for_global) return {.scope = ScopeId::file, .written_in = scope};
  return {scope, Space::value, in[scope].kind == ScopeKind::members ? done : 0};
}

void bind(ScopeBuilder& in, NodeId name, ScopeId scope, Offset done) {
  if (in.tree.name(name) != "identifier") return;
  if (is_nonlocal(in, scope, in.text(name))) {
    in.refer(name, scope, Space::value).is_write = true;
  } else {
    in.declare(name, binding_in(in, scope, in.text(name), done));
  }
}

void bind_targets(ScopeBuilder& in, NodeId root, ScopeId scope, Offset done) {
  in.walk(root, [&](NodeId id) {
    bind(in, id, scope, done);
    return is_among(in.tree.name(id), {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple",
                                       "list", "list_splat", "expression_list", "parenthesized_expression"});
  });
}

/// Returns the range between the quotes of a string.
Range inside_quotes(const Tree& tree, NodeId string) {
  const std::string_view text = tree.text_of(tree[string]);
  const auto prefix = static_cast<Offset>(leading_word(text).size());
  const Offset quotes = text.size() >= prefix + 6 && text[prefix] == text[prefix + 1] ? 3 : 1;
  return {tree[string].begin + prefix + quotes, tree[string].end - quotes};
}

/// Finds the names in the strings of an annotation, such as `"Set[str]"`. `Literal["a"]` holds none.
void read_annotation(ScopeBuilder& in, NodeId root, ScopeId scope) {
  const Tree& tree = in.tree;
  in.walk(root, [&](NodeId id) {
    const NodeId parent = tree[id].parent;
    const std::string_view generic = id != root && tree.name(parent) == "subscript" ? in.text(parent + 1) : "";
    if (generic.ends_with("Literal") || (generic.ends_with("Annotated") && tree.token(id - 1) == ",")) return false;
    if (tree.name(id) == "string") in.mention_words(inside_quotes(tree, id), id, scope, Space::value);
    return tree.name(id) != "call";
  });
}

void read_exports(ScopeBuilder& in, NodeId root) {
  in.walk(root, [&](NodeId id) {
    if (in.tree.name(id) == "string") in.mention(inside_quotes(in.tree, id), id, ScopeId::file, Space::value);
    return true;
  });
}

/// Returns the scope for the type parameters of a definition or, if it has none, the scope around it.
ScopeId open_signature(ScopeBuilder& in, NodeId id, NodeId parameters) {
  if (parameters == no_node) return in.scope_of(id);
  const ScopeId scope = in.open(id, ScopeKind::signature);
  for (NodeId each : in.tree.children(parameters)) {
    while (in.tree[each].next > each + 1) each += in.tree.token(each + 1).empty() ? 1U : 2U;
    in.declare(each, {scope});
  }
  return scope;
}

void function(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  const ScopeId outer = in.scope_of(id);
  bind(in, tree.child(id, "name"), outer, tree[id].end);
  const ScopeId signature = open_signature(in, id, tree.child(id, "type_parameters"));
  const ScopeId body = in.add_scope(id, ScopeKind::function, signature);
  in.place(tree.child(id, "body"), body);
  read_annotation(in, tree.child(id, "return_type"), signature);
  for (const NodeId parameter : in.children(id, "parameters")) {
    in.place(tree.child(parameter, "value"), outer);
    read_annotation(in, tree.child(parameter, "type"), signature);
    in.walk(parameter, [&](NodeId each) {
      if (tree.field(each) == "value" || tree.field(each) == "type") return false;
      in.declare(each, {.scope = body, .is_parameter = true});
      return true;
    });
  }
}

void class_definition(ScopeBuilder& in, NodeId id) {
  bind(in, in.tree.child(id, "name"), in.scope_of(id), in.tree[id].end);
  const ScopeId body =
      in.add_scope(id, ScopeKind::members, open_signature(in, id, in.tree.child(id, "type_parameters")));
  in[body].is_hidden_from_inner = true;
  in.place(in.tree.child(id, "body"), body);
}

void type_alias(ScopeBuilder& in, NodeId id) {
  const NodeId left = in.tree.child(id, "left");
  const bool is_generic = in.tree.name(left) == "generic_type";
  bind(in, is_generic ? left + 1 : left, in.scope_of(id), 0);
  open_signature(in, id, is_generic ? in.child_of_kind(left, "type_parameter") : no_node);
}

void comprehension(ScopeBuilder& in, NodeId id) {
  const ScopeId outer = in.scope_of(id);
  in.open(id, ScopeKind::comprehension);
  const NodeId first = in.child_of_kind(id, "for_in_clause");
  if (first == no_node) return;
  for (const NodeId iterable : in.children(first, "right")) in.place(iterable, outer);
}

void loop(ScopeBuilder& in, NodeId id) {
  const NodeId left = in.tree.child(id, "left");
  bind_targets(in, left, in.scope_of(id), in.tree[in.tree.child(id, "right")].end);
}

/// Whether an expression such as `Optional["A"]` is a type, and not a look-up by a key.
bool is_typing_generic(const ScopeBuilder& in, NodeId id) {
  const std::string_view generic = in.tree.name(id) == "subscript" ? in.text(id + 1) : "";
  return is_among(generic.starts_with("typing.") ? generic.substr(7) : generic,
                  {"Annotated", "Awaitable", "Callable", "Dict", "FrozenSet", "Generator", "Iterable", "Iterator",
                   "List", "Mapping", "Optional", "Sequence", "Set", "Tuple", "Type", "Union"});
}

void assignment(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  const NodeId left = tree.child(id, "left");
  const NodeId right = tree.child(id, "right");
  if (in.text(left) == "__all__") read_exports(in, right);
  read_annotation(in, tree.child(id, "type"), in.scope_of(id));
  if (is_typing_generic(in, right) || in.text(tree.child(id, "type")).ends_with("TypeAlias"))
    read_annotation(in, right, in.scope_of(id));
  // An annotation alone gives no value, and with parentheses around the name it declares nothing either.
  if (right != no_node || tree.name(left) == "identifier")
    bind_targets(in, left, in.scope_of(id), right != no_node ? tree[id].end : end_of_text);
}

void named_expression(ScopeBuilder& in, NodeId id) {
  ScopeId scope = in.scope_of(id);
  while (in[scope].kind == ScopeKind::comprehension) scope = in[scope].parent;
  bind(in, id + 1, scope, in.tree[id].end);
  in.occurrences().back().scope = in.scope_of(id);
}

void alias(ScopeBuilder& in, NodeId id) { bind_targets(in, in.tree.child(id, "alias"), in.scope_of(id), 0); }

void deletion(ScopeBuilder& in, NodeId id) {
  for (const NodeId target : in.tree.children(id)) bind_targets(in, target, in.scope_of(id), end_of_text);
}

void case_clause(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  for (const NodeId pattern : in.children(id, "")) {
    in.walk(pattern, [&](NodeId each) {
      const NodeId parent = tree[each].parent;
      const bool is_lone_name = tree.name(parent) == "dotted_name" && tree[parent].next == parent + 2;
      if (is_lone_name ? tree.name(tree[parent].parent) != "class_pattern" : tree.name(parent) != "dotted_name")
        bind(in, each, in.scope_of(id), 0);
      return true;
    });
  }
}

void global_or_nonlocal(ScopeBuilder& in, NodeId id) {
  const ScopeId scope = in.scope_of(id);
  if (scope == ScopeId::file) return;
  const bool is_global = in.tree.name(id) == "global_statement";
  for (const NodeId name : in.children(id, "")) in.redirect(name, scope, is_global);
}

void call(ScopeBuilder& in, NodeId id) {
  const std::string_view callee = in.text(id + 1);
  if (callee.starts_with("__all__.")) read_exports(in, id);
  const bool is_cast = is_among(callee, {"cast", "typing.cast"});
  if (!is_cast && !is_among(callee, {"TypeVar", "typing.TypeVar"})) return;
  // The first argument of `cast` is a type, and so are all others of `TypeVar`.
  const std::vector<NodeId> arguments = in.children(id, "arguments");
  for (const NodeId each : arguments) {
    if ((each == arguments[0]) == is_cast) read_annotation(in, each, in.scope_of(id));
  }
}

/// `f"{x=}"` prints the text of its expression, so no name in that can change.
void interpolation(ScopeBuilder& in, NodeId id) {
  if (!in.has_token(id, "=")) return;
  in.fix_names_in(in.tree[in.tree.child(id, "expression")]);
}

// Imports.

Path path_of(const ScopeBuilder& in, NodeId name) {
  Path path;
  in.walk(name, [&](NodeId id) {
    const bool is_dots = in.tree.name(id) == "import_prefix";
    if (is_dots) path.emplace_back(static_cast<std::size_t>(std::ranges::count(in.text(id), '.')), '.');
    if (in.tree.kind(id).is(KindRow::is_name)) path.emplace_back(in.text(id));
    return !is_dots;
  });
  return path;
}

void import_statement(ScopeBuilder& in, NodeId id) {
  const Tree& tree = in.tree;
  const ScopeId scope = in.scope_of(id);
  const Path from =
      tree.name(id) == "future_import_statement" ? Path{"__future__"} : path_of(in, tree.child(id, "module_name"));
  const NodeId owner = tree[tree[id].parent].parent;
  Import common{{Imported::Form::wildcard, "", from, path_text(from, *tree.language), from}, id};
  common.is_conditional = tree[id].parent != 0 && owner != in[scope].node;
  in.ignore(id);
  if (common.element = in.child_of_kind(id, "wildcard_import"); common.element != no_node)
    return in.add_import(common, no_node, {scope});

  for (const NodeId element : in.children(id, "name")) {
    const NodeId new_name = tree.child(element, "alias");
    const NodeId dotted = new_name != no_node ? element + 1 : element;
    const Path written = path_of(in, dotted);
    if (written.empty()) continue;
    Import import = common;
    import.element = element;
    import.form = from.empty() ? Imported::Form::module : Imported::Form::member;
    import.path.insert(import.path.end(), written.begin(), new_name != no_node ? written.end() : written.begin() + 1);
    if (from.empty()) import.module = path_text(import.loaded = written, *tree.language);
    import.is_exported = in.text(new_name) == in.text(dotted);  // `import a as a` says so, by convention.
    const NodeId name = new_name != no_node ? new_name : dotted + 1;
    const auto respelling = new_name != no_node ? Occurrence::Respelling::plain : Occurrence::Respelling::alias_after;
    const bool is_fixed = (new_name == no_node && written.size() > 1) || from == Path{"__future__"};
    if (is_nonlocal(in, scope, in.text(name))) {
      Occurrence& write = in.refer(name, scope, Space::value);
      write.is_write = write.is_fixed = true;
      continue;
    }
    Declaring how = binding_in(in, scope, in.text(name), tree[id].end);
    how.is_fixed = is_fixed;
    import.is_conditional |= how.scope != scope;
    in.add_import(std::move(import), name, how, respelling);
  }
}

void read_type_comments(ScopeBuilder& in) {
  in.add_implicit_module({"builtins"});
  constexpr std::string_view mark = "# type:";
  for (const Range comment : in.tree.comments) {
    const std::string_view text = in.tree.text_of(comment);
    if (!text.starts_with(mark) || text.find("ignore") != std::string_view::npos) continue;
    const auto end = static_cast<Offset>(std::min(text.find('#', 1), text.size()));
    in.mention_words({comment.begin + static_cast<Offset>(mark.size()), comment.begin + end}, no_node, ScopeId::file,
                     Space::value);
  }
}

}  // namespace
}  // namespace python_scopes

ScopeRules python_scope_rules() {
  using namespace python_scopes;
  return {{{"identifier", refer_to<Space::value>},
           {"function_definition lambda", function},
           {"class_definition", class_definition},
           {"type_alias_statement", type_alias},
           {"list_comprehension set_comprehension dictionary_comprehension generator_expression", comprehension},
           {"for_statement for_in_clause", loop},
           {"assignment augmented_assignment", assignment},
           {"named_expression", named_expression},
           {"as_pattern except_clause", alias},
           {"delete_statement", deletion},
           {"case_clause", case_clause},
           {"global_statement nonlocal_statement", global_or_nonlocal},
           {"call", call},
           {"interpolation format_expression", interpolation},
           {"import_statement import_from_statement future_import_statement", import_statement}},
          read_type_comments};
}

}  // namespace pleach::internal::codemod
