// Disproves termination by finding a loop: a rewrite sequence from a term t to a term that contains an instance of t.
//
// The search starts from each rule and extends a sequence by narrowing its last term, smallest sequence first. It
// ignores conditional rules.
#pragma once

#include "trs/analysis/terms.hpp"

namespace pleach::internal::trs::analysis {

struct Derivation {
  std::vector<FlatTerm> terms;
  std::vector<RuleId> rules;  // rules[i] rewrites terms[i] to terms[i + 1].
};

/// Searches for a loop whose first step uses a rule that is marked in `may_loop`.
[[nodiscard]] std::optional<Derivation> find_loop(std::span<const ir::Rule> rules, const std::vector<bool>& may_loop,
                                                  Fuel& fuel);

}  // namespace pleach::internal::trs::analysis
