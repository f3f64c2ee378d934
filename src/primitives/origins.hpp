// Whether a program's input needs origins.
#pragma once

#include "formats/term_format.hpp"
#include "runtime/program.hpp"

namespace pleach::internal::primitives {

/// Returns whether to read the input of `program` with origins. They take memory and time, so input in ATerm text gets
/// them only if the program has a primitive that uses them.
[[nodiscard]] WithOrigins origins_for(const Program& program);

}  // namespace pleach::internal::primitives
