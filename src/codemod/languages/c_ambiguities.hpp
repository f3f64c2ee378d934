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

/// If a mask made tree-sitter see another operator in expression `id`, gives the node the operator that the file has.
void restore_masked_operator(TreeEditor& editor, NodeId id);

}  // namespace pleach::internal::codemod
