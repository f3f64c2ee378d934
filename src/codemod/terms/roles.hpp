// The tests behind the strategies `is-expression` and `is-statement`, which depend on where a node stands as well as on
// its kind.
#pragma once

#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// Whether a term is an expression whose value is used, so that any other expression could replace it. This is false
/// for a type, and for a name that is being declared or assigned.
[[nodiscard]] bool is_value(Word term, const Document& document);

/// Whether a term is an executable statement, so that any other statement could replace it. This is false for a member
/// of a class.
[[nodiscard]] bool is_statement(Word term, const Document& document);

}  // namespace pleach::internal::codemod
