#include "codemod/languages/typescript_types.hpp"

#include "codemod/syntax/repairs.hpp"

namespace pleach::internal::codemod {
namespace {

constexpr bool is_in_name(char c) { return is_word_character(c) || c == '$'; }

/// A recogniser for TypeScript types, which builds no tree. Parameter lists and object types are only checked for
/// balanced brackets.
class TypeScanner {
 public:
  TypeScanner(std::string_view text, Offset at) : text_(text), at_(at) {}

  bool arguments() {
    if (!take("<")) return false;
    do {
      if (!type()) return false;
    } while (take(","));
    return take(">");
  }

  bool type() {
    if (++depth_ > max_depth) return false;
    bool is_type = function_head() ? type() : operands();
    if (is_type && !starts_line() && take_word("extends"))
      is_type = type() && (!take("?") || (type() && take(":") && type()));
    --depth_;
    return is_type;
  }

  /// Skips a string, or a pair of brackets with all that is between them. Returns false if they are not closed.
  bool brackets() {
    std::string closers;
    do {
      const bool is_in_string = !closers.empty() && is_among(closers.substr(closers.size() - 1), {"\"", "'", "`"});
      if (!is_in_string) at_ = after_layout(text_, at_);
      if (at_ >= text_.size()) return false;
      const char c = text_[at_++];
      if (!closers.empty() && c == closers.back()) {
        closers.pop_back();
      } else if (is_in_string) {
        if (c == '{' && closers.back() == '`' && text_[at_ - 2] == '$') closers += '}';
        if (c == '\\') ++at_;
      } else if (c == '=' && text_.substr(at_).starts_with('>')) {
        ++at_;
      } else if (const std::size_t kind = std::string_view("([{\"'`<").find(c); kind != std::string_view::npos) {
        // Count `<` as a bracket only outside other brackets. Among parameters, it may be a comparison in a default
        // value.
        if (c != '<' || closers.find_first_not_of('>') == std::string::npos) closers += ")]}\"'`>"[kind];
      } else if (c == ')' || c == ']' || c == '}') {
        return false;
      }
    } while (!closers.empty());
    return true;
  }

  [[nodiscard]] Offset position() const { return at_; }

  [[nodiscard]] std::string_view next_word() const {
    const std::string_view all = rest();
    return all.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(all, is_in_name) - all.begin()));
  }

 private:
  /// Bounds the recursion, and the time that a long run of comparisons takes.
  static constexpr int max_depth = 100;

  [[nodiscard]] std::string_view rest() const { return text_.substr(after_layout(text_, at_)); }
  [[nodiscard]] bool starts_line() const {
    return text_.substr(at_, after_layout(text_, at_) - at_).find('\n') != std::string_view::npos;
  }

  bool skip(std::size_t size) {
    if (size > 0) at_ = after_layout(text_, at_) + static_cast<Offset>(size);
    return size > 0;
  }
  bool take(std::string_view token) { return rest().starts_with(token) && skip(token.size()); }
  bool take_word(std::string_view word) { return next_word() == word && skip(word.size()); }
  bool take_name() { return skip(next_word().size()); }
  bool take_single(std::string_view token) { return !rest().starts_with(std::string(2, token[0])) && take(token); }

  /// Consumes a function type up to its return type, such as `(a: T) =>`. Consumes nothing, and returns false, if there
  /// is none.
  bool function_head() {
    const Offset start = at_;
    take_word("abstract");
    take_word("new");
    if ((!rest().starts_with('<') || brackets()) && rest().starts_with('(') && brackets() && take("=>")) {
      take_word("asserts");
      const Offset result = at_;
      if (!take_name() || !take_word("is")) at_ = result;
      return true;
    }
    at_ = start;
    return false;
  }

  bool operands() {
    static_cast<void>(take_single("|") || take_single("&"));
    do {
      while (take_word("keyof") || take_word("readonly") || take_word("unique") || take_word("infer") ||
             take_word("typeof")) {
      }
      if (!primary()) return false;
      while (!starts_line() && take("[")) {
        if (!take("]") && !(type() && take("]"))) return false;
      }
    } while (take_single("|") || take_single("&"));
    return true;
  }

  bool primary() {
    if (is_among(rest().substr(0, 1), {"{", "\"", "'", "`"})) return brackets();
    if (take("(")) return type() && take(")");
    if (take("[")) return elements();
    const bool is_negative = take("-");
    const std::string_view word = next_word();
    const bool is_number = !word.empty() && word[0] >= '0' && word[0] <= '9';
    if (!take_name() || (is_negative && !is_number) || (word == "import" && !brackets())) return false;
    while (take(".")) {
      if (!take_name()) return false;
    }
    const bool is_literal = is_number || is_among(word, {"null", "true", "false", "this", "void"});
    return is_literal || starts_line() || !rest().starts_with('<') || arguments();
  }

  bool elements() {
    while (!take("]")) {
      take("...");
      const Offset start = at_;
      if (!take_name() || !(take(":") || take("?:"))) at_ = start;
      if (!type()) return false;
      take("?");
      if (!take(",")) return take("]");
    }
    return true;
  }

  std::string_view text_;
  Offset at_;
  int depth_ = 0;
};

}  // namespace

std::optional<Offset> end_of_type_arguments(std::string_view text, Offset open) {
  TypeScanner scanner(text, open);
  return scanner.arguments() ? std::optional(scanner.position()) : std::nullopt;
}

std::optional<Offset> end_of_type(std::string_view text, Offset at) {
  TypeScanner scanner(text, at);
  return scanner.type() ? std::optional(scanner.position()) : std::nullopt;
}

std::optional<Offset> end_of_brackets(std::string_view text, Offset open) {
  TypeScanner scanner(text, open);
  return scanner.brackets() ? std::optional(scanner.position()) : std::nullopt;
}

bool may_follow_type_arguments(std::string_view text, Offset end) {
  if (is_among(text.substr(end, 1), {">", "="})) return false;
  const Offset next = after_layout(text, end);
  const std::string_view two = text.substr(next, 2);
  const std::string_view one = two.substr(0, 1);
  if (one == "(" || one == "`") return true;
  if (is_among(one, {"+", "-", ">"}) ? !is_among(two, {"++", "--"}) : one == "<" && !is_among(two, {"<<", "<="}))
    return false;
  if (text.substr(end, next - end).find('\n') != std::string_view::npos || two == "!=") return true;
  const std::string_view word = TypeScanner(text, end).next_word();
  if (!word.empty()) return is_among(word, {"in", "instanceof", "as", "satisfies"});
  const bool is_fraction = one == "." && two.size() == 2 && two[1] >= '0' && two[1] <= '9';
  return !is_fraction && !is_among(one, {"[", "{", "\"", "'", "!", "~", "+", "-", "#", "@"});
}

}  // namespace pleach::internal::codemod
