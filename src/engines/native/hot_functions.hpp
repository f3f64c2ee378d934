// Guesses which functions of a Stratego program are worth compiling, for when there is no profile.
//
// Much of a tool runs only once: its options, its set-up, its tests. The VM runs that code sooner than it is compiled.
#pragma once

#include "ir/hot_code.hpp"

namespace pleach::internal::native {

/// Returns the functions that some recursion or traversal can reach.
[[nodiscard]] ir::Selection possibly_hot_code(const ir::Module& module);

}  // namespace pleach::internal::native
