// JSON as terms, and terms as JSON. Each undoes the other; json_mapping.hpp says how.
#pragma once

#include "formats/output.hpp"
#include "support/source_file.hpp"
#include "term/term.hpp"

namespace pleach::internal {

/// The one value that `source` holds. Adds the symbols that it lacks to `symbols`. Throws Error.
[[nodiscard]] Term read_json(const Source& source, Heap& heap, SymbolTable& symbols);

/// On one line, with no spaces and no newline.
void write_json(Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal
