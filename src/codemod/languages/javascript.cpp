// The repairs for JavaScript: `await` before a bracket, holes in arrays, shorthand properties, decorators, and
// automatic semicolon insertion.
#include "codemod/languages/languages.hpp"
#include "codemod/languages/typescript_types.hpp"
#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {
namespace javascript {
namespace {

/// Returns the text before a position, without trailing white space and one trailing block comment.
std::string_view code_before(std::string_view text, std::size_t at) {
  const auto trimmed = [](std::string_view part) { return part.substr(0, part.find_last_not_of(" \t\r\n") + 1); };
  const std::string_view before = trimmed(text.substr(0, at));
  return before.ends_with("*/") ? trimmed(before.substr(0, before.rfind("/*"))) : before;
}

/// Returns the sorted offsets of the token after `for` in each possible `for await`. It ignores a "for" that may end a
/// line comment.
std::vector<std::size_t> awaits_of_loops(const Mask& mask) {
  constexpr std::size_t max_comment_size = 200;
  const std::string_view text = mask.original();
  std::vector<std::size_t> found;
  mask.for_each_word("for", [&](std::size_t at, std::string_view rest) {
    if (!rest.starts_with('/') && !rest.starts_with("await")) return;
    const auto end = static_cast<Offset>(at + std::string_view("for").size());
    const Offset next = after_layout(text, end);
    const std::string_view before = text.substr(0, at).substr(at - std::min(at, max_comment_size));
    const bool may_be_comment = before.substr(before.rfind('\n') + 1).find("//") != std::string_view::npos;
    if (!may_be_comment || rest.data() == text.data() + end + 1) found.push_back(next);
  });
  std::ranges::sort(found);
  return found;
}

/// The grammar may take `await` for a name, and read `await (x).y` as a call. So this masks it as `yield`, which is
/// always a keyword.
void mask(Mask& mask) {
  const std::string_view text = mask.original();
  const std::vector<std::size_t> in_loops = awaits_of_loops(mask);
  mask.for_each_word("await", [&](std::size_t at, std::string_view /*unused*/) {
    if (std::ranges::binary_search(in_loops, at) || code_before(text, at).ends_with('.')) return;
    const auto end = static_cast<Offset>(at + std::string_view("await").size());
    const Offset next = after_layout(text, end);
    const std::string_view first = text.substr(next, 1);
    // A line break would end a `yield`, so mask an `await` before one as `void`.
    if (text.substr(end, next - end).find('\n') != std::string_view::npos) {
      if (!is_among(first, {"", ",", ")", "]", "}", ";", ":", "=", "?"})) mask.put(at, "void ");
    } else if (is_among(first, {"(", "[", "`", "+", "-", "/", "<"})) {
      mask.put(at, "yield");
    }
  });
}

void restore_await(TreeEditor& editor, NodeId id) {
  const TreeEditor::Ids children = editor.children(id);
  if (children.empty() || !editor.text(children[0]).starts_with("awai")) return;
  Node& keyword = editor.tree().nodes[children[0]];
  keyword.end = keyword.begin + static_cast<Offset>(std::string_view("await").size());
  editor.respell(children[0]);
  for (const NodeId each : children) editor.with_field(each, "");
  editor.reshape(id, "await_expression", children);
}

/// Adds an `elision` leaf for each hole in an array such as `[a, , b]`. The leaf is empty, and stands directly before
/// its comma.
void add_holes(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const auto follows_hole = [&](NodeId child) {
    return tree.token(child) == "," && is_among(tree.token(child - 1), {"[", ","}) && tree[child - 1].parent == id;
  };
  TreeEditor::Ids children = editor.children(id);
  if (std::ranges::none_of(children, follows_hole)) return;
  for (const NodeId child : std::exchange(children, {})) {
    if (follows_hole(child)) children.push_back(editor.add_leaf("elision", {tree[child].begin, tree[child].begin}));
    children.push_back(child);
  }
  editor.set_children(id, std::move(children));
}

void expand_property(TreeEditor& editor, NodeId id) {
  expand_shorthand(editor, id, "shorthand_property", "key", "property_identifier");
}

void attach_decorators(TreeEditor& editor, NodeId body) { attach_prefixes(editor, body, "decorator", "decorated"); }
void hoist_decorators(TreeEditor& editor, NodeId id) { hoist_prefixes(editor, id, "decorator", "decorated"); }

/// Corrects a `new` expression, so that the first argument list after `new` belongs to it and not to a call.
void read_new(TreeEditor& editor, NodeId id) {
  const NodeId call = editor.last(id);
  // An arrow function cannot be a constructor. The grammar allows it, and so misreads the type `new () => T`.
  if (editor.kind(call) == "arrow_function") return editor.mark_error(id);
  const NodeId constructor = editor.child(id, "constructor");
  if (constructor != call && editor.kind(constructor) == "new_expression" &&
      editor.token(editor.last(constructor)) != ")")
    return editor.mark_error(id);
  for (NodeId link = constructor; is_chain_link(editor.kind(link)); link = editor.first(link)) {
    if (link != call && editor.kind(link) == "call_expression") {
      editor.mark_chain_error(constructor);
      return editor.mark_error(id);
    }
  }
  if (editor.kind(call) != "call_expression") return;
  TreeEditor::Ids parts = editor.children(call);
  editor.with_field(parts[0], "constructor");
  parts.insert(parts.begin(), editor.first(id));
  editor.set_children(id, std::move(parts));
}

/// Regroups `new a!.b()`, which the grammar reads as `(new a)!.b()`. The constructor extends up to the first argument
/// list.
void extend_constructor(TreeEditor& editor, NodeId id) {
  const NodeId operand = editor.first(id);
  NodeId last = operand;
  while (last != no_node && !editor.tree().kind(last).operators.empty()) last = editor.last(last);
  if (editor.kind(last) != "new_expression" || editor.token(editor.last(last)) == ")") return;
  const TreeEditor::Ids head = editor.children(operand);
  if (last != operand || head.size() != 2 || editor.kind(head[1]) == "new_expression") {
    editor.mark_error(last);
    return editor.mark_chain_error(id);
  }
  const NodeId constructor = editor.move_out(id);
  TreeEditor::Ids parts = editor.children(constructor);
  parts[0] = editor.with_field(head[1], editor.tree().field(operand));
  editor.set_children(constructor, std::move(parts));
  editor.reshape(id, "new_expression", {head[0], editor.with_field(constructor, "constructor")});
  read_new(editor, id);
}

// Automatic semicolon insertion. The grammar ends a statement at a line break only if the next token cannot continue
// it, but the language does so in more cases.

bool is_followed_by_line_break(const Tree& tree, NodeId id) {
  return tree.is_multiline({tree[id].end, after_layout(tree.text, tree[id].end)});
}

bool is_followed_by_operand(const Tree& tree, NodeId id) {
  return is_among(tree.text.substr(after_layout(tree.text, tree[id].end), 1), {"(", "[", "`", "+", "-", "/", "<", "*"});
}

/// Ends a `return`, `yield`, `break` or `continue` at a line break directly after the keyword.
void end_after_keyword(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const bool has_operand = tree[id].next > id + 2 && tree.token(id + 2) != ";";
  if (has_operand && editor.text(id + 1) != "await" && is_followed_by_line_break(tree, id + 1))
    end_statement_after(editor, id + 1);
}

/// Whether no call, index or member access can follow the node. That is so for `a++`, `a as T`, a JSX element and
/// `() => {}`.
bool is_closed(const TreeEditor& editor, NodeId id) {
  const std::string_view kind = editor.kind(id);
  if (kind == "arrow_function") return editor.kind(editor.last(id)) == "statement_block";
  if (kind == "update_expression") return !editor.token(editor.last(id)).empty();
  return kind.starts_with("jsx_") || is_among(kind, {"as_expression", "satisfies_expression"});
}

/// Ends the statement after an operand such as `a++` if the next line starts with a bracket, which the grammar wrongly
/// took for a call or an index.
void end_after_operand(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  NodeId operand = id + 1;
  // The grammar may have made a whole expression of lower precedence the callee, as in `a + b++ (c)`. Descend to its
  // last operand.
  for (;; operand = editor.last(operand)) {
    const std::vector<Operator>& operators = tree.kind(operand).operators;
    if (operators.empty() || operators[0].level >= tree.kind(id).operators[0].level) return;
    if (is_closed(editor, operand)) break;
  }
  // A `<` after `a++` is a comparison, and does not start a new statement.
  if (tree.name(operand) == "update_expression" && tree.text[after_layout(tree.text, tree[operand].end)] == '<') return;
  if (is_followed_by_line_break(tree, operand) && is_followed_by_operand(tree, operand))
    return end_statement_after(editor, operand);
  if (operand != id + 1 || !tree.name(operand).starts_with("jsx_")) editor.mark_chain_error(id);
}

/// Returns the token directly before a node, or before the outermost ancestor that starts with the node. Returns "" if
/// that sibling is not a token.
std::string_view token_before(const Tree& tree, NodeId id) {
  while (id > 1 && tree[id].parent == id - 1) --id;
  return tree.token(tree.sibling_before(id));
}

/// Ends `export default function () {}` at its brace, even if `(` or an operator follows.
void end_default_export(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  if (token_before(tree, id) != "default") return;
  if (is_followed_by_operand(tree, id) || tree.text.substr(after_layout(tree.text, tree[id].end)).starts_with('!'))
    end_statement_after(editor, id);
}

/// Ends an import after the name of its module, if the next line starts with a token that could continue an expression.
void end_import(TreeEditor& editor, NodeId string) {
  const Tree& tree = editor.tree();
  const std::string_view before =
      tree.text.substr(0, tree.text.find_last_not_of(" \t\r\n", tree[string].begin - 1) + 1);
  const bool is_required = tree.token(string - 1) == "(" && tree.token(string - 2) == "require";
  if (!is_required && !before.ends_with("from") && !before.ends_with("import")) return;
  const NodeId last = is_required && string + 1 < editor.original_size() ? string + 1 : string;
  const bool may_continue =
      is_followed_by_operand(tree, last) || tree.text.substr(after_layout(tree.text, tree[last].end)).starts_with('.');
  if (may_continue && is_followed_by_line_break(tree, last)) end_statement_after(editor, last);
}

/// A statement or an arrow function's body that starts with `{` is a block, but the grammar may parse `{ a: b }` as an
/// object. This masks a space inside as `;` to force a block.
void read_as_block(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  NodeId object = id;
  while (tree.token(object + 1).empty()) ++object;
  const Offset closer = tree[object].end - 1;
  if (tree.text[closer] != '}') return editor.mark_error(id);
  if (is_space(tree.text[tree[object].begin + 1])) return editor.substitute(tree[object].begin + 1, ";");
  if (is_blank(tree.text[closer - 1]) && !tree.is_in_comment(closer - 1)) return editor.substitute(closer - 1, ";");
  editor.mark_chain_error(id);
  editor.mark_error(object);
}

void read_statement(TreeEditor& editor, NodeId id) {
  if (editor.text(id).starts_with('{')) read_as_block(editor, id + 1);
}

void end_after_arrow_body(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const NodeId body = editor.last(id);
  if (tree.text[tree[body].begin] != '{') return;
  if (editor.kind(body) == "statement_block") {
    if (is_followed_by_line_break(tree, body) && is_followed_by_operand(tree, body)) end_statement_after(editor, body);
    return;
  }
  read_as_block(editor, body);
  if (editor.kind(body) == "error") editor.mark_error(id);
}

// The grammar allows only names and calls in a decorator `@(...)`. So the parenthesized part is masked as a name, and
// restore_decorator parses it separately.

void mask_decorator(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  for (const NodeId child : tree.errors.empty() ? Siblings(nullptr, 0, 0) : tree.children(id)) {
    const Offset open = tree[child].end;
    if (tree.token(child) != "@" || !tree.text.substr(open).starts_with('(')) continue;
    if (const std::optional<Offset> end = end_of_brackets(tree.text, open))
      editor.substitute(open, std::string(*end - open, '_'));
  }
}

void restore_decorator(TreeEditor& editor, NodeId id) {
  const NodeId name = editor.last(id);
  if (editor.kind(name) != "identifier" || !editor.text(name).starts_with('(')) return;
  const NodeId read = graft_fragment(editor, "x=", editor.text(name), "", editor.tree()[name].begin);
  editor.kind(read) == "parenthesized_expression" ? editor.assign(name, read) : editor.mark_error(id);
}

/// The grammar takes keywords such as `let` and `static` for names if a line break follows. This masks the line break
/// as a space, even if it ends a `//` comment.
void continue_after_keyword(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const std::string_view word = editor.text(id);
  const bool is_member = tree.name(tree[id].parent).ends_with("field_definition") && tree.sibling_after(id) == no_node;
  if (tree.name(id) == "identifier" ? !is_among(word, {"let", "new", "export"})
                                    : !is_member || !is_among(word, {"static", "get", "set"}))
    return;
  const Range gap{tree[id].end, after_layout(tree.text, tree[id].end)};
  if (!tree.is_multiline(gap) || is_among(tree.text.substr(gap.end, 1), {"", "}", ";", ",", ")", "=", ":"})) return;
  std::string blanks(gap.size(), ' ');
  for (const Range comment : tree.comments_in(gap)) {
    const Offset size = comment.size() + (tree.is_line_comment(comment) ? 1 : 0);
    if (size < 4) return editor.tree().errors.push_back(comment);
    blanks.replace(comment.begin - gap.begin, size, "/*" + std::string(size - 4, ' ') + "*/");
  }
  editor.substitute(gap.begin, std::move(blanks));
}

bool is_optional_link(const Tree& tree, NodeId link) {
  const NodeId op = tree.sibling_after(link + 1);
  return op != no_node && tree.text_of(tree[op]) == "?.";
}

// Checks of rewritten code.

std::string_view check_target(const Tree& tree, NodeId id) {
  const NodeId outer = tree.name(id) == "update_expression" ? tree.child(id, "argument") : tree.child(id, "left");
  const std::string_view kind = tree.name(without_parentheses(tree, outer));
  const bool is_target =
      is_among(kind, {"identifier", "undefined", "member_expression", "subscript_expression", "non_null_expression",
                      "as_expression", "satisfies_expression", "type_assertion"}) ||
      tree.name(outer).ends_with("pattern");
  return is_target ? "" : "only a variable or a property can be assigned";
}

std::string_view check_export(const Tree& tree, NodeId id) {
  return tree.token(id - 1) == "default" && tree.name(tree[id].parent) == "export_statement"
             ? "`export default` cannot declare a variable"
             : "";
}

std::string_view check_rest(const Tree& tree, NodeId id) {
  if (tree.name(tree[id].parent) == "required_parameter") id = tree[id].parent;
  const NodeId comma = tree.sibling_after(id);
  return tree.token(comma) == "," && !tree.name(tree.sibling_after(comma)).empty() ? "a rest element must be last" : "";
}

std::string_view check_constant(const Tree& tree, NodeId id) {
  const NodeId declaration = tree[id].parent;
  if (tree.child(id, "value") != no_node || tree.token(declaration + 1) != "const") return {};
  // TypeScript allows `declare const a;`.
  return tree.language->table().name == "javascript" ? "a constant needs a value" : "";
}

std::string_view check_conditional(const Tree& tree, NodeId id) {
  const bool is_ambiguous = tree.name(tree.child(id, "alternative")) == "arrow_function" &&
                            tree.text_of(tree[tree.child(id, "consequence")]).ends_with(')') &&
                            tree.text.substr(after_layout(tree.text, tree[id].end)).starts_with(':');
  return is_ambiguous ? "TypeScript would read `(a) : b => c` as a function with a return type" : "";
}

std::string_view check_comparison(const Tree& tree, NodeId id) {
  const NodeId op = tree[id + 1].next;
  if (tree.token(op) != "<" || !tree.text.substr(after_layout(tree.text, tree[id].end)).starts_with(',')) return {};
  if (tree.text_of(tree[id + 1]) == "async") return "TypeScript would read `async <` as the start of a function";
  const std::string_view right = tree.text_of(tree[op + 1]);
  return right.substr(right.find_first_not_of('(')).starts_with("new (") ? "TypeScript would read `< new (` as a type"
                                                                         : "";
}

std::string_view check_await(const Tree& tree, NodeId id) {
  if (!tree.is_multiline({tree[id + 1].end, tree[id + 2].begin}) &&
      !tree.text.substr(tree[id + 2].begin).starts_with("/="))
    return {};
  while (id != 0 && tree.field(id) != "body") id = tree[id].parent;
  return id == 0 ? "outside a function, TypeScript may read this `await` as a name" : "";
}

std::string_view check_key(const Tree& tree, NodeId id) {
  const bool is_ambiguous = tree.name(id + 2) == "arrow_function" && tree.token(id + 3) == "async";
  return is_ambiguous ? "TypeScript would read `[async x` as an index signature" : "";
}

std::string_view check_markup_expression(const Tree& tree, NodeId id) {
  return tree.name(id + 2) == "sequence_expression" ? "JSX has no comma operator" : "";
}

std::string_view check_try(const Tree& tree, NodeId id) {
  return tree.child(id, "handler") == no_node && tree.child(id, "finalizer") == no_node
             ? "`try` needs `catch` or `finally`"
             : "";
}

}  // namespace
}  // namespace javascript

