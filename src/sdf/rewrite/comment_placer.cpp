#include "sdf/rewrite/comment_placer.hpp"

namespace pleach::internal::sdf {

std::uint32_t CommentPlacer::start_above(std::uint32_t offset) const {
  for (std::span earlier = comments_in(comments_, {0, offset}); !earlier.empty();
       earlier = earlier.first(earlier.size() - 1)) {
    const Comment& last = earlier.back();
    if (last.breaks_before == 0 || last.breaks_after > 1 || !is_blank(last.extent.end, offset)) break;
    offset = last.extent.begin;
  }
  return offset;
}

std::uint32_t CommentPlacer::end_after(std::uint32_t offset) const {
  for (const Comment& next : comments_in(comments_, {offset, static_cast<std::uint32_t>(text_.size())})) {
    if (next.breaks_before > 0 || !is_blank(offset, next.extent.begin)) break;
    offset = next.extent.end;
  }
  return offset;
}

Extent CommentPlacer::widened(Extent node) const {
  if (!lines_.starts_line(node.begin)) return {node.begin, node.begin};
  return {start_above(node.begin), end_after(node.end)};
}

void CommentPlacer::set_displaced(Extent extent, bool is_displaced) {
  for (const Comment& comment : comments_in(comments_, extent)) state_of(comment).is_displaced = is_displaced;
}

void CommentPlacer::start_pass() {
  is_placing_ = true;
  for (State& state : states_) state.is_placed = false;
}

std::string CommentPlacer::take(Extent extent, std::string_view margin, bool carries) {
  std::string text;
  for (const Comment& comment : comments_in(comments_, extent)) {
    State& state = state_of(comment);
    if (!state.is_displaced || state.is_placed || (state.is_carried && !carries)) continue;
    state.is_placed = true;
    state.is_carried |= carries;
    const auto [begin, end] = comment.extent;
    text += reindented(text_.substr(begin, end - begin), lines_.indentation_at(begin), margin);
    text += comment.breaks_after > 0 ? std::string(line_break_).append(margin) : " ";
  }
  return text;
}

}  // namespace pleach::internal::sdf
