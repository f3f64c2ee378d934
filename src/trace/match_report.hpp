// Reports how closely a left side matches a term. Unlike real matching, it continues after a mismatch.
#pragma once

#include "trace/watch.hpp"

namespace pleach::internal::trace {

/// The variables of a left side that were bound before matching began: each one's node in the pattern, and its value.
using BoundVariables = std::vector<std::pair<std::uint32_t, Term>>;

struct Mismatch {
  std::uint32_t node;
  std::vector<std::uint32_t> path;
  Word found;
  Word wanted = detail::no_term;  // For a variable that was already bound, its value.
};

/// The result of match_report(). Its terms are borrowed from the term that was matched.
struct MatchReport {
  std::vector<Mismatch> mismatches;
  /// Two points for each symbol that matches, and one where only the arity or the length of a list differs.
  std::size_t score = 0;
  std::vector<std::pair<std::uint32_t, Word>> values;  // Each variable's first node in the pattern, and its value.
};

[[nodiscard]] MatchReport match_report(const Pattern& pattern, Word term, const BoundVariables& bound,
                                       Context& context);

/// Describes a mismatch, as in `expected Int(y), found Var("y")`.
[[nodiscard]] std::string describe(const Mismatch& mismatch, const Pattern& pattern, Context& context);

/// Returns the variable's name in the source, or "" if the compiler introduced the variable.
[[nodiscard]] std::string_view name_of(const PatternNode& variable);

}  // namespace pleach::internal::trace
