// Termination by dependency pairs (Arts and Giesl). An infinite rewrite sequence yields an infinite chain of dependency
// pairs, which eventually stays within one strongly connected component of the dependency graph. A measure removes the
// pairs that strictly decrease from a component, and the remainder is split into components again.
#pragma once

#include "trs/analysis/measures.hpp"

namespace pleach::internal::trs::analysis {

struct DependencyPairProof {
  struct Step {
    std::vector<ir::Rule> pairs;  // The pairs that were removed because they strictly decrease.
    std::string how;              // The description of the measure in which they decrease.
  };

  std::vector<Step> steps = {};
  std::vector<ir::Rule> remaining = {};  // The pairs of the components for which no measure was found.
};

/// Tries to show that `system`, which must be unconditional, has no infinite chain of dependency pairs. `calls` are
/// pseudo-rules that contribute further pairs. Each leads from the left side of a conditional rule to a term that one
/// of its conditions evaluates.
[[nodiscard]] DependencyPairProof prove_by_dependency_pairs(const ir::RuleSystem& system,
                                                            std::span<const ir::Rule> calls, const Formatter& formatter,
                                                            Fuel& fuel);

}  // namespace pleach::internal::trs::analysis
