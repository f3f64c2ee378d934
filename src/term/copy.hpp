// Terms cross from one heap to another by copying.
#pragma once

#include "term/term.hpp"

namespace pleach::internal {

/// Copies `term` into `heap`, and preserves its sharing. `from` and `origins` are the symbols and origins that `term`
/// uses, and `to` is the symbol table for the copy. A counter is expanded to s(s(...z)), so `to` must have no numerals.
/// Returns nothing if the copy would exceed `budget`, which is the budget of `heap`.
[[nodiscard]] std::optional<Term> copy_term(Word term, const SymbolTable& from, const Origins& origins, Heap& heap,
                                            SymbolTable& to, const Budget& budget);

}  // namespace pleach::internal
