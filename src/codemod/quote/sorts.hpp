// A variable can capture a node that is not an expression, such as a keyword argument, a spread or a declarator. Built
// as an operand, as `*b` would be in `$x.size`, its text would be invalid or mean something else. So the rule does not
// apply there. A pattern can also narrow a variable to one sort, as in `$x:expr`.
#pragma once

#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

[[nodiscard]] bool has_sort(Word term, Hole::Sort sort, const Document& document);

/// Returns the reason why the quotation cannot be built with these values to replace `redex`, or "" if it can.
[[nodiscard]] std::string sort_error(const Reading& reading, std::span<const Word> values, Word redex,
                                     const Document& document);

}  // namespace pleach::internal::codemod
