// How near a left side comes to matching a term. Unlike a match, it goes on past a subterm that does not fit.
#pragma once

#include "trace/watch.hpp"

namespace pleach::internal::trace {

/// The variables of a left side that had values before it was matched, by their nodes.
using BoundVariables = std::vector<std::pair<std::uint32_t, Term>>;

struct Mismatch {
  std::uint32_t node;
  std::vector<std::uint32_t> path;
  Word found;
  Word wanted = detail::no_term;  // The value of a variable that is repeated, or was bound before.
};

/// It borrows from the term.
struct Fit {
  std::vector<Mismatch> mismatches;
  std::size_t agreement = 0;  // Two for each symbol that fits, and one where only an arity or a length differs.
  std::vector<std::pair<std::uint32_t, Word>> values;  // Of each variable, by its first node.
};

[[nodiscard]] Fit fit_of(const Pattern& pattern, Word term, const BoundVariables& bound, Context& context);

/// Such as "expected Int(y), found Var("y")".
[[nodiscard]] std::string describe(const Mismatch& mismatch, const Pattern& pattern, Context& context);

/// The name as it is written. Empty for a variable that the user did not write.
[[nodiscard]] std::string_view name_of(const PatternNode& variable);

}  // namespace pleach::internal::trace
