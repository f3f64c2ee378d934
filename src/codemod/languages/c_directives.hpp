// The preprocessor's lines, where the grammars of C and C++ cannot take them.
//
// The grammars know an `#if` only round whole statements, members or enumerators. At any other, they recover in a way
// that may spoil the rest of the file, and that shifts with each edit. So the directives of such an `#if` are hidden,
// and become leaves of the tree. One parse sees only one of its branches, and further parses see the others.
#pragma once

#include "codemod/languages/repairs.hpp"

namespace pleach::internal::codemod {

/// It comes after the other masks, which could spoil the comments that it makes.
void mask_directives(Mask& mask);

/// For a call: gives the operand of `__has_include` its kind back.
void restore_header_name(TreeEditor& editor, NodeId call);

}  // namespace pleach::internal::codemod
