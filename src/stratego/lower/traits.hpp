// The properties of a definition that lowering needs in order to decide how to call it.
#pragma once

#include "stratego/core/core.hpp"

namespace pleach::internal::stratego::lower {

/// A definition whose Traits::cost is at most this is small enough to inline wherever it is called.
constexpr std::size_t small_cost = 14;

struct Traits {
  bool is_loop_head = false;  // Each cycle of calls has at least one such definition, which is not inlined.
  bool has_effects = false;   // It has effects itself, or through a definition that it refers to.
  bool is_innermost = false;  // It has the form `f(s) = all(f(s)); (s < f(s) + id)`.
  bool starts_with_match = false;
  bool always_fails = false;
  std::size_t cost = 0;  // An estimate of the size of its code, including the small definitions that it calls.
};

/// Returns the traits of each definition. Those that no entry point reaches keep the defaults.
[[nodiscard]] std::vector<Traits> find_traits(const core::Unit& unit);

/// Whether a strategy is sure to fail, as it does when it ends in `fail`.
[[nodiscard]] bool always_fails(const core::Strategy& strategy, const std::vector<Traits>& traits);

/// Returns the strategy that a sequence, scope, `let` or `where` applies first. Returns null for any other strategy.
[[nodiscard]] const core::Strategy* first_part(const core::Strategy& strategy);

/// A pattern that the strategy matches before it does anything else, looking through calls. Null if none is found.
[[nodiscard]] const core::Term* leading_pattern(const core::Unit& unit, const core::Strategy& strategy);

}  // namespace pleach::internal::stratego::lower
