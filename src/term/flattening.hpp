// Converts the terms of rewrite systems between heap nodes and FlatTerm.
#pragma once

#include "term/flat_term.hpp"
#include "term/term.hpp"

namespace pleach::internal {

/// Converts `term` to a FlatTerm. Returns nothing unless it consists only of constructors and 32-bit natural numbers,
/// with no annotations.
[[nodiscard]] std::optional<FlatTerm> flatten_term(Word term, const SymbolTable& symbols);

/// Builds `term`, which has no variables, without applying any rule.
[[nodiscard]] Term build_term(FlatView term, Heap& heap, const SymbolTable& symbols);

}  // namespace pleach::internal
