// Parses one grammar file, without following its includes.
#pragma once

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

struct ParsedFile {
  syntax::Module module;
  std::vector<Name> includes;
};

/// Parses `source`, and throws Error at the first syntax error. Indentation decides where an expression ends, so
/// recovery would be unreliable.
[[nodiscard]] ParsedFile parse_file(const Source& source, const Options& options);

}  // namespace pleach::internal::ag
