// Makes modules of rules for source code into a plain Stratego program for one language: reads their `using`s and
// quotations, lowers their definitions, and adds the constructors, the built-in strategies and the entries.
#pragma once

#include "codemod/rules/purpose.hpp"
#include "codemod/rules/services.hpp"

namespace pleach::internal::codemod {

/// Returns the languages that a module's `language` lines name. Throws Error for an unknown one.
[[nodiscard]] std::vector<const Table*> languages_of(const stratego::syntax::Module& module);

/// Returns the table of the run-time operations that the program calls, and appends the names of its entries to
/// `entries`.
[[nodiscard]] Services prepare_program(stratego::Modules& modules, const Language& language, const Purpose& purpose,
                                       std::vector<std::string>& entries, Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod
