#include "sdf/print/comments.hpp"

namespace pleach::internal::sdf {

std::vector<Comment> comments_of(const Tree& tree, Parser& parser) {
  const std::string_view text = tree.source->text;
  std::vector<Comment> comments;
  std::uint32_t at = 0;
  const auto skip_blanks = [&](std::uint32_t end) {
    std::uint32_t breaks = 0;
    for (; at < end && is_space(text[at]); ++at)
      breaks += is_line_break(text[at]) && !text.substr(at).starts_with("\r\n") ? 1U : 0U;
    return breaks;
  };
  const auto read_gap = [&](Extent next_token) {
    for (std::uint32_t breaks = skip_blanks(next_token.begin); at < next_token.begin;) {
      // If no automaton can match a piece of layout, the rest of the gap is taken as one comment.
      const std::uint32_t piece_end =
          parser.scanner().longest_match(parser.grammar().layout_piece, text, at).value_or(at);
      Extent extent{at, piece_end > at ? std::min(piece_end, next_token.begin) : next_token.begin};
      while (is_space(text[extent.end - 1])) --extent.end;
      at = extent.end;
      const std::uint32_t before = std::exchange(breaks, skip_blanks(next_token.begin));
      comments.push_back({extent, before, breaks});
    }
    at = next_token.end;
  };
  visit_tokens(tree.forest, tree.root, read_gap);
  const auto size = static_cast<std::uint32_t>(text.size());
  read_gap({size, size});
  return comments;
}

std::span<const Comment> comments_in(std::span<const Comment> comments, Extent extent) {
  const auto begin_of = [](const Comment& comment) { return comment.extent.begin; };
  return {std::ranges::lower_bound(comments, extent.begin, {}, begin_of),
          std::ranges::lower_bound(comments, extent.end, {}, begin_of)};
}

std::string_view line_break_of(std::string_view text) {
  const std::string_view rest = text.substr(end_of_line(text, 0));
  return rest.starts_with("\r\n") ? "\r\n" : rest.starts_with('\r') ? "\r" : "\n";
}

}  // namespace pleach::internal::sdf
