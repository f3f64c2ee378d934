// The warnings that need only names, and no types.
#pragma once

#include "stratego/names/names.hpp"

namespace pleach::internal::stratego::names {

/// Adds warnings for definitions that nothing calls, scopes of unknown dynamic rules, variables that a strategy
/// argument shares between its calls, and external strategies that the library does not have.
void add_warnings(Names& names, std::vector<Diagnostic>& warnings);

/// Whether the library lacks an external strategy, and a C++ program could supply it.
[[nodiscard]] bool awaits_embedding(const Strategy& strategy);

}  // namespace pleach::internal::stratego::names