bool is_chain_link(std::string_view kind) {
  return is_among(kind, {"member_expression", "subscript_expression", "call_expression", "non_null_expression"});
}

bool is_within_optional_chain(const Tree& tree, NodeId id) {
  if (id == 0 || tree[id].parent != id - 1 || !is_chain_link(tree.name(id - 1))) return false;
  const NodeId link = tree.walk(id, [](const Tree& within, NodeId each) {
    return is_chain_link(within.name(each)) && !javascript::is_optional_link(within, each) ? each + 1 : no_node;
  });
  return is_chain_link(tree.name(link));
}

Repairs javascript_repairs() {
  return {.mask = javascript::mask,
          .nodes = {{"return_statement", javascript::end_after_keyword},
                    {"yield_expression", javascript::end_after_keyword},
                    {"break_statement", javascript::end_after_keyword},
                    {"continue_statement", javascript::end_after_keyword},

                    {"call_expression", javascript::end_after_operand},
                    {"tagged_template", javascript::end_after_operand},
                    {"member_expression", javascript::end_after_operand},
                    {"subscript_expression", javascript::end_after_operand},
                    {"function_expression", javascript::end_default_export},
                    {"generator_function", javascript::end_default_export},
                    {"class", javascript::end_default_export},
                    {"string", javascript::end_import},
                    {"arrow_function", javascript::end_after_arrow_body},
                    {"expression_statement", javascript::read_statement},
                    {"error", javascript::mask_decorator},
                    {"decorator", javascript::mask_decorator},
                    {"decorator", javascript::restore_decorator},
                    {"identifier", javascript::continue_after_keyword},
                    {"property_identifier", javascript::continue_after_keyword},
                    {"yield_expression", javascript::restore_await},
                    {"unary_expression", javascript::restore_await},
                    {"new_expression", javascript::read_new},
                    {"call_expression", javascript::extend_constructor},
                    {"member_expression", javascript::extend_constructor},
                    {"subscript_expression", javascript::extend_constructor},
                    {"non_null_expression", javascript::extend_constructor},
                    {"tagged_template", javascript::extend_constructor},
                    {"array", javascript::add_holes},
                    {"array_pattern", javascript::add_holes},
                    {"shorthand_property_identifier", javascript::expand_property},
                    {"shorthand_property_identifier_pattern", javascript::expand_property},
                    {"class_body", javascript::attach_decorators},
                    {"class_declaration", javascript::hoist_decorators},
                    {"abstract_class_declaration", javascript::hoist_decorators},
                    {"method_definition", javascript::hoist_decorators},
                    {"field_definition", javascript::hoist_decorators},
                    {"public_field_definition", javascript::hoist_decorators}},
          .checks = {{"assignment_expression", javascript::check_target},
                     {"augmented_assignment_expression", javascript::check_target},
                     {"update_expression", javascript::check_target},
                     {"lexical_declaration", javascript::check_export},
                     {"variable_declaration", javascript::check_export},
                     {"rest_pattern", javascript::check_rest},
                     {"variable_declarator", javascript::check_constant},
                     {"ternary_expression", javascript::check_conditional},
                     {"binary_expression", javascript::check_comparison},
                     {"computed_property_name", javascript::check_key},
                     {"jsx_expression", javascript::check_markup_expression},
                     {"try_statement", javascript::check_try}},
          .strict_checks = {{"await_expression", javascript::check_await}}};
}

}  // namespace pleach::internal::codemod
