// The repairs for TypeScript, beyond those for JavaScript: chiefly which `<` opens type arguments, and `import("m")` as
// a type.
//
// The grammar guesses at each `<`, and lacks type arguments before a template string. A comparison that it took for
// type arguments is masked as `%`. Type arguments that it missed are blanked out, parsed separately and put back.
#include "codemod/languages/languages.hpp"
#include "codemod/languages/typescript_types.hpp"
#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {
namespace typescript {
namespace {

// Imported types.

/// Masks `import("m")` as a name. The grammar allows it in only some of the places where a type can start, and a name
/// in all of them.
void mask_imports(Mask& mask) {
  mask.for_each_word("import", [&](std::size_t at, std::string_view /*unused*/) {
    const std::string_view rest = mask.original().substr(at + std::string_view("import").size());
    if (!rest.starts_with("(\"") && !rest.starts_with("('")) return;
    const auto is_in_path = [](char c) {
      return is_word_character(c) || std::string_view("@./:~#-").find(c) != std::string_view::npos;
    };
    const auto end =
        static_cast<std::size_t>(std::find_if_not(rest.begin() + 2, rest.end(), is_in_path) - rest.begin());
    const bool is_method = at > 0 && mask.original()[at - 1] == '.';
    const bool is_closed = end > 2 && rest[2] != ':' && rest.substr(end, 2) == std::string{rest[1], ')'};
    // Do not mask the import if a word follows directly, as that word would join the name that masks it.
    if (is_closed && !is_method && leading_word(rest.substr(end + 2)).empty())
      mask.put(at, std::string(std::string_view("import").size() + end + 2, '_'));
  });
}

/// Masks `number` in the type `number.A`, where it names a namespace. The grammar would take it for the built-in type.
void mask_namespaces(Mask& mask) {
  for (const std::string_view name : {"any", "unknown", "never", "object", "number", "boolean", "string", "symbol"}) {
    mask.for_each_word(name, [&](std::size_t at, std::string_view rest) {
      const bool is_escaped = at > 0 && mask.original()[at - 1] == '\\';
      if (rest.starts_with('.') && !rest.starts_with("..") && !is_escaped) mask.put(at, "N");
    });
  }
}

/// The grammar lacks `keyof readonly T[]`, so this masks `readonly` as a second `keyof`.
void mask_readonly(Mask& mask) {
  mask.for_each_word("keyof", [&](std::size_t /*unused*/, std::string_view rest) {
    if (rest.starts_with("readonly "))
      mask.put(static_cast<std::size_t>(rest.data() - mask.original().data()), "keyof   ");
  });
}

void restore_readonly(TreeEditor& editor, NodeId id) {
  if (editor.text(id + 1) != "reado") return;
  editor.tree().nodes[id + 1].end = editor.tree()[id].begin + static_cast<Offset>(std::string_view("readonly").size());
  editor.respell(id + 1);
  editor.reshape(id, "readonly_type", editor.children(id));
}

void mask(Mask& mask) {
  static const auto mask_javascript = javascript_repairs().mask;
  mask_javascript(mask);
  mask_imports(mask);
  mask_namespaces(mask);
  mask_readonly(mask);
  // Mask the `const` of `a as const | B` as a name. To the compiler it is a type name, which can start a longer type.
  mask.for_each_word("const", [&](std::size_t at, std::string_view rest) {
    const std::string_view before = mask.original().substr(0, at);
    const bool continues =
        is_among(rest.substr(0, 1), {"<", "|", "&", ".", "["}) && !is_among(rest.substr(0, 2), {"||", "&&"});
    if (continues && before.substr(0, before.find_last_not_of(" \t\r\n") + 1).ends_with(" as")) mask.put(at, "C");
  });
  // In `new as` or `await satisfies`, the second word is a variable. Mask it, or the grammar would take the first word
  // for a name and the second for an operator.
  for (const std::string_view keyword : {"new", "yield", "await"}) {
    mask.for_each_word(keyword, [&](std::size_t at, std::string_view rest) {
      const bool is_member = at > 0 && mask.original()[at - 1] == '.';
      if (!is_member && is_among(leading_word(rest), {"as", "satisfies"}))
        mask.put(static_cast<std::size_t>(rest.data() - mask.original().data()), "A");
    });
  }
}

/// Turns a masked `import("m")` back into a call, where it is an expression and not a type.
void restore_import(TreeEditor& editor, NodeId id) {
  constexpr std::string_view start = "import(";
  if (!editor.text(id).starts_with(start)) return;
  NodeId outer = editor.parent(id);
  while (is_among(editor.kind(outer), {"member_expression", "subscript_expression", "instantiation_expression"}))
    outer = editor.parent(outer);
  if (is_among(editor.kind(outer), {"type_query", "nested_type_identifier", "nested_identifier"})) return;
  const Range all = editor.tree()[id];
  const Range path{all.begin + static_cast<Offset>(start.size()), all.end - 1};
  const auto argument = [&](NodeId part) { return editor.with_field(part, "arguments"); };
  editor.reshape(id, "call_expression",
                 {editor.with_field(editor.add_leaf("import", {all.begin, path.begin - 1}), "function"),
                  argument(editor.add_token({path.begin - 1, path.begin})), argument(editor.add_leaf("string", path)),
                  argument(editor.add_token({path.end, all.end}))});
}

// Type arguments.

/// Whether type arguments could follow the last operand of an expression.
bool may_take_arguments(const TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  for (;; id = editor.last(id)) {
    const std::string_view kind = editor.kind(id);
    if (kind.starts_with("jsx_") || is_among(kind, {"as_expression", "satisfies_expression", "statement_block"}))
      return false;
    if (is_among(editor.token(id), {"++", "--", "yield"})) return false;
    if (tree.kind(id).operators.empty()) return true;
  }
}

bool ends_in_type(const TreeEditor& editor, NodeId id) {
  for (; !editor.tree().kind(id).operators.empty(); id = editor.last(id)) {
    if (is_among(editor.kind(id), {"as_expression", "satisfies_expression"})) return true;
  }
  return false;
}

/// If the `<` at `open` starts type arguments, masks them: as blanks before `(` or a template string, and otherwise as
/// a postfix `!`, which binds as tightly as type arguments do.
void hide_if_arguments(TreeEditor& editor, Offset open) {
  const std::string_view text = editor.tree().text;
  const std::optional<Offset> end = end_of_type_arguments(text, open);
  if (!end || !may_follow_type_arguments(text, *end)) return;
  std::string blanks(*end - open, ' ');
  if (!is_among(text.substr(after_layout(text, *end), 1), {"(", "`"})) blanks[0] = '!';
  editor.substitute(open, std::move(blanks));
}

/// Corrects a node that parsed as a comparison but whose `<` opens type arguments, and restores a `<` that was masked
/// as `%`.
void read_comparison(TreeEditor& editor, NodeId id) {
  const NodeId op = editor.child(id, "operator");
  const bool was_masked = editor.token(op) == "%" && editor.text(op) == "<";
  if (was_masked) editor.respell(op);
  // In `a as T | b`, the `|` or `&` continues the type, so it cannot be a binary operator.
  if (is_among(editor.token(op), {"|", "&"}) && ends_in_type(editor, editor.first(id))) return editor.mark_error(id);
  if (!is_among(editor.token(op), {"<", "<<"})) return;
  const Offset open = editor.tree()[op].begin;
  if (may_take_arguments(editor, editor.first(id))) return was_masked ? void() : hide_if_arguments(editor, open);
  // In `a as T<b>`, the `<` opens the arguments of the type `T`.
  if (editor.kind(op - 1) != "type_identifier" || editor.tree().is_multiline({editor.tree()[op - 1].end, open})) return;
  if (!was_masked) hide_if_arguments(editor, open);
  for (; editor.kind(id) == "binary_expression"; id = editor.parent(id)) editor.mark_error(id);
}

/// For a node that parsed as type arguments, masks the `<` as `%` if the compiler would read it as a comparison.
void read_arguments(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const NodeId owner = tree[id].parent;
  const NodeId operand = tree.sibling_before(id);
  const bool is_in_expression = tree.kind(owner).is(KindRow::is_expression) || tree[owner].kind == tree.language->error;
  if (!is_in_expression || operand == no_node || !tree.kind(operand).is(KindRow::is_expression)) return;
  if (tree.name(owner).starts_with("jsx_") || tree.name(tree[owner].parent) == "type_query") return;
  if (!may_take_arguments(editor, operand) || !may_follow_type_arguments(tree.text, tree[id].end))
    return editor.substitute(tree[id].begin, "%");
  if (tree.text.substr(after_layout(tree.text, tree[id].end)).starts_with('`'))
    hide_if_arguments(editor, tree[id].begin);
}

/// Inside a syntax error, masks each `<` that the grammar may have misread.
void read_error(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  for (const NodeId child : tree.children(id)) {
    if (!is_among(tree.token(child), {"<", "<<"})) continue;
    const Offset open = tree[child].begin;
    const std::optional<Offset> end = end_of_type_arguments(tree.text, open);
    if (!end && tree.token(child) == "<" && tree.text.substr(open).starts_with("< ")) editor.substitute(open, "%");
    const bool is_unknown =
        end && (tree.token(child) == "<<" || tree.text.substr(after_layout(tree.text, *end)).starts_with('`'));
    if (is_unknown) hide_if_arguments(editor, open);
  }
}

/// Parses the type arguments that were masked at `open`, and returns their node.
NodeId graft_arguments(TreeEditor& editor, Offset open) {
  const Tree& tree = editor.tree();
  const Range range{open, end_of_type_arguments(tree.text, open).value_or(open + 1)};
  const NodeId arguments = graft_fragment(editor, "type t=a", tree.text_of(range), "", open);
  if (editor.kind(arguments) == "type_arguments") return editor.with_field(arguments, "type_arguments");
  editor.tree().errors.push_back(range);
  return editor.with_field(editor.add_leaf("error", range), "type_arguments");
}

/// Puts back the type arguments that were blanked out in a call, a `new` or a tagged template.
void restore_arguments(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const NodeId operand = id + (tree.token(id + 1) == "new" ? 2 : 1);
  const NodeId next = operand < tree[id].next ? tree.sibling_after(operand) : no_node;
  if (next == no_node || tree[operand].end == tree[next].begin) return;
  const Offset open = after_layout(tree.text, tree[operand].end);
  if (open >= tree[next].begin || tree.text[open] != '<') return;
  TreeEditor::Ids parts = editor.children(id);
  parts.insert(std::ranges::find(parts, next), graft_arguments(editor, open));
  editor.set_children(id, std::move(parts));
}

/// Restores type arguments that were masked as `!`, and ends the statement before a real `!` that starts a line.
void read_assertion(TreeEditor& editor, NodeId id) {
  const TreeEditor::Ids parts = editor.children(id);
  const bool starts_line = editor.tree().is_multiline({editor.tree()[parts[0]].end, editor.tree()[parts.back()].begin});
  if (editor.text(parts.back()) == "!" && starts_line) return end_statement_after(editor, parts[0]);
  if (editor.text(parts.back()) != "<") return;
  const NodeId arguments = graft_arguments(editor, editor.tree()[parts.back()].begin);
  if (may_take_arguments(editor, parts[0])) {
    editor.reshape(id, "instantiation_expression", {parts[0], arguments});
    return editor.grow_ancestors(id);
  }
  // In `a as T<b>`, the arguments belong to the type `T`.
  NodeId name = parts[0];
  while (editor.last(name) != no_node && editor.kind(name) != "nested_type_identifier") name = editor.last(name);
  if (!editor.kind(name).ends_with("type_identifier")) return editor.mark_error(id);
  editor.assign(id, parts[0]);
  editor.reshape(name, "generic_type", {editor.with_field(editor.move_out(name), "name"), arguments});
  editor.grow_ancestors(name);
}

/// Marks a declaration as an error if a line break follows its keyword, such as `type`, which is then an ordinary name.
/// The grammar misses a break inside a comment.
void reject_broken_declaration(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  if (!tree.token(id + 1).empty() && tree.is_multiline({tree[id + 1].end, after_layout(tree.text, tree[id + 1].end)}))
    editor.mark_error(id);
}

/// Ends the statement after a type if a `[` starts the next line, where it does not continue the type.
void end_after_type(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const Offset next = after_layout(tree.text, tree[id].end);
  if (tree.text.substr(next).starts_with('[') && tree.is_multiline({tree[id].end, next}))
    end_statement_after(editor, id);
}

/// Ends the statement before an `as` on the next line, where it is a name. The grammar misses a line break inside a
/// comment.
void end_before_as(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  if (tree.is_multiline({tree[id + 1].end, tree[tree[id + 1].next].begin})) end_statement_after(editor, id + 1);
}

/// Marks `<T>(a) => b` as an error if it parsed as a type assertion. It is a generic function, even if `T` is spelled
/// like a built-in type.
void reject_asserted_function(TreeEditor& editor, NodeId id) {
  if (editor.kind(editor.last(id)) == "arrow_function") editor.mark_error(id);
}

// The grammar allows only simple types in the `${...}` of a template type. Others are masked as a name, and
// restore_template_type parses them separately.

void mask_template_types(TreeEditor& editor, NodeId error) {
  const Tree& tree = editor.tree();
  for (NodeId id = error - (error > 0 ? 1 : 0); id < tree[error].next; id = id <= error ? id + 1 : tree[id].next) {
    if (tree.token(id) != "${") continue;
    const Offset begin = after_layout(tree.text, tree[id].end);
    const std::optional<Offset> end = end_of_type(tree.text, begin);
    const std::string_view type = end ? tree.text_of({begin, *end}) : "";
    const bool is_unknown = type.starts_with("readonly ") || type.find("=>") != std::string_view::npos;
    if (is_unknown && tree.text.substr(after_layout(tree.text, *end)).starts_with('}'))
      editor.substitute(begin, std::string(type.size(), '_'));
  }
}

void restore_template_type(TreeEditor& editor, NodeId id) {
  const NodeId name = id + 2;
  const std::string_view type = editor.text(name);
  const bool is_masked = editor.kind(name).ends_with("identifier") && editor.first(name) == no_node &&
                         type.find_first_of(" >") != std::string_view::npos;
  if (!is_masked) return;
  const NodeId read = editor.kind(id) == "template_type"
                          ? graft_fragment(editor, "type t=", type, "", editor.tree()[name].begin)
                          : no_node;
  read != no_node ? editor.assign(name, read) : editor.mark_error(name);
}

// Checks of rewritten code.

std::string_view check_return_type(const Tree& tree, NodeId id) {
  const NodeId annotation = tree.child(id, "return_type");
  if (annotation == no_node) return {};
  NodeId type = annotation + 2;
  while (is_among(tree.name(type),
                  {"function_type", "constructor_type", "union_type", "intersection_type", "conditional_type"}))
    type = tree.child_towards(type, tree[type].next - 1);
  const bool is_ambiguous = tree.name(type) == "parenthesized_type" &&
                            (tree.kind(type + 2).is(KindRow::is_leaf) ||
                             is_among(tree.name(type + 2), {"object_type", "tuple_type", "literal_type"}));
  return is_ambiguous ? "TypeScript would read the return type as the parameters of a function" : "";
}

std::string_view check_statement(const Tree& tree, NodeId id) {
  const std::string_view text = tree.text_of(tree[id]);
  const bool starts_declaration =
      is_among(text.substr(0, text.find(' ')), {"type", "namespace", "module", "declare", "interface"}) &&
      tree.name(id + 1) != "internal_module" && is_word_character(text[text.find(' ') + 1]) &&
      text.find(' ') != std::string_view::npos;
  return starts_declaration ? "TypeScript would read the statement as a declaration" : "";
}

/// The compiler first tries to parse `<<` as the start of type arguments, as in `f<<T>() => U>()`. This rejects a shift
/// whose right side could be read that way.
std::string_view check_shift(const Tree& tree, NodeId id) {
  constexpr std::string_view cause = "TypeScript may read `<<` as the start of type arguments";
  const NodeId op = tree[id + 1].next;
  if (tree.token(op) != "<<") return {};
  const std::string_view after = tree.text.substr(after_layout(tree.text, tree[id].end));
  if (after.starts_with(">>") && after.substr(after_layout(after, 2)).starts_with('(')) return cause;
  const std::string_view right = tree.text_of(tree[op + 1]);
  const auto* first = std::ranges::find_if_not(right, [](char c) { return is_word_character(c) || is_space(c); });
  if (first == right.end() || std::string_view("(<$/").find(*first) == std::string_view::npos) return {};
  for (NodeId each = op + 1; each < tree[id].next; ++each) {
    const bool is_risky_markup =
        tree.name(each).starts_with("jsx_") && (tree.is_multiline(tree[each]) || tree.text_of(tree[each]) == "<>");
    if (is_risky_markup || is_among(tree.name(each), {"type_arguments", "type_parameters"})) return cause;
  }
  return {};
}

std::string_view check_using(const Tree& tree, NodeId id) {
  if (tree.token(id + 1) != "using") return {};
  const NodeId statement = tree[id].parent;
  const bool is_body = tree.kind(statement).is(KindRow::is_expression_statement) &&
                       tree.field(statement) != "initializer" && !tree.slot_of(statement).has(SlotRow::repeats);
  return is_body ? "`using` needs a block" : "";
}

std::string_view check_assertion(const Tree& tree, NodeId id) {
  const std::string_view type = tree.text_of(tree[id + 1]);
  if (type.starts_with("<<")) return "an assertion cannot start with `<<`";
  const bool is_ambiguous = tree.name(id + 3) == "conditional_type" && tree.name(id + 4) == "type_identifier" &&
                            type.find("=>") != std::string_view::npos;
  return is_ambiguous ? "TypeScript would read the assertion as the start of a generic function" : "";
}

/// Rejects a conditional type between the `extends` and the `?` of another, unless it is in parentheses. The
/// parentheses around a function type's parameters do not count.
std::string_view check_constraint(const Tree& tree, NodeId id) {
  const NodeId parent = tree[id].parent;
  const bool is_of_parameter =
      tree.name(parent) == "type_annotation" && tree.name(tree[parent].parent).ends_with("_parameter");
  if (!is_of_parameter && !is_among(tree.name(parent), {"constraint", "default_type"})) return {};
  for (; id != 0 && !tree.kind(id).is(KindRow::is_statement | KindRow::is_parentheses); id = tree[id].parent) {
    if (tree.field(id) == "right" && tree.name(tree[id].parent) == "conditional_type")
      return "a conditional type cannot follow the `extends` of another";
  }
  return {};
}

}  // namespace
}  // namespace typescript

