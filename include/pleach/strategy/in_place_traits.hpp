// The trait that a strategy type specialises in order to run in place.
#pragma once

#include "effects.hpp"

namespace pleach::detail {

/// The in-place implementation of the strategy type `S`. A specialisation has these members:
///
/// - `apply(strategy, subject)` returns whether the strategy succeeded. A subject that must not be modified is const.
/// - `may<Enclosing...>` says whether the strategy may fail, and whether it may change its subject. `Enclosing` lists
///   the recursive strategies that are being analysed. Calls of those are assumed to do neither, which yields the least
///   fixed point.
/// - If `only_product_rules` holds for `S`: `apply_at(strategy, subject, node)`, which is `apply` for a subject whose
///   node the caller has already found.
template <class S>
struct InPlace {
  template <class...>
  static constexpr Effects may = {};

  template <class T>
  static bool apply(const S& /*strategy*/, T& /*subject*/) {
    static_assert(never<S>,
                  "pleach: this strategy needs both the old and the new term, or hides its type, so it cannot run in "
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

/// Rejects a combinator that can fail in `Later` after `Earlier` has changed the subject.
template <class Earlier, class Later>
constexpr void check_nothing_to_undo() {
  static_assert(!(in_place_effects<Earlier>.changes && in_place_effects<Later>.fails),
                "pleach: this strategy could fail after a change, which cannot be undone in place. Put attempt around "
                "the part that may fail, or use rewrite.");
}

}  // namespace pleach::detail
