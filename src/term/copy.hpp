// Terms cross from one heap to another by copying.
#pragma once

#include "term/term.hpp"

namespace pleach::internal {

/// What is shared stays shared, and a counter becomes its successors: `to` must have no numerals. Nothing if the
/// copy would go over `budget`, which is that of `heap`.
[[nodiscard]] std::optional<Term> copy_term(Word term, const SymbolTable& from, const Origins& origins, Heap& heap,
                                            SymbolTable& to, const Budget& budget);

}  // namespace pleach::internal
