// Makes a result into a term that has a text, where rules have changed a node and its parent must follow.
//
// Decorators, attributes and `export` go with what they are attached to. A shorthand whose key and value now differ is
// written out. A string that has moved into an f-string changes its quotes.
#pragma once

#include "codemod/fit/walk.hpp"

namespace pleach::internal::codemod {

/// Adds a fault for each place that it finds to have no text.
[[nodiscard]] Word tidy(Word term, Walk& walk, std::vector<Fault>& faults);

}  // namespace pleach::internal::codemod
