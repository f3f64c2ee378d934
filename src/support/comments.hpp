// The comments of a file, line by line. The language's own lexer says where to look, so `//` in a string starts none.
#pragma once

#include <algorithm>
#include <vector>

#include "support/source_file.hpp"

namespace pleach::internal::testing {

constexpr std::string_view blanks = " \t";

/// One line of a comment, as offsets into the file.
struct CommentLine {
  std::size_t start;
  std::size_t after_mark;  // After `//` or `/*`, or after any stars that start a later line of a block.
  std::size_t content;     // After any blanks at `after_mark`.
  std::size_t end;         // Before the line break, or before `*/`.
  bool is_in_block = false;
  bool follows_last = false;  // It directly follows the previous line of its `/* */`, or another line comment.
};

/// Collects the comments in the text between tokens.
class CommentReader {
 public:
  explicit CommentReader(std::string_view text) : text_(text) {}

  void read_layout(std::size_t at, std::size_t end) {
    for (; at < end; ++at) {
      if (text_.substr(at).starts_with("/*")) {
        at = read_block(at);
      } else if (!is_space(text_[at])) {
        add(at, at, text_[at], end_of_line(text_, at), false);
        at = lines_.back().end;
      }
    }
  }

  [[nodiscard]] std::vector<CommentLine> finish() && { return std::move(lines_); }

 private:
  [[nodiscard]] std::size_t skip(std::size_t at, std::size_t end, std::string_view characters) const {
    return std::min(text_.substr(0, end).find_first_not_of(characters, at), end);
  }

  [[nodiscard]] std::size_t after_line_break(std::size_t at) const {
    return at + (text_.substr(at).starts_with("\r\n") ? 2 : 1);
  }

  /// Reads a `/* */` comment, and returns the offset of its last byte.
  std::size_t read_block(std::size_t start) {
    const std::size_t close = text_.find("*/", start + 2);
    std::size_t end = close;
    while (end > start + 2 && text_[end - 1] == '*') --end;
    const std::string_view inside = text_.substr(0, end);
    add(start, start + 2, '*', end_of_line(inside, start), true);
    lines_.back().follows_last = false;
    while (lines_.back().end < end) {
      const std::size_t next = skip(after_line_break(lines_.back().end), end, blanks);
      add(next, next, '*', end_of_line(inside, next), true);
    }
    return close + 1;
  }

  /// Records a line of a comment, from `start` to `end`. Its text begins after any number of `mark` characters at
  /// `marks_at`, as in `///` or `/**`.
  void add(std::size_t start, std::size_t marks_at, char mark, std::size_t end, bool is_in_block) {
    const std::size_t after_mark = skip(marks_at, end, {&mark, 1});
    const bool follows_last = !lines_.empty() && lines_.back().is_in_block == is_in_block &&
                              skip(after_line_break(lines_.back().end), start, blanks) == start;
    lines_.push_back({start, after_mark, skip(after_mark, end, blanks), end, is_in_block, follows_last});
  }

  std::string_view text_;
  std::vector<CommentLine> lines_;
};

}  // namespace pleach::internal::testing
