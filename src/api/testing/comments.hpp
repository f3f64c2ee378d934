// The comments of a file, line by line. The language's own lexer finds them, so a mark within a string is none.
#pragma once

#include <vector>

#include "support/source_file.hpp"
#include "trs/tokens.hpp"

namespace pleach::internal::testing {

constexpr std::string_view blanks = " \t";

/// Offsets into the file.
struct CommentLine {
  std::size_t start;
  std::size_t after_mark;  // Past `//`, `/*`, or the stars that start a later line of a block, which may have none.
  std::size_t content;     // Past the blanks after that.
  std::size_t end;         // Before the line break, or before `*/`.
  bool is_in_block = false;
  bool follows_last = false;  // It is the next line of the same block, or of a run of line comments.
};

[[nodiscard]] std::vector<CommentLine> stratego_comments(const Source& source);
[[nodiscard]] std::vector<CommentLine> rules_comments(const Source& source, trs::Language language);

}  // namespace pleach::internal::testing
