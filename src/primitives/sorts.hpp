// Checking that a term has a sort of the program's signature.
#pragma once

#include "runtime/context.hpp"
#include "runtime/signature.hpp"

namespace pleach::internal::primitives {

/// Parses a sort such as `Exp`, `List(Exp)` or `(String,Int)`. Throws Error unless the signature has all its names.
[[nodiscard]] Sort parse_sort(std::string_view text, const Program& program);

/// Throws an Error with this code unless `term` has the sort. The message calls the term `subject`, and gives the path
/// to the subterm that does not fit.
void require_sort(Word term, const Sort& sort, Context& context, Code code, std::string_view subject);

}  // namespace pleach::internal::primitives
