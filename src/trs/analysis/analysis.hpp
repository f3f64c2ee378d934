// What can be said of a rewrite system without running it.
//
// The warnings are about `reduce`: innermost, and the first rule that applies. The two questions are about the rewrite
// relation, in which any rule may apply anywhere; docs/checking.md defines it. None of this is decidable, so each part
// has a fixed amount of work (effort.hpp), and errs only towards silence or MAYBE.
#pragma once

#include "trs/spec.hpp"

namespace pleach::internal::trs::analysis {

void warn_of_dead_rules(const Spec& spec, Diagnostics& diagnostics);
void warn_of_missing_cases(const Spec& spec, Diagnostics& diagnostics);

inline void warn_of_cases(const Spec& spec, Diagnostics& diagnostics) {
  warn_of_dead_rules(spec, diagnostics);
  warn_of_missing_cases(spec, diagnostics);
}

enum class Answer { yes, no, maybe };

struct Verdict {
  Answer answer;
  std::string reason;                     // Whole lines.
  std::vector<std::string> witness = {};  // For NO: the terms of a loop, or a term and two reducts that cannot meet.
};

[[nodiscard]] Verdict confluence(const Spec& spec);
[[nodiscard]] Verdict termination(const Spec& spec);

/// The half of termination() that can answer YES.
[[nodiscard]] Verdict prove_termination(const Spec& spec);

}  // namespace pleach::internal::trs::analysis
