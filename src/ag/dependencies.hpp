// The dependency graph of each production, including the dependencies that its children induce.
//
// A synthesized attribute of a nonterminal is assumed to depend on every inherited attribute that it depends on in any
// production (the IO relation). If no production has a cycle under this assumption, the grammar is absolutely
// non-circular, which is exactly the class that Kennedy and Warren's method can schedule.
#pragma once

#include <functional>

#include "ag/grammar.hpp"

namespace pleach::internal::ag {

/// An edge of a dependency graph: the value that has this edge must be computed after `value`.
struct Dependency {
  enum class Kind {
    rule,     // Its rule reads `value`.
    order,    // An Order puts it after `value`.
    tree,     // It is a synthesized attribute of the child whose tree is `value`.
    induced,  // It is a synthesized attribute of a child, and depends on that child's inherited attribute `value`.
  };

  Kind kind;
  Index value;
  Index cause = none;  // According to `kind`, an index into the production's rules or orders, or Dependencies::induced.
};

/// The outgoing edges of each value of a production.
using DependencyGraph = std::vector<std::vector<Dependency>>;

/// The origin of a pair in the IO relation: in `production`, the value `synthesized` depends on the value `inherited`.
/// The path between them uses only dependencies that were induced earlier.
struct Induced {
  Index production;
  Index synthesized;
  Index inherited;
};

struct Dependencies {
  std::vector<DependencyGraph> graphs;  // Indexed by production.
  // Indexed by nonterminal, synthesized attribute, inherited attribute.
  std::vector<std::vector<std::vector<bool>>> io_relation;
  std::vector<Induced> induced;
};

/// Selects the Orders that become dependencies.
using OrderFilter = std::function<bool(Index production, const Order&)>;

[[nodiscard]] Dependencies find_dependencies(const Grammar& grammar, const OrderFilter& counts);

/// Like find_dependencies(), but omits a cell's ordering constraint if no wrapper demands the reader, since the
/// constraint would force that reader to run.
[[nodiscard]] Dependencies find_demanded_dependencies(const Grammar& grammar);

/// A topological order of a graph, with dependencies first. If the graph has a cycle, `cyclic` is a value on it.
struct Sorted {
  std::vector<Index> values;
  Index cyclic = none;
};
[[nodiscard]] Sorted sort_values(const DependencyGraph& graph);

/// Reports one cycle, with its whole path, for each production that has any. This includes reading a cell after it has
/// been overwritten. Defined in cycles.cpp.
void check_cycles(const Grammar& grammar, Diagnostics& diagnostics);

}  // namespace pleach::internal::ag
