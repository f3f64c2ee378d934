// A minimal lexer for C and C++, precise enough to follow brackets, statements and directives.
#pragma once

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

class CLexer {
 public:
  explicit CLexer(std::string_view text) : text_(text) {}

  /// Returns the next token: a word, a literal, `::` or one other character. Returns "" at the end of the text.
  [[nodiscard]] std::string_view next() { return next_token(false); }
  /// Like next(), but returns "" at the end of the line, for use inside a directive.
  [[nodiscard]] std::string_view next_in_line() { return next_token(true); }
  /// Like next(), but skips directives.
  [[nodiscard]] std::string_view next_in_code();

  /// Whether the last token returned is the first on its line.
  [[nodiscard]] bool starts_line() const { return starts_line_; }
  [[nodiscard]] Range range_of(std::string_view token) const {
    const auto begin = static_cast<Offset>(token.data() - text_.data());
    return {begin, begin + static_cast<Offset>(token.size())};
  }

 private:
  [[nodiscard]] std::string_view next_token(bool stays_in_line);
  void skip_layout(bool stays_in_line);
  void skip_word();
  void skip_quoted(char quote);
  void skip_raw_string();
  void skip_character();

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  [[nodiscard]] bool is_in_line() const { return at_ < text_.size() && !is_newline(text_[at_]); }

  std::string_view text_;
  std::size_t at_ = 0;
  bool starts_line_ = true;
};

}  // namespace pleach::internal::codemod
