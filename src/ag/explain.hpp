// What the compiler made of a grammar, for its author.
#pragma once

#include "ag/grammar.hpp"

namespace pleach::internal::ag {

[[nodiscard]] std::string supplied_rules_text(const Grammar& grammar);

/// Throws Error if there is no such production.
[[nodiscard]] std::string production_picture(const Grammar& grammar, std::string_view name);

}  // namespace pleach::internal::ag
