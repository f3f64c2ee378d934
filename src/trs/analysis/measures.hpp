// Measures for a cycle of dependency pairs. If no pair increases in a well-founded measure, the pairs that strictly
// decrease cannot occur infinitely often in a chain.
#pragma once

#include "trs/analysis/formatter.hpp"
#include "trs/analysis/terms.hpp"

namespace pleach::internal::trs::analysis {

/// The dependency pairs of one strongly connected component of the dependency graph. Each is stored as a rule, from a
/// left side to a call in the right side.
using Cycle = std::vector<const ir::Rule*>;

struct Measure {
  std::vector<bool> decreases;  // For each pair of the cycle, whether it strictly decreases.
  std::string description;
};

/// The subterm criterion: selects one argument of each function, and compares those by the subterm relation.
[[nodiscard]] std::optional<Measure> find_subterm_projection(const Cycle& cycle, const Formatter& formatter,
                                                             Fuel& fuel);

/// Searches for a linear polynomial interpretation over the natural numbers. The usable rules must not increase in it;
/// those are the rules that can rewrite an argument whose coefficient is not zero.
[[nodiscard]] std::optional<Measure> find_interpretation(const Cycle& cycle, const ir::RuleSystem& system,
                                                         const std::vector<std::vector<RuleId>>& rules_by_symbol,
                                                         const Formatter& formatter, Fuel& fuel);

}  // namespace pleach::internal::trs::analysis
