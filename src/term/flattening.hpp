// The terms of rewrite systems, between a heap and plain data.
#pragma once

#include "term/flat_term.hpp"
#include "term/term.hpp"

namespace pleach::internal {

/// Nothing unless it holds only constructors and natural numbers of 32 bits, with no annotations.
[[nodiscard]] std::optional<FlatTerm> flatten_term(Word term, const SymbolTable& symbols);

/// The term as it stands, with no rule applied. It has no variables.
[[nodiscard]] Term build_term(FlatView term, Heap& heap, const SymbolTable& symbols);

}  // namespace pleach::internal
