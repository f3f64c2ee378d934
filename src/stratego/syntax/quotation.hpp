// The white space in the string quotations `$[..]`, `${..}`, `$<..>` and `$(..)`.
//
// A quotation is indented to suit the surrounding code, and that indentation is not part of its value. Blanks at both
// ends are removed, and so is the *margin* of each line after the first. The margin is the column where the first
// line's text starts, or the least indentation of any later line if that is smaller. Tab stops are four columns apart,
// and a tab that crosses the margin is kept.
#pragma once

#include <string_view>
#include <vector>

#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego::syntax {

/// Returns the delimiter that closes a quotation opened by `opening`, or '\0' if that cannot open one.
[[nodiscard]] constexpr char closing_delimiter(char opening) {
  switch (opening) {
    case '[': return ']';
    case '{': return '}';
    case '<': return '>';
    case '(': return ')';
    default: return '\0';
  }
}

/// Whether `text` starts with an escaped delimiter: `$[$` or `$]$` in a quotation that opens with `[`, and so on.
[[nodiscard]] constexpr bool starts_with_escaped_delimiter(std::string_view text, char opening) {
  return text.size() >= 3 && text[0] == '$' && text[2] == '$' &&
         (text[1] == opening || text[1] == closing_delimiter(opening));
}

/// Returns the column of `offset`, counting from 0, with tabs expanded.
[[nodiscard]] std::size_t column_at(std::string_view text, std::size_t offset);

/// Builds the node for the string quotation `$[..]` that spans `whole`, from its `splices` (the embedded `[term]`s) and
/// the literal text between them. The splices' spans include their delimiters. Throws Error.
[[nodiscard]] Node lay_out_quotation(const Span& whole, std::vector<Node> splices);

}  // namespace pleach::internal::stratego::syntax
