// Adjusts the parents of changed nodes, so that the result is a term that can be written as code.
//
// Decorators, attributes and `export` are deleted with their declaration. A shorthand such as `{a}` becomes `{a: b}` if
// its value has changed. A string that has moved into an f-string gets the other kind of quotes.
#pragma once

#include "codemod/prepare/walker.hpp"

namespace pleach::internal::codemod {

/// Returns the adjusted term, and adds to `faults` each part of it that cannot be written as code.
[[nodiscard]] Word normalize(Word term, ResultWalker& walker, std::vector<Fault>& faults);

}  // namespace pleach::internal::codemod
