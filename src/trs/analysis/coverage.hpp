// Whether some left sides together match every instance of a pattern: usefulness, after Maranget's "Warnings for
// pattern matching".
//
// Columns are processed in prefix order, so a row of the matrix is just a position in a flat pattern. The problem is
// NP-hard, and only the fuel bounds the search.
#pragma once

#include "trs/analysis/signature.hpp"

namespace pleach::internal::trs::analysis {

struct Coverage {
  std::optional<FlatTerm> gap = {};  // A pattern for instances that no rule matches, if there are any.
  std::vector<RuleId> cover = {};    // Without a `gap`: the rules that together cover the pattern, sorted.
};

/// Checks whether the left sides of `rules` cover `pattern`. Conditions are ignored, and a repeated variable matches
/// anything. A variable of `pattern` ranges over the constructors of its sort or, if the sort has none, over symbols
/// that occur in no rule.
[[nodiscard]] Coverage coverage(FlatView pattern, std::span<const RuleId> rules, const ir::RuleSystem& system,
                                const Signature& signature, Fuel& fuel);

}  // namespace pleach::internal::trs::analysis
