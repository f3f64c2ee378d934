// Structural recursion: cycles of calls in which one argument keeps getting smaller, so that they are sure to end.
#pragma once

#include "ir/analysis.hpp"

namespace pleach::internal::ir {

/// What limits the number of calls in a row that a cycle can make, from the tightest limit to none.
enum class Descent : std::uint8_t {
  bits,     // An argument is a packed term that loses a constructor each time round.
  nodes,    // An argument loses a node, or a packed constructor.
  numeral,  // An argument may be a counter that is only decremented.
  none,
};

/// Finds the Descent of the calls and jumps among `members`, which must all reach each other by them.
[[nodiscard]] Descent descent_of(const Module& module, std::span<const FunctionId> members);

/// For each function of a rewrite system, whether every call of it is sure to end. It may still reach a limit, or give
/// up because a call is stuck.
[[nodiscard]] IdVector<FunctionId, bool> terminating_functions(const Module& module);

/// For each function, whether it may give up because a call is stuck. Code that relies on sorts need not inspect a
/// result that the rules do inspect, so a call of such a function must be made even if its result is unused.
[[nodiscard]] IdVector<FunctionId, bool> partial_functions(const Module& module);

}  // namespace pleach::internal::ir
