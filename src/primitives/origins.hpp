// Whether a program's input needs origins.
#pragma once

#include "formats/term_format.hpp"
#include "runtime/program.hpp"

namespace pleach::internal::primitives {

/// They take memory and time, so ATerm text gets them only for a program that can ask for them.
[[nodiscard]] WithOrigins origins_for(const Program& program);

}  // namespace pleach::internal::primitives
