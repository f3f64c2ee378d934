// Uses of macros that are no C until they are expanded, but that are common enough to read as they stand.
#pragma once

#include "codemod/syntax/editor.hpp"

namespace pleach::internal::codemod {

/// In a file that did not parse, masks as a name each argument that is a type, as in `va_arg(list, char *)`, and ends a
/// macro before a label, as in `EACH_CASE(X) default:`, with a semicolon.
void mask_macro_uses(TreeEditor& editor, NodeId file);

/// For a call: gives each argument that `mask_macro_uses` has masked the tree of its type.
void restore_type_arguments(TreeEditor& editor, NodeId call);

/// Refuses a call with a type for an argument, since nothing shows that what a rule has written calls a macro.
[[nodiscard]] std::string_view check_arguments(const Tree& tree, NodeId call);

}  // namespace pleach::internal::codemod
