// The comments of a parsed text. Any layout that is not white space counts as one.
#pragma once

#include "sdf/parse/parser.hpp"

namespace pleach::internal::sdf {

struct Comment {
  Extent extent;  // Without white space at its ends, even if the grammar counts a line break as part of it.
  // The line breaks between it and the token or comment on each side.
  std::uint32_t breaks_before;
  std::uint32_t breaks_after;
};

/// In the order of the text. The tree must have no ambiguity.
[[nodiscard]] std::vector<Comment> comments_of(const Tree& tree, Parser& parser);

/// Those of `comments` that lie within `extent`.
[[nodiscard]] std::span<const Comment> comments_in(std::span<const Comment> comments, Extent extent);

/// Calls `visit` with the extent of each token under `node` that has any text, from left to right.
template <typename Visit>
void visit_tokens(const Forest& forest, NodeId node, const Visit& visit) {
  for (std::vector<NodeId> waiting{node}; !waiting.empty();) {
    const NodeId next = waiting.back();
    waiting.pop_back();
    if (forest.kind(next) == Forest::Kind::token && !forest.extent(next).is_empty()) visit(forest.extent(next));
    for (std::size_t i = forest.child_count(next); i > 0; --i) waiting.push_back(forest.child(next, i - 1));
  }
}

/// The line break that `text` uses: that of its first line, or else a line feed.
[[nodiscard]] std::string_view line_break_of(std::string_view text);

}  // namespace pleach::internal::sdf
