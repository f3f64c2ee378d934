#include "codemod/languages/c_lexer.hpp"

namespace pleach::internal::codemod {

std::string_view CLexer::next_token(bool stays_in_line) {
  starts_line_ = at_ == 0;
  skip_layout(stays_in_line);
  const std::size_t begin = at_;
  if (!is_in_line()) return text_.substr(begin, 0);
  if (const char first = peek(); is_word_character(first)) {
    skip_word();
    if (peek() == '"' && is_among(text_.substr(begin, at_ - begin), {"R", "LR", "uR", "UR", "u8R"})) skip_raw_string();
  } else if (first == '"' || first == '\'') {
    skip_quoted(first);
  } else {
    at_ += first == ':' && peek(1) == ':' ? 2U : 1U;
  }
  return text_.substr(begin, at_ - begin);
}

std::string_view CLexer::next_in_code() {
  std::string_view token = next();
  for (; token == "#"; token = next()) {
    while (!next_in_line().empty()) continue;
  }
  return token;
}

void CLexer::skip_layout(bool stays_in_line) {
  while (is_in_line() || (!stays_in_line && at_ < text_.size())) {
    const char first = peek();
    if (is_space(first) || (first == '\\' && is_newline(peek(1)))) {
      starts_line_ |= is_newline(first);
      skip_character();
    } else if (first == '/' && peek(1) == '*') {
      at_ = std::min(text_.find("*/", at_ + 2), text_.size() - 2) + 2;
    } else if (first == '/' && peek(1) == '/') {
      while (is_in_line()) skip_character();
    } else {
      return;
    }
  }
}

/// Skips a name or a number. A number may contain apostrophes, as in `1'000`.
void CLexer::skip_word() {
  const bool is_number = peek() >= '0' && peek() <= '9';
  while (is_word_character(peek()) || (is_number && peek() == '\'' && is_word_character(peek(1)))) ++at_;
}

/// Skips a string or character literal. An unclosed one, as in `#error don't`, ends with its line.
void CLexer::skip_quoted(char quote) {
  for (++at_; is_in_line() && peek() != quote; skip_character()) {
    if (peek() == '\\' && (peek(1) == quote || peek(1) == '\\')) ++at_;
  }
  if (is_in_line()) ++at_;
}

void CLexer::skip_raw_string() {
  constexpr std::size_t max_delimiter = 16;
  const std::size_t size = text_.substr(at_ + 1, max_delimiter + 1).find('(');
  if (size == std::string_view::npos) return;
  const std::string closer = std::string(")").append(text_.substr(at_ + 1, size)).append("\"");
  at_ = std::min(text_.find(closer, at_), text_.size() - closer.size()) + closer.size();
}

/// Skips one character, or a backslash together with the line break after it.
void CLexer::skip_character() {
  const bool joins_lines = peek() == '\\' && is_newline(peek(1));
  at_ += !joins_lines ? 1U : peek(1) == '\r' && peek(2) == '\n' ? 3U : 2U;
}

}  // namespace pleach::internal::codemod
