// Parses two common uses of macros that are not valid C until they are expanded.
#pragma once

#include "codemod/syntax/editor.hpp"

namespace pleach::internal::codemod {

/// In a file with syntax errors, masks each argument that is a type, as in `va_arg(list, char *)`, as a name. It also
/// puts a semicolon after a macro that precedes a label, as in `EACH_CASE(X) default:`.
void mask_macro_uses(TreeEditor& editor, NodeId file);

/// Replaces each argument of a call that `mask_macro_uses` has masked with the tree of its type.
void restore_type_arguments(TreeEditor& editor, NodeId call);

/// Rejects a rewritten call that has a type as an argument, which is valid only if the callee is a macro.
[[nodiscard]] std::string_view check_arguments(const Tree& tree, NodeId call);

}  // namespace pleach::internal::codemod
