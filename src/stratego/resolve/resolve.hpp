// From the syntax of a program to the core language.
#pragma once

#include "stratego/core/core.hpp"
#include "stratego/modules.hpp"

namespace pleach::internal::stratego {

struct Interface {
  std::optional<std::vector<std::string>> entries = {};  // An empty list means all that have no parameters.
  std::vector<std::string> externals = {};               // Those that the embedding program supplies.
  bool keeps_origins = false;
  trace::Detail detail = trace::Detail::nothing;
};

/// Resolves all of the program's own definitions, and those of the library that they need. Reports each mistake,
/// and the unit is then of no use.
[[nodiscard]] core::Unit resolve_program(Modules modules, Interface interface, ProgramFiles& files,
                                         Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego
