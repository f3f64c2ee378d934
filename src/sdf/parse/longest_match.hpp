// Decides between two readings by their `{longest-match}` phrases.
#pragma once

#include <compare>

#include "sdf/parse/forest.hpp"

namespace pleach::internal::sdf {

/// Pairs the marked phrases of the two readings in preorder. If the first pair that differs has one start, the reading
/// with the later end is the greater. Otherwise the readings are unordered.
[[nodiscard]] std::partial_ordering compare_longest_matches(const Forest& forest, const Grammar& grammar, NodeId one,
                                                            NodeId other);

}  // namespace pleach::internal::sdf
