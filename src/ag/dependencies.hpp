// What each value needs, within its production and through the subtrees below it.
//
// A nonterminal's synthesized attribute is taken to need every inherited one that it needs in any production. If no
// production has a cycle even so, the grammar is absolutely non-circular, which is just when Kennedy and Warren's
// method can schedule it.
#pragma once

#include <functional>

#include "ag/grammar.hpp"

namespace pleach::internal::ag {

struct Need {
  enum class Kind { rule, order, tree, induced };
  Kind kind;
  Index value;
  Index cause = none;  // Among the production's rules or orders, or in Dependencies::induced.
};

/// A synthesized value needs an inherited one. The path between them uses only what was induced before.
struct Induced {
  Index production;
  Index synthesized;
  Index inherited;
};

struct Dependencies {
  std::vector<std::vector<std::vector<Need>>> needs;  // By production and value.
  std::vector<std::vector<std::vector<bool>>> feeds;  // By nonterminal, synthesized and inherited attribute.
  std::vector<Induced> induced;
};

/// Whether an Order of a production counts.
using OrderFilter = std::function<bool(Index production, const Order&)>;

[[nodiscard]] Dependencies find_dependencies(const Grammar& grammar, const OrderFilter& counts);

/// Leaves out the order of a cell's reader if no wrapper demands that reader, so that it need not run at all.
[[nodiscard]] Dependencies find_demanded_dependencies(const Grammar& grammar);

/// A production's values, each after those that it needs. If there is a cycle, `cyclic` is a value on it.
struct Sorted {
  std::vector<Index> values;
  Index cyclic = none;
};
[[nodiscard]] Sorted sort_values(const std::vector<std::vector<Need>>& needs);

/// Reports a cycle in each production that has one, with its whole path. Unsafe uses of cells are among them.
void check_cycles(const Grammar& grammar, Diagnostics& diagnostics);

}  // namespace pleach::internal::ag
