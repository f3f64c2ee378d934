#include "codemod/languages/rust_macros.hpp"

#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {
namespace rust {
namespace {

// A body is parsed as an array, which takes both `a, b` and `a; n`.
constexpr std::string_view before_array = "const X: T = ";

bool is_expression(const Language& language, std::string_view text) {
  return Parse(language, std::string(before_array).append("[").append(text).append("];"), {}).error_cost() == 0;
}

/// Returns the arguments that are no expressions. The commas of `f::<A, B>()` and `|a, b| c` do not end an argument, so
/// a piece that does not parse is tried together with the next few.
std::vector<Range> unparsed_arguments(const Language& language, std::string_view body) {
  constexpr std::size_t max_joined = 8;
  const std::vector<Range> pieces = macro_arguments(body);
  std::vector<Range> unparsed;
  for (std::size_t first = 0; first < pieces.size();) {
    const auto text_up_to = [&](std::size_t last) {
      return body.substr(pieces[first].begin, pieces[last].end - pieces[first].begin);
    };
    const bool may_continue = text_up_to(first).find_first_of("<|") != std::string_view::npos;
    const std::size_t end = std::min(pieces.size(), first + (may_continue ? max_joined : 1));
    std::size_t last = first;
    while (last < end && !is_expression(language, text_up_to(last))) ++last;
    if (last == end) unparsed.push_back(pieces[last = first]);
    first = last + 1;
  }
  return unparsed;
}

/// Returns the arguments that may look like expressions, but are never evaluated, such as the pattern of `matches!`.
std::vector<Range> unevaluated_arguments(std::string_view name, std::string_view body) {
  if (is_among(name, {"cfg", "stringify"})) return macro_arguments(body);
  if (!name.ends_with("matches")) return {};
  const std::vector<Range> pieces = macro_arguments(body);
  return pieces.size() < 2 ? std::vector<Range>() : std::vector{pieces[1]};
}

/// Parses `body` as an array, with a name in place of each range in `hidden`, and grafts the result at `at`.
NodeId graft_array(TreeEditor& editor, std::string body, std::span<const Range> hidden, Offset at) {
  body.front() = '[';
  body.back() = ']';
  for (const Range each : hidden) body.replace(each.begin, each.size(), each.size(), 'x');
  return graft_fragment(editor, before_array, body, ";", at);
}

}  // namespace
}  // namespace rust

Offset end_of_rust_token(std::string_view text, Offset at) {
  const std::string_view rest = text.substr(at);
  const auto after = [&](std::string_view closer, std::size_t from) {
    const std::size_t found = rest.find(closer, from);
    return at + static_cast<Offset>(found == std::string_view::npos ? rest.size() : found + closer.size());
  };
  if (rest.starts_with("//")) return at + static_cast<Offset>(std::min(rest.find('\n'), rest.size()));
  if (rest.starts_with("/*")) return after("*/", 2);
  if (rest[0] == '"') {
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != '"') end += rest[end] == '\\' ? 2U : 1U;
    return at + static_cast<Offset>(std::min(end + 1, rest.size()));
  }
  if (rest.starts_with("'\\")) return after("'", 3);
  if (rest.size() > 2 && rest[0] == '\'' && rest[2] == '\'') return at + 3;
  const std::string_view word = leading_word(rest);
  const std::size_t quote = is_among(word, {"r", "br", "cr"}) ? rest.find_first_not_of('#', word.size()) : rest.size();
  if (quote < rest.size() && rest[quote] == '"') return after('"' + std::string(quote - word.size(), '#'), quote + 1);
  return at + static_cast<Offset>(std::max<std::size_t>(word.size(), 1));
}

std::vector<Range> macro_arguments(std::string_view body) {
  body.remove_suffix(std::min<std::size_t>(body.size(), 1));
  std::vector<Range> arguments;
  bool starts_argument = true;
  std::ptrdiff_t depth = 0;
  for (Offset at = 1; (at = after_layout(body, at)) < body.size();) {
    const char first = body[at];
    const Range token{at, at = end_of_rust_token(body, at)};
    if (first == ',' && depth == 0) {
      starts_argument = true;
      continue;
    }
    depth += std::ranges::count(std::string_view("([{"), first) - std::ranges::count(std::string_view(")]}"), first);
    if (std::exchange(starts_argument, false)) arguments.push_back(token);
    arguments.back().end = token.end;
  }
  return arguments;
}

std::string_view macro_name(const Tree& tree, NodeId invocation) {
  return tree.text_of(tree[tree[invocation + 1].next - 1]);
}

void read_macro_arguments(TreeEditor& editor, NodeId invocation) {
  const NodeId tokens = editor.last(invocation);
  const std::string_view name = macro_name(editor.tree(), invocation);
  const std::string_view body = editor.text(tokens);
  if (editor.kind(tokens) != "token_tree" || body.size() < 2) return;
  const Offset at = editor.tree()[tokens].begin;
  std::vector<Range> hidden = rust::unevaluated_arguments(name, body);
  NodeId array = rust::graft_array(editor, std::string(body), hidden, at);
  if (array == no_node) {
    const std::vector<Range> unparsed = rust::unparsed_arguments(*editor.tree().language, body);
    hidden.insert(hidden.end(), unparsed.begin(), unparsed.end());
    std::ranges::sort(hidden, {}, &Range::begin);
    array = rust::graft_array(editor, std::string(body), hidden, at);
  }
  if (editor.kind(array) != "array_expression") return;

  const TreeEditor::Ids parts = editor.children(array);
  editor.respell(parts.front());
  editor.respell(parts.back());
  bool takes_labels = is_among(name, {"trace", "debug", "info", "warn", "error", "event"}) || name.ends_with("span");
  for (const NodeId each : parts) {
    if (editor.kind(each) == "identifier" &&
        std::ranges::binary_search(hidden, editor.tree()[each].begin - at, {}, &Range::begin))
      editor.rename(each, "tokens");
    // In `format!("{a}", a = b)` and `info!(a = b)`, the `a` is a label.
    if (takes_labels && editor.kind(each) == "assignment_expression" && editor.kind(each + 1) == "identifier")
      editor.rename(each + 1, "field_identifier");
    takes_labels |= editor.kind(each).ends_with("string_literal");
  }
  editor.reshape(array, "macro_arguments", parts);
  editor.assign(tokens, array);
}

}  // namespace pleach::internal::codemod
