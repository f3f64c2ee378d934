// Termination by dependency pairs (Arts and Giesl). An endless rewrite sequence yields an endless chain of calls, which
// stays within one cycle of the graph of which call may follow which. A measure takes some pairs out of a cycle, and
// what is left is split into cycles again.
#pragma once

#include "trs/analysis/measures.hpp"

namespace pleach::internal::trs::analysis {

struct Chains {
  struct Step {
    std::vector<ir::Rule> pairs;  // They cannot recur for ever, since they shrink
    std::string how;              // in this way.
  };

  std::vector<Step> steps = {};
  std::vector<ir::Rule> unbroken = {};  // The pairs in cycles that have no measure.
};

/// `system` has no conditions. Each of `calls` leads from a left side to a term that is evaluated on the side.
[[nodiscard]] Chains break_chains(const ir::RuleSystem& system, std::span<const ir::Rule> calls, const Wording& wording,
                                  Effort& effort);

}  // namespace pleach::internal::trs::analysis
