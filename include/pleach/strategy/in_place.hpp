// Rewrites a tree in place, using the same strategies as `rewrite`.
//
// Each combinator has a second implementation, a specialisation of `InPlace`, which modifies its subject and returns
// only whether it succeeded. There is no undo log.
//
// Invariant: a strategy that fails has changed nothing. Rules must guarantee that themselves, and each combinator
// rejects at compile time any arguments that could break the invariant. So backtracking is never needed.
#pragma once

#include "../detail/deep_stack.hpp"
#include "in_place_control.hpp"
#include "in_place_level.hpp"
#include "in_place_recursion.hpp"
#include "in_place_rule.hpp"
#include "rewrite.hpp"

namespace pleach {

/// Applies `s` to `term`, modifying it, and returns whether `s` succeeded. If `s` fails, `term` is unchanged. If a rule
/// throws, the earlier rewrites remain. A strategy that could fail after a change is a compile error.
template <IsStrategy S, class T>
bool rewrite_in_place(const S& s, T& term) {
  static_assert(detail::rules_fit<S, std::remove_const_t<T>>);
  return detail::deep([&] { return detail::apply_in_place(s, term); });
}

}  // namespace pleach
