// A loop is a rewrite sequence from a term to one that holds an instance of it, and so can be repeated without end.
//
// The search starts from each rule and narrows the last term, smallest sequence first. It uses no conditional rule.
#pragma once

#include "trs/analysis/terms.hpp"

namespace pleach::internal::trs::analysis {

struct Derivation {
  std::vector<FlatTerm> terms;
  std::vector<RuleId> rules;  // One between each two terms.
};

/// Starts only from the rules that `may_loop` marks.
[[nodiscard]] std::optional<Derivation> find_loop(std::span<const ir::Rule> rules, const std::vector<bool>& may_loop,
                                                  Effort& effort);

}  // namespace pleach::internal::trs::analysis
