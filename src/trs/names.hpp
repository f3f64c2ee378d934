// What an editor needs of REC, Tram and ARI: the names in a file, and its mistakes.
//
// The extension of `main` selects the language. `unsaved` are read in place of the files on disk; their paths must be
// absolute and lexically normal.
#pragma once

#include "support/diagnostic.hpp"
#include "support/name_index.hpp"

namespace pleach::internal::trs {

/// Indexes `main` and its imports, as far as they can be parsed.
[[nodiscard]] NameIndex index_names(const Source& main, const std::vector<Source>& unsaved);

/// Reports what `pleach check` does. Throws Rejected or Error after an error.
void check(const Source& main, const std::vector<Source>& unsaved, Diagnostics& diagnostics);

}  // namespace pleach::internal::trs
