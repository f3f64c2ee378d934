// An editor's buffers, which the front ends read in place of the files on disk.
#pragma once

#include <vector>

#include "support/source_file.hpp"

namespace pleach::internal {

/// Returns `main` or the one of `unsaved` that is the file at `path`, or else null. The paths of `unsaved` must be
/// absolute and lexically normal.
[[nodiscard]] Source find_unsaved(const std::string& path, const Source& main, const std::vector<Source>& unsaved);

}  // namespace pleach::internal
