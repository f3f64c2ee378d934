// What it takes for a kind of strategy to run in place.
#pragma once

#include "effects.hpp"

namespace pleach::detail {

/// A specialisation has two members:
///
/// - `apply(strategy, subject)`, which says whether it succeeded. A subject that cannot be changed is constant.
/// - `may<Enclosing...>`, whether it may fail and whether it may change its subject. `Enclosing` are the recursive
///   strategies being asked about, whose own calls are taken to do neither; that gives the least fixed point.
template <class S>
struct InPlace {
  template <class...>
  static constexpr Effects may = {};

  template <class T>
  static bool apply(const S& /*strategy*/, T& /*subject*/) {
    static_assert(never<S>,
                  "pleach: this strategy needs the old term beside the new one, or hides its type, so it cannot run in "
                  "place. Use rewrite.");
    return false;
  }
};

template <class S, class... Enclosing>
inline constexpr Effects in_place_effects = InPlace<S>::template may<Enclosing...>;

template <class S, class T>
PLEACH_DETAIL_INLINE bool apply_in_place(const S& strategy, T& subject) {
  return InPlace<S>::apply(strategy, subject);
}

/// Whether `S` is only rules on products. It then has `apply_at(strategy, subject, node)`, for a subject whose node has
/// been found already.
template <class S>
inline constexpr bool applies_at_nodes = false;

/// Refuses a combinator that fails if `Later` does, when `Earlier` has succeeded.
template <class Earlier, class Later>
constexpr void check_nothing_to_undo() {
  static_assert(!(in_place_effects<Earlier>.changes && in_place_effects<Later>.fails),
                "pleach: this strategy could fail after a change, which cannot be undone in place. Put attempt around "
                "the part that may fail, or use rewrite.");
}

}  // namespace pleach::detail
