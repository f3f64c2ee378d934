// Tells builds of pleach apart, so that none takes from the cache what another has made. CMake writes the definition.
#pragma once

namespace pleach::internal {

/// A hash of pleach's own source files.
extern const char* const build_id;

}  // namespace pleach::internal
