// Parses Stratego text that is not a whole module, such as a test in a comment or a line typed at the prompt.
#pragma once

#include "stratego/syntax/tree.hpp"
#include "support/fragment.hpp"

namespace pleach::internal::stratego {

// `place` is where `text` is in the user's source (see Fragment), and the extension of `path` selects Stratego 1 or 2.
// On syntax errors, these functions report them and return nothing.

/// Parses definitions, or whole sections of a module.
[[nodiscard]] std::optional<syntax::Module> parse_entries(const Span& place, std::string_view text,
                                                          const std::string& path, Diagnostics& diagnostics);

/// Parses the text `before` followed by `text` as one strategy.
[[nodiscard]] std::optional<syntax::Node> parse_strategy(const Span& place, std::string_view text,
                                                         const std::string& path, Diagnostics& diagnostics,
                                                         std::string_view before = {});

/// Builds the definition `name = body`.
[[nodiscard]] syntax::Node definition_of(std::string name, syntax::Node body);

}  // namespace pleach::internal::stratego
