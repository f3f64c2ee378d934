// Checks the invariants of the IR, so that a mistake in a pass is a report rather than corrupted memory at run time.
//
// form.cpp and data_flow.cpp check what ir.hpp states, and ownership.cpp checks reference counts
// once they are explicit. The time is about linear in the size of the code and of its sets of live variables.
#pragma once

#include <string_view>

#include "ir/ir.hpp"

namespace pleach::internal::ir {

/// Whether the pipelines verify the IR after each pass: always in the fuzzers, and if PLEACH_VERIFY_IR is 1.
[[nodiscard]] bool verifies_passes();

/// Throws std::logic_error at the first violation. Its message blames `pass`, names the function, the block and the
/// instruction, and ends with the text of the function.
void verify(const Module& module, std::string_view pass);

}  // namespace pleach::internal::ir
