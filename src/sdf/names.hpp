// What an editor needs of SDF3: the names in a grammar, and its mistakes.
//
// `unsaved` are read in place of the files on disk; their paths must be absolute and lexically normal.
#pragma once

#include "support/diagnostic.hpp"
#include "support/name_index.hpp"

namespace pleach::internal::sdf {

/// Indexes the modules, sorts, constructors and labels of `main` and its imports, as far as they can be parsed. A
/// constructor belongs to its sort, as in priorities, so `Exp.Var` and `Pattern.Var` are two names.
[[nodiscard]] NameIndex index_names(const Source& main, const std::vector<std::string>& include_folders,
                                    const std::vector<Source>& unsaved);

/// Reports what `pleach check` does. Throws Rejected or Error after an error.
void check_text(const Source& main, const std::vector<std::string>& include_folders, const std::vector<Source>& unsaved,
                Diagnostics& diagnostics);

}  // namespace pleach::internal::sdf
