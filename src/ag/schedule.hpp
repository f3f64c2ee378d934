// Kennedy-Warren scheduling: fixes the order of evaluation at compile time, for all trees.
//
// In a visit, a parent passes some inherited attributes to a child and gets some synthesized ones back. The sequence of
// visits to one child is a protocol. The parent's plan chooses the protocol, so a nonterminal may have several; only
// those reachable from a wrapper are generated. A plan covers a whole protocol, so the compiler knows where each value
// is last read, and which values must be kept in a frame between visits. The price is that the number of protocols can
// be exponential, so the size of a schedule is limited.
#pragma once

#include "ag/dependencies.hpp"

namespace pleach::internal::ag {

/// The limit on the steps of all plans together.
constexpr std::size_t max_steps = 500'000;

/// The interface of one visit. Attributes are indices into the nonterminal's inherited or synthesized attributes.
struct Visit {
  std::vector<Index> inherited;    // The inherited attributes that first become available in this visit.
  std::vector<Index> synthesized;  // The synthesized attributes that this visit computes.
  /// The inherited attributes that are passed: the chained ones in `inherited`, and every read-only one that the visit
  /// reads. Passing a read-only attribute again is cheaper than keeping it in each node's frame.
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
  std::vector<Index> kept_values;    // The values that the frame keeps for later visits.
  std::vector<Index> kept_children;  // The children whose own frames it keeps.
};

/// A production's visit sequence for one protocol, with one stage for each visit.
struct Plan {
  Index production;
  std::vector<Index> protocols;  // The protocol of each child, or `none` if it is never visited.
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

/// Schedules a grammar, which must have no cycle. Reports each missing rule that a wrapper demands.
[[nodiscard]] Schedule make_schedule(const Grammar& grammar, Diagnostics& diagnostics);

/// Fills in the visits' parameters and what has to be kept between visits.
void find_lifetimes(const Grammar& grammar, Schedule& schedule);

/// Returns the alias roots of the values that a step reads, one for each argument that it passes.
[[nodiscard]] std::vector<Index> reads_of(const Grammar& grammar, const Schedule& schedule, const Plan& plan,
                                          const Step& step);

/// Returns the values that a rule's text refers to, without duplicates. They are the parameters of its function.
[[nodiscard]] std::vector<Index> parameters_of(const Rule& rule);

}  // namespace pleach::internal::ag
