// Hides the preprocessor directives that the grammars of C and C++ cannot parse.
//
// The grammars accept an `#if` only around whole statements, members or enumerators. At any other `#if`, error recovery
// may spoil the rest of the file, and differently after each edit. So the directives of such an `#if` are masked as
// comments, and become leaves of the tree. One parse sees only one of its branches, and further parses see the others.
#pragma once

#include "codemod/syntax/repairs.hpp"

namespace pleach::internal::codemod {

/// Masks as comments the directives that the grammar cannot parse. Call it after the other masks, which could overwrite
/// those comments.
void mask_directives(Mask& mask);

/// In a call such as `__has_include(<a.h>)`, the operand was masked as a name. This makes it a header name again.
void restore_header_name(TreeEditor& editor, NodeId call);

}  // namespace pleach::internal::codemod
