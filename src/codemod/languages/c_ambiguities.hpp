// C and C++: `(a) - 1`, `a * b;`, `a < b > (c)` and `T v(a);` are read by what their names are declared to be.
//
// The grammar guesses. Where it guessed wrongly, a character is masked so that only the right reading is left, or the
// node is parsed again by itself. Where the file does not tell, the likelier reading is taken and marked undecided.
#pragma once

#include "codemod/syntax/editor.hpp"

namespace pleach::internal::codemod {

void decide_by_declarations(TreeEditor& editor);

/// Gives an operator whose sign was masked its own kind back.
void restore_masked_operator(TreeEditor& editor, NodeId id);

}  // namespace pleach::internal::codemod
