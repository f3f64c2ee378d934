// Stratego that is no whole module: a test in a comment, or a line at a prompt.
#pragma once

#include "stratego/syntax/tree.hpp"
#include "support/fragment.hpp"

namespace pleach::internal::stratego {

// `text` stands at `place`, as for a Fragment, and `path` tells the version of the language. These report each
// mistake, and then give nothing.

/// Definitions, or sections of a module.
[[nodiscard]] std::optional<syntax::Module> parse_entries(const Span& place, std::string_view text,
                                                          const std::string& path, Diagnostics& diagnostics);

/// The strategy that `text` is with `before` in front of it.
[[nodiscard]] std::optional<syntax::Node> parse_strategy(const Span& place, std::string_view text,
                                                         const std::string& path, Diagnostics& diagnostics,
                                                         std::string_view before = {});

/// `name = body`.
[[nodiscard]] syntax::Node definition_of(std::string name, syntax::Node body);

}  // namespace pleach::internal::stratego
