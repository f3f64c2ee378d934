// Loads a grammar file with the files that it includes, and strips the prose from literate ones.
#pragma once

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

/// Returns one module for all the files. The declarations of an included file come before the includer's. Throws Error.
[[nodiscard]] syntax::Module load_module(const std::string& path, const Options& options, Diagnostics& diagnostics);

}  // namespace pleach::internal::ag
