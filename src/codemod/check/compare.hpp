// Checks that the printed text parses as the term that the rules built.
//
// Differences that have no meaning are allowed. The text may have extra parentheses, braces around a body, `pass` in an
// empty block, and a statement around an expression. A name, or a node whose text stays in one piece, may parse as
// another kind in its new position: an expression as a type or a pattern, or a variable's declaration as a field's. A
// string that a rule has inserted may parse as any code.
#pragma once

#include "codemod/print/punctuation.hpp"

namespace pleach::internal::codemod {

/// Adds a fault for each place where `result` differs from `tree`, the parse of `draft.text`.
void compare(const Bracketed& result, const Draft& draft, const Tree& tree, ResultWalker& walker,
             std::vector<Fault>& faults);

}  // namespace pleach::internal::codemod
