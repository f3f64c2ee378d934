// The invariant: the printed text, read again, is the term that the rules built.
//
// The two may differ in what has no meaning. The text may have more parentheses, braces round a body, `pass` in an
// empty block, and a statement round an expression. A name takes the role of its place, and so does a node whose text
// stays whole: an expression that stands for a type or a pattern, or a variable's declaration that stands for a field.
// A string that a rule has put in is only text, and may be any code.
#pragma once

#include "codemod/print/punctuation.hpp"

namespace pleach::internal::codemod {

/// Adds a fault for each place where they differ. `tree` is that of the draft.
void compare(const Bracketed& result, const Draft& draft, const Tree& tree, Walk& walk, std::vector<Fault>& faults);

}  // namespace pleach::internal::codemod
