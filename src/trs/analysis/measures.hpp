// Measures on calls, by which no pair of a cycle grows and some shrink. Those cannot recur for ever.
#pragma once

#include "trs/analysis/terms.hpp"
#include "trs/analysis/wording.hpp"

namespace pleach::internal::trs::analysis {

/// Dependency pairs: the left side of a rule, and a call that the rule makes.
using Cycle = std::vector<const ir::Rule*>;

struct Measure {
  std::vector<bool> shrinks;  // For each pair.
  std::string description;
};

/// The subterm criterion: one argument of each function, under the subterm relation.
[[nodiscard]] std::optional<Measure> find_shrinking_argument(const Cycle& cycle, const Wording& wording,
                                                             Effort& effort);

/// A linear function on the natural numbers for each symbol. It must not grow under the rules that can rewrite a part
/// of a call that it looks at.
[[nodiscard]] std::optional<Measure> find_interpretation(const Cycle& cycle, const ir::RuleSystem& system,
                                                         const std::vector<std::vector<RuleId>>& rules_by_symbol,
                                                         const Wording& wording, Effort& effort);

}  // namespace pleach::internal::trs::analysis
