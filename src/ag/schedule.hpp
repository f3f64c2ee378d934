// Kennedy-Warren scheduling: fixes the order of evaluation at compile time, for all trees.
//
// In a visit, a parent passes some inherited attributes to a child and gets some synthesized ones back. The sequence of
// visits to one child is a protocol. The parent's plan chooses the protocol, so a nonterminal may have several; only
// those reachable from an entry point (WRAPPER) are generated. A production's plan lists its steps for a whole
// protocol, so the compiler knows where each value is last read, and which values must be kept in a frame between
// visits. The price is that the number of protocols can be exponential, so the size of a schedule is limited.
#pragma once

#include "ag/dependencies.hpp"

namespace pleach::internal::ag {

/// The limit on the rule calls and child visits in a whole schedule.
constexpr std::size_t max_steps = 500'000;

/// The interface of one visit. Attributes are indices into the nonterminal's inherited or synthesized attributes.
struct Visit {
  std::vector<Index> inherited;    // The inherited attributes that first become available in this visit.
  std::vector<Index> synthesized;  // The synthesized attributes that this visit computes.
  /// The inherited attributes that the visit function takes: the chained ones in `inherited`, and every inherited-only
  /// attribute that the visit reads. Passing one of those again is cheaper than storing it in each node between visits.
  std::vector<Index> parameters = {};
  bool leaves_frame = false;  // Whether some production keeps state for a later visit.
};

/// A step either runs `rule`, or makes visit number `visit` to `child`.
struct Step {
  Index rule = none;
  Index child = none;
  Index visit = none;
};

/// What one production does in one visit.
struct Stage {
  std::vector<Step> steps;
  std::vector<Index> kept_values;    // The values that the node keeps for its later visits.
  std::vector<Index> kept_children;  // The children whose own state between visits the node keeps.
};

/// What one production does in a Protocol, with one Stage for each visit.
struct Plan {
  Index production;
  std::vector<Index> protocols;  // For each child, its index in Schedule::protocols, or `none` if never visited.
  std::vector<Stage> stages;
};

struct Protocol {
  Index nonterminal;
  std::vector<Visit> visits;
  std::vector<Plan> plans;  // One for each production.
};

/// The result of copy propagation. Most copy rules need no step, because their target is an alias of their source.
struct Aliases {
  std::vector<Index> order;  // The production's values in topological order.
  std::vector<Index> root;   // For each value, the value whose storage it uses, which may be itself.
};

struct Schedule {
  std::vector<Protocol> protocols;
  std::vector<Index> entries;    // For each nonterminal, the protocol that `evaluate` uses, or `none`.
  std::vector<Aliases> aliases;  // Indexed by production.
};

/// Schedules a grammar, which must have no cycle. Reports each missing rule on which a result of an entry point
/// (WRAPPER) depends.
[[nodiscard]] Schedule make_schedule(const Grammar& grammar, Diagnostics& diagnostics);

/// Fills in each visit's `parameters` and `leaves_frame`, and the values and children that each Stage keeps.
void find_lifetimes(const Grammar& grammar, Schedule& schedule);

/// Returns the values that `step` reads, one for each argument that it passes. Each is given as its Aliases::root, the
/// value whose storage it shares.
[[nodiscard]] std::vector<Index> reads_of(const Grammar& grammar, const Schedule& schedule, const Plan& plan,
                                          const Step& step);

/// Returns the values that a rule's text refers to, without duplicates. They are the parameters of the C++ function
/// that is generated for the rule.
[[nodiscard]] std::vector<Index> parameters_of(const Rule& rule);

}  // namespace pleach::internal::ag
