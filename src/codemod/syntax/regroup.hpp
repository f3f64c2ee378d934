// Regroups operators by the language's precedence table, where tree-sitter's grammar groups them wrongly.
//
// A chain is an operator node together with its first and last operands, recursively, as long as those are operators
// too: `-a * b + c` is one chain. If every operand has a precedence that its operator allows, the grouping is the only
// valid one and stays. Otherwise the chain is flattened into operators and operands, in source order, and parsed again
// by precedence.
#pragma once

#include "codemod/syntax/editor.hpp"

namespace pleach::internal::codemod {

void regroup(TreeEditor& editor);

}  // namespace pleach::internal::codemod
