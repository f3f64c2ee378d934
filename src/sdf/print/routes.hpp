// How a tree of one symbol can stand for another: through a chain of injections and brackets, which leave no trace in
// the term.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "sdf/parse/forest.hpp"

namespace pleach::internal::sdf {

class Routes {
 public:
  explicit Routes(const Grammar& grammar) : grammar_(grammar), by_source_(grammar.symbols.size()) {}

  /// The cheapest chain to one symbol. An injection is cheapest, then one with literals, and then a bracket.
  struct Route {
    std::uint64_t cost;
    ProductionId last;  // Means nothing if the cost is 0.

    [[nodiscard]] bool has_literals() const { return cost >= literal_cost; }
    [[nodiscard]] bool has_bracket() const { return cost >= bracket_cost; }
  };

  /// The route by which a tree of `inner` becomes one of `outer`, or null.
  [[nodiscard]] const Route* between(SymbolId outer, SymbolId inner);

  /// Whether `inner` becomes `outer` with no further text.
  [[nodiscard]] bool injects(SymbolId outer, SymbolId inner) {
    const Route* route = between(outer, inner);
    return route != nullptr && !route->has_literals();
  }

  /// The lexical sorts and character classes that can stand for `outer`, the cheapest first.
  [[nodiscard]] const std::vector<SymbolId>& leaves_of(SymbolId outer) { return from(outer).leaves; }

  /// Adds the nodes of the route to `forest`, above `node`, and returns the top one. There must be a route.
  [[nodiscard]] NodeId wrap(Forest& forest, SymbolId outer, NodeId node);

  /// Like wrap(), but through a bracket. Returns `none` if the grammar has no bracket that fits.
  [[nodiscard]] NodeId wrap_in_bracket(Forest& forest, SymbolId outer, NodeId node);

  /// The symbol that `node` derives. It must not be an ambiguity.
  [[nodiscard]] SymbolId symbol_of(const Forest& forest, NodeId node) const {
    return forest.kind(node) == Forest::Kind::token ? forest.symbol(node) : grammar_[forest.production(node)].result;
  }

  /// Adds a node for `production` with its literals. The caller must set the other children.
  [[nodiscard]] NodeId add_node(Forest& forest, ProductionId production) const;

 private:
  static constexpr std::uint64_t literal_cost = std::uint64_t{1} << 20;
  static constexpr std::uint64_t bracket_cost = std::uint64_t{1} << 40;

  struct Reach {
    boost::unordered_flat_map<SymbolId, Route> routes;
    std::vector<SymbolId> leaves;
  };

  const Reach& from(SymbolId outer);
  NodeId inject(Forest& forest, ProductionId injection, NodeId node) const;

  const Grammar& grammar_;
  IdVector<SymbolId, std::unique_ptr<Reach>> by_source_;
};

/// Whether `node` adds nothing to its child but, perhaps, brackets.
[[nodiscard]] inline bool is_wrapper(const Grammar& grammar, const Forest& forest, NodeId node) {
  if (forest.kind(node) != Forest::Kind::production) return false;
  const Production& production = grammar[forest.production(node)];
  return production.is_injection() && (production.is_bracket || production.children.size() == 1);
}

/// The child of a wrapper.
[[nodiscard]] inline NodeId wrapped_by(const Grammar& grammar, const Forest& forest, NodeId wrapper) {
  return forest.child(wrapper, grammar.injected_child(grammar[forest.production(wrapper)]));
}

/// A node under all its wrappers.
struct Unwrapped {
  Unwrapped(const Grammar& grammar, const Forest& forest, NodeId node) : core(node) {
    for (; is_wrapper(grammar, forest, core); core = wrapped_by(grammar, forest, core))
      has_bracket |= grammar[forest.production(core)].is_bracket;
  }

  NodeId core;
  bool has_bracket = false;
};

}  // namespace pleach::internal::sdf
