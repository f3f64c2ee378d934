// Critical pairs: the most general terms in which two left sides overlap, and what each rule makes of them.
#pragma once

#include "trs/analysis/rewriter.hpp"

namespace pleach::internal::trs::analysis {

struct CriticalPair {
  RuleId outer;
  RuleId inner;
  std::size_t at;  // The position in `peak`, the term that both rules rewrite, at which `inner` applies.
  FlatTerm peak;
  FlatTerm by_outer;
  FlatTerm by_inner;
  std::vector<ir::Condition> conditions = {};  // The conditions of both rules, instantiated.
};

/// Appends the critical pairs of `rules` to `pairs`. If the fuel runs out, those found so far stay there. An overlap of
/// two rules at the root yields one pair, not two.
void find_critical_pairs(std::span<const ir::Rule> rules, const PatternIndex& index, std::vector<CriticalPair>& pairs,
                         Fuel& fuel);

/// Whether the pair's conditions provably contradict each other, assuming that their terms are confluent.
[[nodiscard]] bool is_infeasible(const CriticalPair& pair, Rewriter& rewriter, Fuel& fuel);

}  // namespace pleach::internal::trs::analysis
