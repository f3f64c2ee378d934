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
};

/// The names that `--disable` takes, in the order of Pass.
constexpr auto pass_names = std::to_array<std::string_view>({
    "counters",
    "ground-terms",
    "match-trees",
    "sharing",
    "tail-calls",
    "tail-constructors",
    "leaps",
    "borrowing",
    "reuse",
    "memo",
    "inlining",
    "specialisation",
    "fusion",
    "sorts",
    "tables",
    "iteration",
});

/// Is called with the name of each pass that has just run, and the IR that it left. The first call is for `lowering`.
using PassObserver = std::function<void(std::string_view pass, const Module& module)>;

struct Passes {
  std::uint32_t disabled = 0;  // One bit for each Pass.
  const PassObserver* observer = nullptr;

  void disable(Pass pass) { disabled |= 1U << static_cast<unsigned>(pass); }
  [[nodiscard]] Passes without(Pass pass) const { return {disabled | 1U << static_cast<unsigned>(pass), observer}; }
  [[nodiscard]] bool has(Pass pass) const { return (disabled >> static_cast<unsigned>(pass) & 1U) == 0; }
};

/// Compiles a rewrite system. Code made with the `sorts` pass may give up at run time, and the caller must then use
/// code made without it. If `entries` is given, the terms to reduce must hold no other symbols that have rules.
[[nodiscard]] Module compile(RuleSystem system, Passes passes,
                             const std::optional<std::vector<SymbolId>>& entries = {});

/// Runs the passes over a Stratego program that has just been lowered, after which an engine can run it.
void finish_strategies(Module& module, Passes passes);

}  // namespace pleach::internal::ir
