// Reads Stratego 1 and 2.
#pragma once

#include "source/diagnostic.hpp"
#include "stratego/syntax/tree.hpp"

namespace pleach::stratego::syntax {

/// Reports each definition that does not parse, and leaves it out. A path that ends in `.str2` is Stratego 2.
[[nodiscard]] Module parse_module(const Source& source, Diagnostics& diagnostics);

}  // namespace pleach::stratego::syntax
