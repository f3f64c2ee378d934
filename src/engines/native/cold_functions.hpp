// Finds the functions of a Stratego program that are not worth optimising.
//
// Much of a tool runs only once: its options, its set-up, its tests. Compiling that code with optimisation takes six
// times as long as without, and gains nothing.
#pragma once

#include <vector>

#include "ir/ir.hpp"

namespace pleach::internal::native {

/// Returns, for each function, whether it is cold: no recursion or traversal can reach it. If there is too little cold
/// code to slow the compiler down, no function is marked.
[[nodiscard]] ir::IdVector<ir::FunctionId, bool> find_cold_functions(const ir::Module& module);

}  // namespace pleach::internal::native
