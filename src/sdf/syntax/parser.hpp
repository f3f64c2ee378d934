// Reads one SDF3 module.
#pragma once

#include "sdf/syntax/tree.hpp"
#include "support/recovery.hpp"

namespace pleach::internal::sdf::syntax {

/// The largest size of a module's file, in bytes.
constexpr std::size_t max_module_size = std::size_t{4} << 20;

/// After a syntax error, resumes at the next production, chain of priorities, restriction or section. Throws Error if
/// the file is empty or too large.
[[nodiscard]] Module parse_module(const Source& source, Recovery& recovery);

/// Throws Error for the first mistake.
[[nodiscard]] Module parse_module(const Source& source);

}  // namespace pleach::internal::sdf::syntax
