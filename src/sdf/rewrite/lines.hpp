// The lines and indentation of a text that is being edited.
#pragma once

#include "sdf/parse/forest.hpp"

namespace pleach::internal::sdf {

class Lines {
 public:
  explicit Lines(std::string_view text);

  /// The blanks that the line of `offset` starts with.
  [[nodiscard]] std::string_view indentation_at(std::uint32_t offset) const;

  /// Whether only blanks come before `offset` on its line.
  [[nodiscard]] bool starts_line(std::uint32_t offset) const {
    return start_of_line(offset) + indentation_at(offset).size() == offset;
  }
  [[nodiscard]] bool has_break(Extent extent) const { return start_of_line(extent.end) > extent.begin; }

  /// `extent` with the white space that should go with it: its lines if it has them to itself, and otherwise the blanks
  /// on one side.
  [[nodiscard]] Extent for_removal(Extent extent) const;

 private:
  [[nodiscard]] std::uint32_t start_of_line(std::uint32_t offset) const;

  std::string_view text_;
  std::vector<std::uint32_t> starts_{0};
};

/// Replaces the indentation `from` by `to` in the lines of `text` after the first. Empty lines stay empty.
[[nodiscard]] std::string reindented(std::string_view text, std::string_view from, std::string_view to);

}  // namespace pleach::internal::sdf
