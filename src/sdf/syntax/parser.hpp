// Reads one SDF3 module.
#pragma once

#include "sdf/syntax/tree.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::sdf::syntax {

/// The largest size of a module's file, in bytes.
constexpr std::size_t max_module_size = std::size_t{4} << 20;

/// Throws Error at the first mistake.
[[nodiscard]] Module parse_module(const Source& source);

}  // namespace pleach::internal::sdf::syntax
