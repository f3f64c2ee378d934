// What a term is by its place in the file, where its kind alone does not tell.
#pragma once

#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// Whether a term is an expression whose value is used, so that any other could stand in its place. A name that is
/// being declared or assigned is none, nor is a type.
[[nodiscard]] bool is_value(Word term, const Document& document);

/// Whether a term is a statement that runs, so that any other could stand in its place. A member of a class is none.
[[nodiscard]] bool is_statement(Word term, const Document& document);

}  // namespace pleach::internal::codemod
