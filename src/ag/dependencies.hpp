// The dependency graph of each production, including the dependencies that its children induce.
//
// A synthesized attribute of a nonterminal is assumed to depend on every inherited attribute that it depends on in any
// production (the IO relation). If no production has a cycle under this assumption, the grammar is absolutely
// non-circular, which is exactly the class that Kennedy and Warren's method can schedule.
#pragma once

#include <functional>

#include "ag/grammar.hpp"

namespace pleach::internal::ag {

/// An edge of a dependency graph. Its source, the value that has this edge, must be computed after `value`.
struct Dependency {
  enum class Kind {
    rule,     // The source's rule reads `value`.
    order,    // An Order puts the source after `value`.
    tree,     // The source is a synthesized attribute of the child whose tree is `value`.
    induced,  // The source is a child's synthesized attribute, and needs that child's inherited attribute `value`.
  };

  Kind kind;
  Index value;
  Index cause = none;  // According to `kind`, an index into the production's rules or orders, or Dependencies::induced.
};

/// The outgoing edges of each value of a production.
using DependencyGraph = std::vector<std::vector<Dependency>>;

/// Why a nonterminal's synthesized attribute depends on one of its inherited attributes: in `production`, a path leads
/// from the value `synthesized` to the value `inherited`. Any induced edge on that path comes earlier in
/// Dependencies::induced.
struct Induced {
  Index production;
  Index synthesized;
  Index inherited;
};

struct Dependencies {
  std::vector<DependencyGraph> graphs;  // Indexed by production.
  // io_relation[n][s][i] says whether nonterminal n's synthesized attribute s may depend on its inherited attribute i.
  std::vector<std::vector<std::vector<bool>>> io_relation;
  std::vector<Induced> induced;
};

/// Returns whether an ordering constraint of the given production becomes an edge in the dependency graph.
using OrderFilter = std::function<bool(Index production, const Order&)>;

[[nodiscard]] Dependencies find_dependencies(const Grammar& grammar, const OrderFilter& counts);

/// Like find_dependencies(), but without the edges that would make unneeded rules run. A rule that reads a starred
/// (in-place) attribute must run before the rule that overwrites it. That edge is left out if no result of an entry
/// point (WRAPPER) depends on the reading rule.
[[nodiscard]] Dependencies find_demanded_dependencies(const Grammar& grammar);

/// A topological order of a graph, with dependencies first. If the graph has a cycle, `cyclic` is a value on it.
struct Sorted {
  std::vector<Index> values;
  Index cyclic = none;
};
[[nodiscard]] Sorted sort_values(const DependencyGraph& graph);

/// Reports one cycle, with its whole path, for each production that has any. A read of a starred attribute that cannot
/// run before its in-place update counts as a cycle. Defined in cycles.cpp.
void check_cycles(const Grammar& grammar, Diagnostics& diagnostics);

}  // namespace pleach::internal::ag
