// Kennedy-Warren scheduling: the order of all work is fixed before any tree is seen.
//
// A parent asks a child for some synthesized attributes, then perhaps for more. Such a sequence of visits is a
// protocol. The parent's plan chooses it, so a nonterminal may have several, and only those that a wrapper reaches
// exist. Because a plan spans a whole protocol, it is known which value is read last where, and which few must be kept
// from one visit to the next. The price is that the number of protocols can be exponential, so it has a limit.
#pragma once

#include "ag/dependencies.hpp"

namespace pleach::internal::ag {

/// In all plans together.
constexpr std::size_t max_steps = 500'000;

/// Attributes, by their position in the nonterminal.
struct Visit {
  std::vector<Index> given;   // Inherited, for the first time.
  std::vector<Index> wanted;  // Synthesized.
  /// The chained attributes among the given ones, and every read-only one that the visit reads. To pass one of those
  /// again is cheaper than to keep it in each node's frame.
  std::vector<Index> parameters = {};
  bool leaves_frame = false;
};

/// Runs a rule, or visits a child.
struct Step {
  Index rule = none;
  Index child = none;
  Index visit = none;
};

/// What one production does in one visit.
struct Stage {
  std::vector<Step> steps;
  std::vector<Index> kept_values;    // For later visits.
  std::vector<Index> kept_children;  // Those with a frame of their own.
};

struct Plan {
  Index production;
  std::vector<Index> protocols;  // By child; `none` for one that is never visited.
  std::vector<Stage> stages;
};

struct Protocol {
  Index nonterminal;
  std::vector<Visit> visits;
  std::vector<Plan> plans;  // One for each production.
};

/// Copy rules take no step. Their target is another name for their source.
struct Aliases {
  std::vector<Index> order;  // The production's values, each after those that it needs.
  std::vector<Index> root;   // By value: the one that is really stored.
};

struct Schedule {
  std::vector<Protocol> protocols;
  std::vector<Index> entries;    // By nonterminal: the protocol of its wrapper, or `none`.
  std::vector<Aliases> aliases;  // By production.
};

/// The grammar has no cycle. Reports each missing rule that a wrapper demands.
[[nodiscard]] Schedule make_schedule(const Grammar& grammar, Diagnostics& diagnostics);

/// Fills in the visits' parameters and what has to be kept between visits.
void find_lifetimes(const Grammar& grammar, Schedule& schedule);

/// The stored values that a step reads, one for each argument that it passes.
[[nodiscard]] std::vector<Index> reads_of(const Grammar& grammar, const Schedule& schedule, const Plan& plan,
                                          const Step& step);

/// A rule's parameters: the values in its text, each once.
[[nodiscard]] std::vector<Index> parameters_of(const Rule& rule);

}  // namespace pleach::internal::ag
