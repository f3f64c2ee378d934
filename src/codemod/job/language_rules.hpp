// The rules of a job, compiled once for each language among its files, since a quotation is parsed by its language.
#pragma once

#include <map>

#include "codemod/job/job.hpp"

namespace pleach::internal::codemod {

/// The compiled modules for each language, by its Table. A language that no module is for has no entry. The module for
/// an SDF3 grammar has the key null.
using RulesByLanguage = std::map<const Table*, std::deque<Rules>>;

/// Compiles the modules of `job` for each language among `files`. A folder holds files of many languages, and rules are
/// written for few. So a file is dropped from `files` if the modules name other languages, and only gets a
/// `skip_reason` if they do not compile in its language. The errors are reported, and Rejected is thrown, if the user
/// or the module named that file or its language, or if the module compiles for no file at all.
[[nodiscard]] RulesByLanguage compile_for_files(const Job& job, std::vector<SourcePath>& files,
                                                Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod
