// Finds the terms of a typed strategy's input that none of its clauses matches.
//
// This is the usefulness test of Maranget's "Warnings for pattern matching" (2007). A condition, a literal and a
// repeated variable count as always holding, so only a constructor that no clause names is reported.
#pragma once

#include "stratego/names/names.hpp"
#include "stratego/types/relations.hpp"

namespace pleach::internal::stratego::types {

struct Coverage {
  std::vector<std::string> missing;  // Patterns, such as `Mul(_, _)`, each with another root.
  std::size_t roots = 0;             // How many roots a term of the type can have.
};

/// The result is empty if the search takes too long.
[[nodiscard]] Coverage coverage_of(const names::Strategy& strategy, TypeRef input, const names::Names& names,
                                   TypeTable& types, const Sorts& sorts, Relations& relations);

}  // namespace pleach::internal::stratego::types
