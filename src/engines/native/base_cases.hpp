// Handles the base cases of a recursive function in its callers.
//
// Half of the calls in a walk over a tree meet a leaf. A C++ function that also has the recursive cases saves and
// restores many registers even then, which costs more than a leaf's rule does.
#pragma once

#include "ir/ir.hpp"

namespace pleach::internal::native {

/// For each recursive function whose cases for an immediate are short, adds a function that has only those cases, and
/// calls the original for a node. All other calls then go to the new function. The caller must see that it is inlined.
/// The result is only fit for the C++ emitter.
void split_off_base_cases(ir::Module& module);

}  // namespace pleach::internal::native
