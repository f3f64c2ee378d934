// Modules as bytes, so that a later run need not make them again.
#pragma once

#include "ir/ir.hpp"
#include "ir/rules.hpp"
#include "support/archive.hpp"

namespace pleach::internal::ir {

/// Writes or reads a finished module with its program, which must not report events for a trace.
void transfer(Archive& archive, Module& module);

/// Writes or reads all of a rule system that the passes depend on, and the rules' places.
void transfer(Archive& archive, RuleSystem& system);

/// Returns a hash of all that the module's native code depends on. That excludes the places of rules, and the content
/// of ground terms.
[[nodiscard]] std::uint64_t fingerprint_of(const Module& module);

}  // namespace pleach::internal::ir
