// The grammar of grammars, for one file.
#pragma once

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

struct ParsedFile {
  syntax::Module module;
  std::vector<Name> includes;
};

/// Throws Error at the first mistake: the layout rule makes whatever follows one unreliable.
[[nodiscard]] ParsedFile parse_file(const Source& source, const Options& options);

}  // namespace pleach::internal::ag
