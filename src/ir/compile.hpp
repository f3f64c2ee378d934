// The two pipelines of passes, for rewrite systems and for Stratego. No optimisation changes a result, and each can be
// switched off.
#pragma once

#include <array>
#include <functional>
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
  laziness,
  tuples,
  lending,
  digits,
  profile,
};

/// The names that `--disable` takes, in the order of Pass.
constexpr auto pass_names = std::to_array<std::string_view>({
    "counters", "ground-terms", "match-trees", "sharing",   "tail-calls", "tail-constructors",
    "leaps",    "borrowing",    "reuse",       "memo",      "inlining",   "specialisation",
    "fusion",   "sorts",        "tables",      "iteration", "laziness",   "tuples",
    "lending",  "digits",       "profile",
});

/// A callback that gets the name of each pass that has just run, and the resulting IR. The first name is `lowering`.
using PassObserver = std::function<void(std::string_view pass, const Module& module)>;

struct Passes {
  std::uint32_t disabled = 0;  // One bit for each Pass.
  const PassObserver* observer = nullptr;

  /// The sorts that `sorts` must not pack, since a run has met a term of each that is too long. The rest are no_sort.
  std::array<SortId, 3> long_chains = {no_sort, no_sort, no_sort};

  void disable(Pass pass) { disabled |= 1U << static_cast<unsigned>(pass); }
  [[nodiscard]] Passes without(Pass pass) const {
    Passes fewer = *this;
    fewer.disable(pass);
    return fewer;
  }
  [[nodiscard]] bool has(Pass pass) const { return (disabled >> static_cast<unsigned>(pass) & 1U) == 0; }
};

/// Compiles a rewrite system. Code made with the `sorts` pass may give up at run time, and the caller must then use
/// code made without it. If `entries` is given, it must list every symbol with rules that the input terms contain;
/// unreachable code may then be left out.
[[nodiscard]] Module compile(RuleSystem system, Passes passes,
                             const std::optional<std::vector<SymbolId>>& entries = {});

/// Runs the passes over a Stratego program that has just been lowered, after which an engine can run it.
void finish_strategies(Module& module, Passes passes);

}  // namespace pleach::internal::ir
