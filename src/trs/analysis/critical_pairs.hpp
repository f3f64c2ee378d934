// Critical pairs: the most general terms in which two left sides overlap, and what each rule makes of them.
#pragma once

#include "trs/analysis/rewriter.hpp"

namespace pleach::internal::trs::analysis {

struct CriticalPair {
  RuleId outer;
  RuleId inner;
  std::size_t at;  // Where the inner rule applies in the peak.
  FlatTerm peak;
  FlatTerm by_outer;
  FlatTerm by_inner;
  std::vector<ir::Condition> conditions = {};  // Those of both rules.
};

/// Adds them one by one, so that some are there when the Effort ends. Two rules that overlap at the root count once.
void find_critical_pairs(std::span<const ir::Rule> rules, const PatternIndex& index, std::vector<CriticalPair>& pairs,
                         Effort& effort);

/// Whether the conditions contradict each other, given that their terms are confluent.
[[nodiscard]] bool is_infeasible(const CriticalPair& pair, Rewriter& rewriter, Effort& effort);

}  // namespace pleach::internal::trs::analysis
