// A diagnostic as text: its place, its source line with a caret, then notes and advice.
#pragma once

#include <string>

#include "support/diagnostic.hpp"

namespace pleach::internal {

/// Keeps control characters in a user's text from acting on the terminal. A tab takes one column.
[[nodiscard]] std::string printable(std::string_view text);

/// The line of source with the span underlined, as render() has it.
[[nodiscard]] std::string excerpt_of(const Span& span);

/// Ends with a newline. Long source lines are cut round the caret.
[[nodiscard]] std::string render(const Diagnostic& diagnostic, bool colour = false);

}  // namespace pleach::internal
