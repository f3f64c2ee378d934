// Finds new places for the comments whose surrounding text a rewrite removes.
#pragma once

#include "sdf/print/comments.hpp"
#include "sdf/rewrite/lines.hpp"

namespace pleach::internal::sdf {

class CommentPlacer {
 public:
  CommentPlacer(std::vector<Comment> comments, std::string_view text, const Lines& lines)
      : comments_(std::move(comments)),
        text_(text),
        line_break_(line_break_of(text)),
        lines_(lines),
        states_(comments_.size()) {}

  [[nodiscard]] bool empty() const { return comments_.empty(); }

  /// Where the comments start that have the lines directly above `offset` to themselves.
  [[nodiscard]] std::uint32_t start_above(std::uint32_t offset) const;
  /// Where the comments end that follow `offset` directly, on its line.
  [[nodiscard]] std::uint32_t end_after(std::uint32_t offset) const;
  /// Extends a node that starts its line by those comments. For any other node, the result is empty.
  [[nodiscard]] Extent widened(Extent node) const;

  /// Notes whether the comments within `extent` need a new place.
  void set_displaced(Extent extent, bool is_displaced);
  [[nodiscard]] bool has_displaced() const { return std::ranges::any_of(states_, &State::is_displaced); }

  /// In each pass, a displaced comment is given out once.
  void start_pass();
  [[nodiscard]] bool is_placing() const { return is_placing_; }

  // These return text to go before a node whose line starts with `margin`.

  /// The displaced comments that belong to `node`, which moves.
  std::string carry(Extent node, std::string_view margin) { return take(widened(node), margin, true); }
  /// Those within `extent` that no node has carried in any pass.
  std::string rescue(Extent extent, std::string_view margin) { return take(extent, margin, false); }

 private:
  struct State {
    bool is_displaced = false;
    bool is_carried = false;
    bool is_placed = false;  // In this pass.
  };

  State& state_of(const Comment& comment) { return states_[static_cast<std::size_t>(&comment - comments_.data())]; }
  [[nodiscard]] bool is_blank(std::uint32_t begin, std::uint32_t end) const {
    return trimmed(text_.substr(begin, end - begin)).empty();
  }
  std::string take(Extent extent, std::string_view margin, bool carries);

  std::vector<Comment> comments_;
  std::string_view text_;
  std::string_view line_break_;
  const Lines& lines_;
  std::vector<State> states_;
  bool is_placing_ = false;
};

}  // namespace pleach::internal::sdf
