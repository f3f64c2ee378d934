// The repairs for C, which C++ shares: signed numbers, keywords that look like calls, and misplaced directives.
#include "codemod/languages/c_ambiguities.hpp"
#include "codemod/languages/c_directives.hpp"
#include "codemod/languages/c_macros.hpp"
#include "codemod/languages/languages.hpp"

namespace pleach::internal::codemod {
namespace c {
namespace {

void mask(Mask& mask) {
  // Inside a string, the grammar accepts a backslash before a line feed but not before CRLF, so move the backslash over
  // the CR.
  for (std::size_t at = mask.find("\\\r\n", 1); at != std::string_view::npos; at = mask.find("\\\r\n", at + 1)) {
    if (mask.original()[at - 1] != '\\') mask.put(at, " \\");
  }
  mask_directives(mask);
}

// Corrects a number literal. If it is a name that was masked as digits, it becomes an identifier again.

void restore_number(TreeEditor& editor, NodeId id) {
  const Range range = editor.tree()[id];
  const auto kind_at = [&](Offset at) {
    const char first = editor.tree().text[at];
    return is_word_character(first) && std::isdigit(static_cast<unsigned char>(first)) == 0 ? "identifier"
                                                                                            : "number_literal";
  };
  if (!is_among(editor.text(id).substr(0, 1), {"-", "+"})) return editor.rename(id, kind_at(range.begin));
  // The grammar reads `-1` as one literal, so split off the sign as a unary operator.
  const NodeId sign = editor.with_field(editor.add_token({range.begin, range.begin + 1}), "operator");
  const NodeId value =
      editor.with_field(editor.add_leaf(kind_at(range.begin + 1), {range.begin + 1, range.end}), "argument");
  editor.reshape(id, "unary_expression", {sign, value});
}

/// The grammar reads forms such as `typeof(a)` and `_Static_assert(a)` as calls. This gives them a kind of their own.
void read_keyword_form(TreeEditor& editor, NodeId call) {
  if (is_among(editor.text(editor.first(call)),
               {"_Static_assert", "_Atomic", "_Pragma", "noexcept", "throw", "typeof", "__typeof", "__typeof__"}))
    editor.reshape(call, "keyword_form", editor.children(call));
  // In `throw (a).b`, the operand is `(a).b`, so the grammar, which saw a call `throw (a)`, has misgrouped the
  // operators around it.
  if (editor.text(editor.first(call)) == "throw") editor.mark_enclosing_operators_error(call);
}

/// Marks as an error an `#if`, `#else` or `#endif` that parsed as an unknown directive, which happens when the
/// conditional cuts through a construct.
void reject_stray_conditional(TreeEditor& editor, NodeId id) {
  std::string_view word = editor.text(editor.first(id));
  word.remove_prefix(std::min(word.find_first_not_of("# \t"), word.size()));
  if (word.starts_with("if") || word.starts_with("el") || word == "endif") editor.mark_error(id);
}

/// Marks as an error a directive that stands inside a statement, since it may change how the code around it parses.
void reject_unless_among_statements(TreeEditor& editor, NodeId directive) {
  const NodeId parent = editor.parent(directive);
  const std::string_view kind = editor.kind(parent);
  if (!editor.tree().kind(parent).is(KindRow::is_block) && kind != "case_statement" && !kind.starts_with("preproc_"))
    editor.mark_error(directive);
}

/// Marks as an error a declaration in which the grammar took a keyword for a name: an `else` with no `if`, or the
/// `while` of `EACH(a) while (b) {}`.
void reject_keyword_as_name(TreeEditor& editor, NodeId id) {
  const std::string_view name = editor.text(editor.first(editor.child(id, "declarator")));
  if (editor.text(editor.first(id)) == "else" || is_among(name, {"if", "while", "switch", "for"}))
    editor.mark_error(id);
}

/// Rejects a directive after a line that ends in a backslash. The grammar allows that, but the compiler would join the
/// two lines.
std::string_view check_directives(const Tree& tree, NodeId id) {
  for (const NodeId child : tree.children(id)) {
    if (!tree.token(child).starts_with('#')) continue;
    const std::size_t last = tree.text.substr(0, tree[child].begin).find_last_not_of(" \t");
    const std::string_view before = tree.text.substr(0, last + 1);
    if (before.ends_with("\\\n") || before.ends_with("\\\r\n"))
      return "a backslash would join a directive to the line above";
  }
  return {};
}

std::string_view check_label(const Tree& tree, NodeId id) {
  for (const NodeId child : tree.children(id)) {
    if (tree.token(child) == ":" && tree.name(tree.sibling_after(child)) == "declaration")
      return "before C23, a declaration cannot follow a label";
  }
  return {};
}

}  // namespace
}  // namespace c

Repairs c_repairs() {
  return {.mask = c::mask,
          .nodes = {{"number_literal", c::restore_number},
                    {"unary_expression", restore_masked_operator},
                    {"call_expression", c::read_keyword_form},
                    {"call_expression", restore_type_arguments},
                    {"call_expression", restore_header_name},
                    {"translation_unit", mask_macro_uses},
                    {"preproc_call", c::reject_stray_conditional},
                    {"preproc_line", c::reject_unless_among_statements},
                    {"declaration", c::reject_keyword_as_name},
                    {"function_definition", c::reject_keyword_as_name}},
          .disambiguate = disambiguate_by_declarations,
          .checks = {{"preproc_if", c::check_directives},
                     {"preproc_ifdef", c::check_directives},
                     {"preproc_else", c::check_directives},
                     {"preproc_elif", c::check_directives},
                     {"preproc_def", c::check_directives},
                     {"preproc_function_def", c::check_directives},
                     {"preproc_include", c::check_directives},
                     {"preproc_call", c::check_directives},
                     {"call_expression", check_arguments},
                     {"case_statement", c::check_label},
                     {"labeled_statement", c::check_label}},
          .needs_whole_file = true};
}

}  // namespace pleach::internal::codemod
