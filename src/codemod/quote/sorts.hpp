// A variable can capture what is no expression: a keyword argument, a spread, a declarator. As an operand, its text
// would mean something else or nothing, so a rule that builds it there does not apply.
#pragma once

#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// Why the quotation cannot be built with these values in place of `redex`, or nothing.
[[nodiscard]] std::string sort_error(const Reading& reading, std::span<const Word> values, Word redex,
                                     const Document& document);

}  // namespace pleach::internal::codemod
