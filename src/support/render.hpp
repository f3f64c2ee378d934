// A diagnostic as text: its place, its source line with a caret, then notes and advice.
#pragma once

#include <string>

#include "support/diagnostic.hpp"

namespace pleach::internal {

/// Replaces tabs with spaces and other control characters, except newlines, with `?`, so that a user's text cannot act
/// on the terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// The line of source with the span underlined, as it appears in render().
[[nodiscard]] std::string excerpt_of(const Span& span);

/// The text of a diagnostic, ending in a newline. A long source line is cut to the part near the caret.
[[nodiscard]] std::string render(const Diagnostic& diagnostic, bool colour = false);

}  // namespace pleach::internal
