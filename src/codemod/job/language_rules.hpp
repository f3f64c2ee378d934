// The rules of a job, compiled once for each language among its files, since a quotation is parsed by its language.
#pragma once

#include <map>

#include "codemod/job/job.hpp"

namespace pleach::internal::codemod {

/// The compiled rules for each language, by its Table. A language in which the rules do not compile has no entry. Those
/// for an SDF3 grammar have the key null.
using RulesByLanguage = std::map<const Table*, Rules>;

/// Compiles the rules of `job` for each language among `files`. A folder holds files of many languages, and rules are
/// written for few, so a file in whose language they do not compile only gets a `skip_reason`. The errors are reported,
/// and Rejected is thrown, if the user named that file or its language, or if the rules compile for no file at all.
[[nodiscard]] RulesByLanguage compile_for_files(const Job& job, std::vector<SourcePath>& files,
                                                Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod
