// The comment that documents a definition, for an editor to show.
#pragma once

#include <string>
#include <vector>

#include "support/source_file.hpp"

namespace pleach::internal {

struct CommentMarks {
  std::vector<std::string_view> line;  // What starts a comment that ends with its line.
  std::string_view open = {};          // The brackets of a block comment, if the language has one.
  std::string_view close = {};
};

/// Returns the line comments or the one block comment directly above `definition`, without their marks. The result is
/// empty if a blank line comes between, or if the definition or the comment does not start its line.
[[nodiscard]] std::string doc_comment(const Span& definition, const CommentMarks& marks);

}  // namespace pleach::internal
