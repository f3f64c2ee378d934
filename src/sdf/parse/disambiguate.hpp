// The filters that act on a whole forest: `prefer` and `avoid`, `longest-match`, `non-assoc` and `non-nested`, and the
// search for cycles and for the ambiguities that remain.
#pragma once

#include "sdf/parse/parser.hpp"

namespace pleach::internal::sdf {

/// Replaces the root of `tree` by one under which no node has alternatives. Each ambiguity is at the lowest node that
/// has one, except that an ambiguous list is a choice among whole lists. Throws Error.
void disambiguate(Tree& tree, bool has_alternatives, const Grammar& grammar, const Limits& limits,
                  Ambiguities ambiguities);

}  // namespace pleach::internal::sdf
