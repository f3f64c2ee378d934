// Rewriting a tree in place, with the strategies that otherwise copy it.
//
// Each combinator has a second meaning here, a specialisation of `InPlace`, which changes its subject and says only
// whether it succeeded. Nothing is logged, so nothing can be undone.
//
// Invariant: a strategy that fails has changed nothing. Rules promise that, and each combinator refuses, at compile
// time, the arguments with which it could not keep the promise. So no strategy needs to backtrack.
#pragma once

#include "../detail/deep_stack.hpp"
#include "in_place_control.hpp"
#include "in_place_level.hpp"
#include "in_place_recursion.hpp"
#include "in_place_rule.hpp"
#include "rewrite.hpp"

namespace pleach {

/// Applies `s` to `term` itself, and says whether it succeeded. If a rule throws, the rewrites before it stand.
template <IsStrategy S, class T>
bool rewrite_in_place(const S& s, T& term) {
  static_assert(detail::rules_fit<S, std::remove_const_t<T>>);
  return detail::deep([&] { return detail::apply_in_place(s, term); });
}

}  // namespace pleach
