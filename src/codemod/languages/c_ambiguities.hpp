// Resolves the ambiguities of C and C++, such as `(a) - 1`, `a * b;`, `a < b > (c)` and `T v(a);`, from the file's
// declarations.
//
// The grammar has to guess. Where it guessed wrongly, a character is masked so that only the right parse remains, or
// the node is parsed again by itself. Where the file does not declare the name, the likelier parse is taken and
// recorded in Tree::ambiguous.
#pragma once

#include "codemod/syntax/editor.hpp"

namespace pleach::internal::codemod {

void disambiguate_by_declarations(TreeEditor& editor);

/// Restores the real operator of an expression whose operator token was masked.
void restore_masked_operator(TreeEditor& editor, NodeId id);

}  // namespace pleach::internal::codemod
