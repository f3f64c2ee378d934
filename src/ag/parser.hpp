// Parses one grammar file, without following its includes.
#pragma once

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

struct ParsedFile {
  syntax::Module module;
  std::vector<Name> includes;
};

/// Parses `source`. After a syntax error, resumes at the next line that starts a rule, an alternative or a declaration.
[[nodiscard]] ParsedFile parse_file(const Source& source, const Options& options, Recovery& recovery);

}  // namespace pleach::internal::ag
