#include "codemod/languages/c_macros.hpp"

#include "codemod/languages/c_lexer.hpp"
#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {
namespace {

/// Whether a text can only be a type: words followed by stars, as in `char *`, or several words that start like
/// `struct item`.
bool is_spelled_like_type(std::string_view text) {
  CLexer lexer(text);
  const std::string_view first = lexer.next();
  std::size_t words = 0;
  std::string_view last = first;
  for (std::string_view token = first; !token.empty(); token = lexer.next()) {
    if (token != "*" && !is_word_character(token[0])) return false;
    if (token != "*" && last == "*" && token != "const") return false;
    words += token != "*" ? 1U : 0U;
    last = token;
  }
  if (words == 0 || first == "*" || is_among(first, {"sizeof", "new", "delete", "return"})) return false;
  return last == "*" || (words > 1 && is_among(first, {"struct", "union", "enum", "const", "volatile", "unsigned",
                                                       "signed", "long", "short"}));
}

/// The tokens up to a semicolon or a brace. They come from the lexer, since the tree is unreliable around a syntax
/// error.
using Statement = std::span<const Range>;

/// Whether `name(`, after the token `before`, starts a call. After a type, as in `int f(`, it starts a declaration.
bool is_callee(std::string_view name, std::string_view before) {
  const bool may_be_type = !before.empty() && (is_word_character(before[0]) || is_among(before, {"*", "::", "~"}));
  return !name.empty() && is_word_character(name[0]) && (!may_be_type || is_among(before, {"return", "else"})) &&
         !is_among(name, {"sizeof", "alignof", "_Alignof", "alignas", "_Alignas", "offsetof", "typeid", "typeof",
                          "__typeof__", "_Atomic", "_Generic", "catch", "return", "else", "case", "void", "int"});
}

void mask_type_arguments(TreeEditor& editor, Statement tokens) {
  const Tree& tree = editor.tree();
  const auto text_before = [&](std::size_t i, std::size_t count) {
    return i < count ? "" : tree.text_of(tokens[i - count]);
  };
  // For each open parenthesis, the index of the first token of its current argument, or 0 if the parenthesis is not
  // that of a call.
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tree.text_of(tokens[i]);
    if (token == "(") open.push_back(is_callee(text_before(i, 1), text_before(i, 2)) ? i + 1 : 0);
    if (open.empty() || (token != "," && token != ")")) continue;
    if (open.back() != 0) {
      const Range argument{tokens[std::exchange(open.back(), i + 1)].begin, tokens[i - 1].end};
      if (argument.begin < argument.end && is_spelled_like_type(tree.text_of(argument)))
        editor.substitute(argument.begin, std::string(argument.size(), '_'));
    }
    if (token == ")") open.pop_back();
  }
}

/// Masks the space in `EACH_CASE(X) default:` as a semicolon.
void end_macro_before_label(TreeEditor& editor, Statement tokens) {
  const Tree& tree = editor.tree();
  const char initial = tree.text[tokens[0].begin];
  if (initial < 'A' || initial > 'Z' || tokens.size() < 2 || tree.text_of(tokens[1]) != "(") return;
  std::size_t next = 2;
  for (int depth = 1; depth > 0 && next < tokens.size(); ++next) {
    const std::string_view token = tree.text_of(tokens[next]);
    depth += token == "(" ? 1 : token == ")" ? -1 : 0;
  }
  const Offset end = tokens[next - 1].end;
  if (next < tokens.size() && is_among(tree.text_of(tokens[next]), {"case", "default"}) && is_space(tree.text[end]))
    editor.substitute(end, ";");
}

/// Reads the tokens up to the next semicolon or brace. Returns false at the end of the text.
bool read_statement(CLexer& lexer, std::vector<Range>& tokens) {
  tokens.clear();
  for (std::string_view token = lexer.next_in_code(); !token.empty(); token = lexer.next_in_code()) {
    tokens.push_back(lexer.range_of(token));
    if (is_among(token, {";", "{", "}"})) break;
  }
  return !tokens.empty();
}

}  // namespace

void mask_macro_uses(TreeEditor& editor, NodeId /*file*/) {
  const Tree& tree = editor.tree();
  if (tree.errors.empty()) return;
  std::vector<Offset> starts;
  for (const Range each : tree.errors) starts.push_back(each.begin);
  std::ranges::sort(starts);
  CLexer lexer(tree.text);
  for (std::vector<Range> tokens; read_statement(lexer, tokens);) {
    end_macro_before_label(editor, tokens);
    const auto error = std::ranges::lower_bound(starts, tokens.front().begin);
    if (error != starts.end() && *error <= tokens.back().end) mask_type_arguments(editor, tokens);
  }
}

void restore_type_arguments(TreeEditor& editor, NodeId call) {
  const Tree& tree = editor.tree();
  if (!tree.was_parsed_again) return;
  for (const NodeId argument : editor.children(call)) {
    const std::string_view text = editor.text(argument);
    if (tree.name(argument) != "identifier" || !is_spelled_like_type(text)) continue;
    const NodeId type = graft_fragment(editor, "int x = (", text, ") 0;", tree[argument].begin);
    editor.kind(type) == "type_descriptor" ? editor.assign(argument, type) : editor.mark_error(argument);
  }
}

std::string_view check_arguments(const Tree& tree, NodeId call) {
  for (const NodeId argument : tree.children(call)) {
    if (tree.name(argument) == "type_descriptor") return "a call would have a type as an argument";
  }
  return {};
}

}  // namespace pleach::internal::codemod
