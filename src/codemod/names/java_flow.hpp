// Which statements of Java can complete normally (JLS 14.22). The scope of a pattern's variable depends on that.
#pragma once

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod::java_scopes {

/// Whether the code after `statement` can be reached from it. That is so for no_node. Of the conditions that are
/// constant, only `true` is known.
[[nodiscard]] bool can_complete(const Tree& tree, NodeId statement, int depth = 0);
/// Whether `statement` holds a `break` whose target is that statement, or a label directly before it.
[[nodiscard]] bool is_left_by_break(const Tree& tree, NodeId statement);

}  // namespace pleach::internal::codemod::java_scopes