Repairs typescript_repairs() {
  Repairs repairs = javascript_repairs();
  repairs.mask = typescript::mask;
  repairs.nodes.insert(repairs.nodes.begin(), {{"identifier", typescript::restore_import},
                                               {"binary_expression", typescript::read_comparison},
                                               {"type_arguments", typescript::read_arguments},
                                               {"error", typescript::read_error},
                                               {"index_type_query", typescript::restore_readonly},
                                               {"error", typescript::mask_template_types},
                                               {"template_type", typescript::restore_template_type},
                                               {"template_substitution", typescript::restore_template_type},
                                               {"call_expression", typescript::restore_arguments},
                                               {"tagged_template", typescript::restore_arguments},
                                               {"new_expression", typescript::restore_arguments},
                                               {"non_null_expression", typescript::read_assertion}});
  for (const char* kind : {"type_alias_declaration", "interface_declaration", "ambient_declaration",
                           "abstract_class_declaration", "internal_module", "module"})
    repairs.nodes.emplace_back(kind, typescript::reject_broken_declaration);
  for (const char* kind : {"type_identifier", "predefined_type", "generic_type", "array_type", "literal_type"})
    repairs.nodes.emplace_back(kind, typescript::end_after_type);
  repairs.nodes.emplace_back("type_assertion", typescript::reject_asserted_function);
  repairs.nodes.insert(repairs.nodes.end(), {{"as_expression", typescript::end_before_as},
                                             {"satisfies_expression", typescript::end_before_as}});
  repairs.checks.emplace_back("arrow_function", typescript::check_return_type);
  repairs.checks.insert(repairs.checks.end(), {{"expression_statement", typescript::check_statement},
                                               {"conditional_type", typescript::check_constraint},
                                               {"assignment_expression", typescript::check_using},
                                               {"type_assertion", typescript::check_assertion}});
  repairs.strict_checks.emplace_back("binary_expression", typescript::check_shift);
  return repairs;
}

}  // namespace pleach::internal::codemod
