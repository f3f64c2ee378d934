// The comments of a file, line by line. The language's own lexer finds them, so `//` in a string starts none.
#pragma once

#include <vector>

#include "support/source_file.hpp"
#include "trs/tokens.hpp"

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

[[nodiscard]] std::vector<CommentLine> stratego_comments(const Source& source);
[[nodiscard]] std::vector<CommentLine> rules_comments(const Source& source, trs::Language language);

}  // namespace pleach::internal::testing
