// The layout of `$[..]`, `${..}`, `$<..>` and `$(..)`.
//
// A quotation is indented to suit the program round it, and that indentation is no part of its value. Blanks at
// both ends go. So does the margin of each later line: the column of the first line's text, or of the leftmost
// line if that is less. Tabs stop at every fourth column, and one that crosses the margin stays.
#pragma once

#include <string_view>
#include <vector>

#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego::syntax {

/// '\0' if `opening` opens no quotation.
[[nodiscard]] constexpr char closing_delimiter(char opening) {
  switch (opening) {
    case '[': return ']';
    case '{': return '}';
    case '<': return '>';
    case '(': return ')';
    default: return '\0';
  }
}

/// `$[$` or `$]$`, in a quotation that opens with `[`.
[[nodiscard]] constexpr bool starts_with_escaped_delimiter(std::string_view text, char opening) {
  return text.size() >= 3 && text[0] == '$' && text[2] == '$' &&
         (text[1] == opening || text[1] == closing_delimiter(opening));
}

/// From 0, with tabs expanded.
[[nodiscard]] std::size_t column_at(std::string_view text, std::size_t offset);

/// Puts the text of `whole` between its `splices`, whose spans include their delimiters. Throws Error.
[[nodiscard]] Node lay_out_quotation(const Span& whole, std::vector<Node> splices);

}  // namespace pleach::internal::stratego::syntax
