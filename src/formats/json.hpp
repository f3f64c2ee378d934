// Reads JSON as terms, and writes terms as JSON. The two are inverses; json_mapping.hpp defines the mapping.
#pragma once

#include "formats/output.hpp"
#include "support/source_file.hpp"
#include "term/term.hpp"

namespace pleach::internal {

/// Reads the single value that `source` holds, and adds any new symbols to `symbols`. Throws Error.
[[nodiscard]] Term read_json(const Source& source, Heap& heap, SymbolTable& symbols);

/// Writes the term on one line, with no spaces and no final newline.
void write_json(Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal
