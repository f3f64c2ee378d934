// What an editor needs of an attribute grammar: its names, and its mistakes.
//
// `unsaved` are read in place of the files on disk; their paths must be absolute and lexically normal. `options` choose
// the dialect, and `include_folders` replace those in it.
#pragma once

#include "ag/options.hpp"
#include "support/diagnostic.hpp"
#include "support/name_index.hpp"

namespace pleach::internal::ag {

/// Indexes `main` and the files that it includes, as far as they can be parsed.
///
/// Supplied rules connect things by their names. So the attributes `a` of a production and of its children are one
/// name, together with any local or field `a` from which a rule is supplied. So is all that one piece of text stands
/// for, as in a declaration for a set.
[[nodiscard]] NameIndex index_names(const Source& main, const std::vector<std::string>& include_folders,
                                    const std::vector<Source>& unsaved, Options options = {});

/// Reports what `pleach check` does. Throws Rejected or Error after an error.
void check_text(const Source& main, const std::vector<std::string>& include_folders, const std::vector<Source>& unsaved,
                Diagnostics& diagnostics, Options options = {});

}  // namespace pleach::internal::ag
