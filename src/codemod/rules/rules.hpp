// Rules for source code, compiled for the files of one language. Threads may share them.
#pragma once

#include "codemod/rules/lowering.hpp"
#include "codemod/rules/prefilter.hpp"
#include "exec/compiled_program.hpp"
#include "stratego/compile.hpp"

namespace pleach::internal::codemod {

struct RuleSource {
  stratego::Location location;
  Purpose purpose;
  exec::CompileOptions compiling = {};
};

/// Returns a program that rewrites `pattern` to `replacement`, bottom-up. Without a replacement it searches.
[[nodiscard]] RuleSource rules_for_pattern(const std::string& pattern, const std::optional<std::string>& replacement,
                                           const api::ProgramOptions& options);

struct Rules {
  /// If the rules have mistakes, reports each one and then throws Rejected. Throws Error if a file cannot be read.
  Rules(const RuleSource& source, const Language& chosen, Diagnostics& diagnostics);

  /// The same for rules whose location has an SDF3 grammar. For a search, their entry returns the list of the matches.
  Rules(const RuleSource& source, Diagnostics& diagnostics);

  const Language* language = nullptr;  // Null with a grammar, which is then the program's own.
  Services services;
  Prefilter prefilter;
  exec::CompiledProgram::Ptr program;
  SymbolId entry = 0;  // The strategy to apply to the term of a file.
};

/// Reports the mistakes in a module as the constructor of Rules does, but needs no main strategy.
void check_rules(stratego::Location location, const Language& language, Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod
