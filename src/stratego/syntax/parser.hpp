// Reads Stratego 1 and 2.
#pragma once

#include "stratego/syntax/tree.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego::syntax {

/// Reports each definition that does not parse, and leaves it out. A path that ends in `.str2` is Stratego 2.
[[nodiscard]] Module parse_module(const Source& source, Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego::syntax
