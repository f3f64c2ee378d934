#include "sdf/print/routes.hpp"

#include <set>

namespace pleach::internal::sdf {

const Routes::Reach& Routes::from(SymbolId outer) {
  if (by_source_[outer]) return *by_source_[outer];
  Reach& reach = *(by_source_[outer] = std::make_unique<Reach>());
  reach.routes[outer] = {0, {}};
  for (std::set<std::pair<std::uint64_t, SymbolId>> waiting{{0, outer}}; !waiting.empty();) {
    const auto [cost, symbol] = waiting.extract(waiting.begin()).value();
    if (cost != reach.routes[symbol].cost) continue;
    if (grammar_[symbol].yield != Yield::tree) {
      reach.leaves.push_back(symbol);
      continue;
    }
    for (const ProductionId id : grammar_[symbol].productions) {
      const Production& production = grammar_[id];
      if (!production.is_injection() || production.is_reject) continue;
      const Route longer{cost + (production.is_bracket            ? bracket_cost
                                 : production.children.size() > 1 ? literal_cost
                                                                  : 1),
                         id};
      const SymbolId inner = production.children[grammar_.injected_child(production)];
      const auto [known, is_new] = reach.routes.try_emplace(inner, longer);
      if (!is_new && known->second.cost <= longer.cost) continue;
      known->second = longer;
      waiting.emplace(longer.cost, inner);
    }
  }
  return reach;
}

const Routes::Route* Routes::between(SymbolId outer, SymbolId inner) {
  const auto& routes = from(outer).routes;
  const auto found = routes.find(inner);
  return found == routes.end() ? nullptr : &found->second;
}

NodeId Routes::add_node(Forest& forest, ProductionId production) const {
  const std::vector<SymbolId>& children = grammar_[production].children;
  const NodeId node = forest.add_production(production, static_cast<std::uint32_t>(children.size()), {});
  for (std::size_t i = 0; i < children.size(); ++i)
    forest.set_child(node, i, grammar_[children[i]].has_term() ? NodeId::none : forest.add_token(children[i], {}));
  return node;
}

NodeId Routes::inject(Forest& forest, ProductionId injection, NodeId node) const {
  const NodeId outer = add_node(forest, injection);
  forest.set_child(outer, grammar_.injected_child(grammar_[injection]), node);
  return outer;
}

NodeId Routes::wrap(Forest& forest, SymbolId outer, NodeId node) {
  while (symbol_of(forest, node) != outer) node = inject(forest, between(outer, symbol_of(forest, node))->last, node);
  return node;
}

NodeId Routes::wrap_in_bracket(Forest& forest, SymbolId outer, NodeId node) {
  std::optional<std::pair<std::uint64_t, ProductionId>> best;
  for (const auto& [symbol, above] : from(outer).routes) {
    for (const ProductionId id : grammar_[symbol].productions) {
      const Production& bracket = grammar_[id];
      if (!bracket.is_bracket || !bracket.is_injection() || above.has_literals()) continue;
      const Route* below = between(bracket.children[grammar_.injected_child(bracket)], symbol_of(forest, node));
      if (below != nullptr && !below->has_literals())
        best = std::min(best.value_or(std::pair(~std::uint64_t{0}, id)), {above.cost + below->cost, id});
    }
  }
  if (!best) return NodeId::none;
  const Production& bracket = grammar_[best->second];
  return wrap(forest, outer,
              inject(forest, best->second, wrap(forest, bracket.children[grammar_.injected_child(bracket)], node)));
}

}  // namespace pleach::internal::sdf
