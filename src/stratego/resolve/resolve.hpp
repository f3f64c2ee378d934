// From the syntax of a program to the core language.
#pragma once

#include "stratego/core/core.hpp"
#include "stratego/modules.hpp"

namespace pleach::stratego {

/// Resolves all of the program's own definitions, and those of the library that they need. Reports each mistake,
/// and the unit is then of no use. Without a `main`, the program need not have one.
[[nodiscard]] core::Unit resolve_program(Modules modules, const std::optional<std::string>& main, ProgramFiles& files,
                                         Diagnostics& diagnostics);

}  // namespace pleach::stratego
