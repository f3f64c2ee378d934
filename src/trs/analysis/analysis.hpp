// Static analysis of a rewrite system: warnings about its rules, confluence and termination.
//
// The warnings assume the strategy of `reduce`: innermost, with the first rule that applies. Confluence and termination
// concern the rewrite relation, in which any rule may apply anywhere; docs/checking.md defines it. None of this is
// decidable, so each analysis has a fixed budget of steps (fuel.hpp). When in doubt, an analysis stays silent or
// answers MAYBE.
#pragma once

#include "trs/spec.hpp"

namespace pleach::internal::trs::analysis {

void warn_of_dead_rules(const Spec& spec, Diagnostics& diagnostics);
void warn_of_missing_cases(const Spec& spec, Diagnostics& diagnostics);

/// Warns of rules that can never fire, and of calls to which no rule applies.
inline void warn_of_cases(const Spec& spec, Diagnostics& diagnostics) {
  warn_of_dead_rules(spec, diagnostics);
  warn_of_missing_cases(spec, diagnostics);
}

enum class Answer { yes, no, maybe };

struct Verdict {
  Answer answer;
  std::string reason;                     // The explanation for the user, as lines that each end in a newline.
  std::vector<std::string> witness = {};  // For NO: the terms of a loop, or a term and two non-joinable reducts.
};

[[nodiscard]] Verdict confluence(const Spec& spec);
[[nodiscard]] Verdict termination(const Spec& spec);

/// Searches only for a proof of termination, and not for a loop, so the answer is YES or MAYBE.
[[nodiscard]] Verdict prove_termination(const Spec& spec);

}  // namespace pleach::internal::trs::analysis
