// A Stratego program, compiled for the files of one language. Threads share it.
#pragma once

#include "codemod/rules/lowering.hpp"
#include "codemod/rules/prefilter.hpp"
#include "stratego/compile.hpp"

namespace pleach::internal::codemod {

struct RuleSource {
  stratego::Location location;
  Purpose purpose;
  ir::Passes passes = {};
  bool counts_steps = false;
};

/// The program that rewrites `pattern` to `replacement` from the inside out or, without one, that finds it.
[[nodiscard]] RuleSource rules_for_pattern(const std::string& pattern, const std::optional<std::string>& replacement);

struct Rules {
  /// Reports each mistake, and then throws Rejected. Throws Error if it cannot go on.
  Rules(const RuleSource& source, const Language& chosen, Diagnostics& diagnostics);

  const Language& language;
  Services services;
  Prefilter prefilter;
  ir::Module module;
  SymbolId entry = 0;
};

/// Likewise, for a module that need have no main strategy.
void check_rules(stratego::Location location, const Language& language, Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod
