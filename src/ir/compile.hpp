// From rules to the IR. Every optimisation can be switched off, and none changes a normal form.
#pragma once

#include <array>
#include <string_view>

#include "ir/ir.hpp"
#include "ir/rules.hpp"

namespace pleach::internal::ir {

enum class Pass : std::uint8_t {
  counters,
  ground_terms,
  match_trees,
  sharing,
  tail_calls,
  tail_constructors,
  leaps,
  borrowing,
  reuse,
  memo,
  inlining,
  specialisation,
  fusion,
  sorts,
  tables,
  iteration,
};

/// As users spell them, in the order of Pass.
constexpr std::array<std::string_view, 16> pass_names = {
    "counters", "ground-terms", "match-trees", "sharing",   "tail-calls", "tail-constructors",
    "leaps",    "borrowing",    "reuse",       "memo",      "inlining",   "specialisation",
    "fusion",   "sorts",        "tables",      "iteration",
};

struct Passes {
  std::uint32_t disabled = 0;

  void disable(Pass pass) { disabled |= 1U << static_cast<unsigned>(pass); }
  [[nodiscard]] Passes without(Pass pass) const { return {disabled | 1U << static_cast<unsigned>(pass)}; }
  [[nodiscard]] bool has(Pass pass) const { return (disabled >> static_cast<unsigned>(pass) & 1U) == 0; }
};

/// With the `sorts` pass, the code may give up; then code without it must take over. If there are `entries`, the terms
/// to reduce may hold no other symbols that have rules.
[[nodiscard]] Module compile(RuleSystem system, Passes passes,
                             const std::optional<std::vector<SymbolId>>& entries = {});

/// Makes the functions that a Stratego program was lowered to fit to run.
void finish_strategies(Module& module, Passes passes);

}  // namespace pleach::internal::ir
