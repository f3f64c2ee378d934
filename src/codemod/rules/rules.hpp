// Rules for source code, compiled for the files of one language. Threads may share them.
#pragma once

#include "codemod/rules/prefilter.hpp"
#include "codemod/rules/purpose.hpp"
#include "exec/compiled_program.hpp"
#include "stratego/compile.hpp"

namespace pleach::internal::codemod {

/// The path of the module that stands for `-p` and `-r`.
constexpr std::string_view command_line_module = "<command line>";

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
  Purpose::Mode mode;
  Services services;
  Prefilter prefilter;
  exec::CompiledProgram::Ptr program;
  SymbolId entry = 0;  // The strategy to apply to the term of a file.
  std::string name;    // The name of the main module's file, under which the results of its `gather` are kept.

  /// What a job needs of each of Services::lint_rules.
  struct Lint {
    SymbolId entry;
    Prefilter prefilter;
    // These two come from the pattern that the rule starts with, and are empty if it has none.
    std::vector<KindId> kinds = {};
    std::vector<RequiredText> words = {};
  };
  std::vector<Lint> lint;
};

/// What a module says of itself, which is known without compiling it.
struct ModuleOutline {
  std::vector<const Table*> languages;  // Empty if it names none.
  bool has_lint_rules = false;
};

/// Reports syntax errors and then throws Rejected. Throws Error for an unknown language.
[[nodiscard]] ModuleOutline outline_of_module(const Source& source, Diagnostics& diagnostics);

/// Returns the languages that a module names, even if it has syntax errors, which it leaves for the compiler to report.
[[nodiscard]] std::vector<const Table*> declared_languages(const Source& source);

/// Returns the paths of the Stratego modules in the folder at `path`, sorted, or else `path` itself.
[[nodiscard]] std::vector<std::string> module_paths(const std::string& path);

/// Returns the module at `path`, or those in that folder that have lint rules. Throws Error if there are none.
[[nodiscard]] std::vector<RuleSource> lint_modules(const std::string& path, const api::ProgramOptions& options,
                                                   Diagnostics& diagnostics);

[[nodiscard]] Diagnostic no_lint_rules(const std::string& path);

/// Reports the mistakes in a module and in its lint rules, as the constructor of Rules does, but needs no main
/// strategy.
void check_rules(stratego::Location location, const Language& language, Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod
