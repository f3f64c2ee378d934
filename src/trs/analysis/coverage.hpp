// Whether some left sides together match every instance of a pattern: usefulness, after Maranget's "Warnings for
// pattern matching".
//
// Columns are taken in prefix order, so a row of the matrix is only a place in its flat pattern. The problem is
// NP-hard, and the Effort is what bounds it.
#pragma once

#include "trs/analysis/signature.hpp"

namespace pleach::internal::trs::analysis {

struct Coverage {
  std::optional<FlatTerm> gap = {};  // An instance of the pattern, itself a pattern, that the rules leave out.
  std::vector<RuleId> cover = {};    // If there is no gap, rules that suffice, in order.
};

/// The rules' conditions are ignored, and a repeated variable matches anything. A variable of `pattern` ranges over the
/// constructors of its sort; if there are none, over symbols that no rule names.
[[nodiscard]] Coverage coverage(FlatView pattern, std::span<const RuleId> rules, const ir::RuleSystem& system,
                                const Signature& signature, Effort& effort);

}  // namespace pleach::internal::trs::analysis
