// The rules of a job, compiled once for each language among its files, since a quotation is parsed by its language.
#pragma once

#include <map>

#include "codemod/job/job.hpp"

namespace pleach::internal::codemod {

/// Has no entry for a language in which the rules do not compile.
using RulesByLanguage = std::map<const Table*, Rules>;

/// A folder holds files of many languages, and rules are written for few. So a file in whose language the rules do not
/// compile is only marked as skipped. The errors are reported, and Rejected is thrown, if the user named that file or
/// its language, or if the rules compile for no file at all.
[[nodiscard]] RulesByLanguage compile_for_files(const Job& job, std::vector<SourcePath>& files,
                                                Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod
