// Decides between two readings by their `{longest-match}` phrases.
#pragma once

#include <compare>

#include "sdf/parse/forest.hpp"

namespace pleach::internal::sdf {

/// Pairs the marked phrases of the two readings in preorder. The first pair with one start and different ends decides:
/// the reading with the later end is the greater.
[[nodiscard]] std::weak_ordering compare_longest_matches(const Forest& forest, const Grammar& grammar, NodeId one,
                                                         NodeId other);

}  // namespace pleach::internal::sdf
