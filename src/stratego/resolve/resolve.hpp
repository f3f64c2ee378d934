// From the syntax of a program to the core language.
#pragma once

#include "stratego/core/core.hpp"
#include "stratego/modules.hpp"

namespace pleach::internal::stratego {

struct ResolveOptions {
  /// The names of the strategies that can be run. An empty list means all of the program's own that have no parameters,
  /// and nullopt means none.
  std::optional<std::vector<std::string>> entries = {};
  /// The `external` strategies that the embedding program supplies.
  std::vector<std::string> externals = {};
  bool keeps_origins = false;
  trace::Detail detail = trace::Detail::nothing;
};

/// Resolves all of the program's own definitions, and the library definitions that they need. Reports all errors; if
/// there are any, the result must not be compiled.
[[nodiscard]] core::Unit resolve_program(Modules modules, ResolveOptions options, ProgramFiles& files,
                                         Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego
