// Changes to a text that is already printed, and the questions about its lines that they depend on.
#pragma once

#include "codemod/check/checked_print.hpp"

namespace pleach::internal::codemod {

struct Replacement {
  Range range;
  std::string text = {};
};

/// Applies `replacements`, which must not overlap, to `printed.text`, and merges them into `printed.edits`.
void apply_replacements(std::vector<Replacement> replacements, Printed& printed);

[[nodiscard]] Offset start_of_line(std::string_view text, Offset at);
/// Returns the start of the next line, or the end of the text.
[[nodiscard]] Offset start_of_next_line(std::string_view text, Offset at);
/// `at` starts a line. These return the start of the first line from there that is not blank, and the start of the
/// blank lines directly above it.
[[nodiscard]] Offset after_blank_lines(std::string_view text, Offset at);
[[nodiscard]] Offset before_blank_lines(std::string_view text, Offset at);

/// If only blanks and comments follow `at` on its line, returns where that line's ending starts.
[[nodiscard]] std::optional<Offset> end_of_line_after(const Tree& tree, Offset at);

/// Whether a line between two offsets is blank.
[[nodiscard]] bool has_blank_line(std::string_view text, Range range);

/// Returns the range of a node without any line ending, which a preprocessor line includes.
[[nodiscard]] Range trimmed_range(const Tree& tree, NodeId id);

}  // namespace pleach::internal::codemod
