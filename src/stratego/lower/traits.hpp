// What lowering wants to know of a definition before it looks inside.
#pragma once

#include "stratego/core/core.hpp"

namespace pleach::internal::stratego::lower {

/// Up to this cost, a definition is inlined wherever it is called.
constexpr std::size_t small_cost = 14;

struct Traits {
  bool is_loop_head = false;  // Each cycle of calls has one, which is never inlined.
  bool has_effects = false;   // Of its own, or through what it names.
  bool is_innermost = false;  // It has the form `f(s) = all(f(s)); (s < f(s) + id)`.
  bool starts_with_match = false;
  bool always_fails = false;
  std::size_t cost = 0;  // About the size of its code, with the small definitions that it calls.
};

/// By definition, for those that the entries reach.
[[nodiscard]] std::vector<Traits> find_traits(const core::Unit& unit);

/// Whether the text shows that a strategy cannot succeed.
[[nodiscard]] bool always_fails(const core::Strategy& strategy, const std::vector<Traits>& traits);

/// What runs first on the current term, if it is within `strategy`.
[[nodiscard]] const core::Strategy* first_part(const core::Strategy& strategy);

/// A pattern that the current term must fit, or the strategy fails having done nothing. Null if none is plain.
[[nodiscard]] const core::Term* leading_pattern(const core::Unit& unit, const core::Strategy& strategy);

}  // namespace pleach::internal::stratego::lower
