// The imports that a module of rules declares with `using`, and what they make the names in its quotations mean.
#pragma once

#include "codemod/names/scopes.hpp"
#include "support/source_file.hpp"

namespace pleach::internal::codemod {

struct Using : Imported {
  std::string statement = {};                // The text of the whole import statement that it is part of.
  std::vector<std::string> needed_for = {};  // For an `#include`, the names after `for`.
};

/// Parses `body`, the text of a `using` between `|[` and `]|`. Throws Error if it holds anything but imports.
[[nodiscard]] std::vector<Using> read_usings(const Span& body, const std::vector<std::string>& needed_for,
                                             const Language& language);

/// The start of the name that stands for a variable while a quotation is parsed.
constexpr std::string_view placeholder_prefix = "hole_x";

/// A chain in a quotation that stands for something imported.
struct QuotedName {
  NodeId node;
  Path spelling;
  Path meaning;
  const Using* source;  // The import to add to a file that needs one for this name.
  /// In Python, the module that must be loaded for the name to exist.
  Path loaded = {};
};

/// Finds the chains within `range` of a quotation's tree that start with a name that one of `usings` binds, or with the
/// full name of what it imports. Each prefix of such a chain is listed too, before the longer ones. Throws Error, at
/// `place`, for a name that two imports bind.
[[nodiscard]] std::vector<QuotedName> find_quoted_names(const Tree& tree, Range range, std::span<const Using> usings,
                                                        const Span& place);

}  // namespace pleach::internal::codemod
