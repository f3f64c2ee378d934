// Reads Stratego 1 and 2.
#pragma once

#include "stratego/syntax/tree.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego::syntax {

/// Parses a module. Syntax errors are reported, and the text around each is left out (see Skipped). A file whose path
/// ends in `.str2` is read as Stratego 2.
[[nodiscard]] Module parse_module(const Source& source, Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego::syntax
