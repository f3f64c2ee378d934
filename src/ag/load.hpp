// Loads a grammar file with the files that it includes, and strips the prose from literate ones.
#pragma once

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

/// Returns one module for all the files. The declarations of an included file come before the includer's. Syntax errors
/// and missing files are left in the module's `recovery`. `unsaved` are read in place of the files on disk.
[[nodiscard]] syntax::Module load_module(const Source& main, const Options& options,
                                         const std::vector<Source>& unsaved);

}  // namespace pleach::internal::ag
