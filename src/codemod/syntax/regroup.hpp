// Groups operators as the language's own parser does, where tree-sitter's grammar does otherwise.
//
// A chain is a node with an operator, and all such nodes that are its first or last operands, and theirs. If every
// operand in it has a level that its operator allows, no other grouping does, and it stays. Otherwise the chain is
// taken apart into its operators and operands, in source order, and parsed again by precedence.
#pragma once

#include "codemod/syntax/editor.hpp"

namespace pleach::internal::codemod {

void regroup(TreeEditor& editor);

}  // namespace pleach::internal::codemod
