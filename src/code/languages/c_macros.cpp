#include "code/languages/c_macros.hpp"

#include "code/languages/c_lexer.hpp"
#include "code/syntax/parser.hpp"
#include "source/diagnostic.hpp"

namespace pleach::code {
namespace {

/// Words and then stars, which no expression can be.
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

/// Finds the arguments that are types, one statement at a time. The tree is no guide, since it has recovered from them.
class TypeArgumentFinder {
 public:
  explicit TypeArgumentFinder(std::string_view text) : text_(text), lexer_(text) {}

  /// Reads up to the next semicolon or brace, and gives the range that it has read. Nothing at the end of the text.
  std::optional<Range> read_statement() {
    found_.clear();
    std::vector<Offset> open;  // Where the current argument of each open pair starts, or 0 if it is no call's.
    std::string_view previous;
    std::string_view earlier;
    std::string_view token = next();
    if (token.empty()) return std::nullopt;
    const Offset begin = lexer_.range_of(token).begin;
    for (; !is_among(token, {"", ";", "{", "}"}); earlier = std::exchange(previous, std::exchange(token, next()))) {
      const Offset after = lexer_.range_of(token).end;
      if (token == "(") open.push_back(is_callee(previous, earlier) ? after : 0);
      if (open.empty() || (token != "," && token != ")")) continue;
      if (open.back() != 0)
        note({after_layout(text_, std::exchange(open.back(), after)), lexer_.range_of(previous).end});
      if (token == ")") open.pop_back();
    }
    return Range{begin, lexer_.range_of(token).end};
  }

  [[nodiscard]] std::span<const Range> found() const { return found_; }

 private:
  std::string_view next() { return lexer_.next_in_code(); }

  /// After a type, a name with parentheses is being declared.
  static bool is_callee(std::string_view name, std::string_view before) {
    const bool may_be_type = !before.empty() && (is_word_character(before[0]) || is_among(before, {"*", "::", "~"}));
    return !name.empty() && is_word_character(name[0]) && (!may_be_type || is_among(before, {"return", "else"})) &&
           !is_among(name, {"sizeof", "alignof", "_Alignof", "alignas", "_Alignas", "offsetof", "typeid", "typeof",
                            "__typeof__", "_Atomic", "_Generic", "catch", "return", "else", "case", "void", "int"});
  }

  void note(Range argument) {
    if (argument.begin < argument.end && is_spelled_like_type(text_.substr(argument.begin, argument.size())))
      found_.push_back(argument);
  }

  std::string_view text_;
  CLexer lexer_;
  std::vector<Range> found_;
};

}  // namespace

void mask_type_arguments(TreeEditor& editor, NodeId /*file*/) {
  const Tree& tree = editor.tree();
  if (tree.errors.empty()) return;
  std::vector<Offset> starts;
  for (const Range each : tree.errors) starts.push_back(each.begin);
  std::ranges::sort(starts);
  TypeArgumentFinder finder(tree.text);
  while (const std::optional<Range> statement = finder.read_statement()) {
    const auto error = std::ranges::lower_bound(starts, statement->begin);
    if (error == starts.end() || *error > statement->end) continue;
    for (const Range each : finder.found()) editor.substitute(each.begin, std::string(each.size(), '_'));
  }
}

void end_macros_before_labels(TreeEditor& editor, NodeId /*file*/) {
  const Tree& tree = editor.tree();
  if (tree.errors.empty()) return;
  CLexer lexer(tree.text);
  std::vector<bool> open;  // Whether each open parenthesis follows a name that starts a statement.
  std::string_view previous;
  bool follows_statement = false;
  bool may_be_macro = false;
  for (std::string_view token = lexer.next_in_code(); !token.empty();
       previous = std::exchange(token, lexer.next_in_code())) {
    const Offset end = previous.empty() ? 0 : lexer.range_of(previous).end;
    if (may_be_macro && previous == ")" && is_among(token, {"case", "default"}) && is_space(tree.text[end]))
      editor.substitute(end, ";");
    if (token == "(") open.push_back(may_be_macro && previous != ")");
    const bool closes_macro = token == ")" && !open.empty() && open.back();
    if (token == ")" && !open.empty()) open.pop_back();
    may_be_macro = closes_macro || (follows_statement && token[0] >= 'A' && token[0] <= 'Z');
    follows_statement = is_among(token, {";", "{", "}"});
  }
}

void restore_type_arguments(TreeEditor& editor, NodeId call) {
  const Tree& tree = editor.tree();
  if (!tree.was_parsed_again) return;
  for (const NodeId argument : editor.children(call)) {
    const std::string_view text = editor.text(argument);
    if (tree.name(argument) != "identifier" || !is_spelled_like_type(text)) continue;
    constexpr std::string_view before = "int x = (";
    const std::string cast = formatted("{}{}) 0;", before, text);
    const Tree other = Parse(*tree.language, cast, {}).tree();
    const NodeId type = other.first_at(before.size());
    if (!other.errors.empty() || other.name(type) != "type_descriptor") {
      editor.refuse(argument);
      continue;
    }
    editor.assign(argument, editor.graft(other, type, std::ptrdiff_t{tree[argument].begin} - std::ssize(before)));
  }
}

std::string_view check_arguments(const Tree& tree, NodeId call) {
  for (const NodeId argument : tree.children(call)) {
    if (tree.name(argument) == "type_descriptor") return "a type would be an argument";
  }
  return {};
}

}  // namespace pleach::code
