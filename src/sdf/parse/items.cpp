#include "sdf/parse/items.hpp"

#include "support/graph.hpp"

namespace pleach::internal::sdf {

Items::Items(const Grammar& grammar, const Tokens& tokens)
    : grammar_(grammar),
      tokens_(tokens),
      first_items_(grammar.productions.size()),
      uses_(grammar.symbols.size()),
      matters_on_left_(grammar.productions.size()),
      matters_on_right_(grammar.productions.size()),
      follow_(grammar.productions.size()) {
  for (const SymbolId symbol : grammar.symbols.ids()) {
    if (tokens.of_symbol[symbol] != no_token) continue;
    for (const ProductionId id : grammar[symbol].productions) {
      const Production& production = grammar[id];
      first_items_[id] = items_.next_id();
      std::uint32_t dot = 0;
      const Bars* bars = production.bars.data();
      for (const SymbolId next : production.symbols)
        uses_[next].push_back(items_.add({id, dot++, next, grammar[next].yield == Yield::layout ? nullptr : bars++}));
      items_.add({id, dot, no_symbol, nullptr});
      for (const Bars& each : production.bars) {
        for (const ProductionId barred : each.left_edge) matters_on_left_[index_of(barred)] = true;
        for (const ProductionId barred : each.right_edge) matters_on_right_[index_of(barred)] = true;
      }
    }
  }
  ahead_.resize(items_.size());
  find_first_tokens();
}

void Items::find_first_tokens() {
  Graph starts(grammar_.symbols.size());
  for (const Production& production : grammar_.productions) {
    if (tokens_.of_symbol[production.result] != no_token) continue;
    for (const SymbolId symbol : production.symbols) {
      starts[index_of(production.result)].push_back(index_of(symbol));
      if (!grammar_[symbol].is_nullable) break;
    }
  }
  first_tokens_.assign(grammar_.symbols.size(), TokenSet(tokens_));
  for (const std::vector<Vertex>& group : Components(starts).members) {
    TokenSet& first = first_tokens_[SymbolId{group[0]}];
    for (const Vertex member : group) {
      const TokenId token = tokens_.of_symbol[SymbolId{member}];
      if (token != no_token && SymbolId{member} != grammar_.layout) first.add(token);
      for (const Vertex start : starts[member]) first.add(first_tokens_[SymbolId{start}]);
    }
    for (const Vertex member : group) first_tokens_[SymbolId{member}] = first;
  }
}

bool Items::add_first_tokens(ItemId item, TokenSet& tokens) const {
  for (; items_[item].next != no_symbol; item = after(item)) {
    tokens.add(first_tokens_[items_[item].next]);
    if (!grammar_[items_[item].next].is_nullable) return false;
  }
  return true;
}

const TokenSet& Items::ahead_of(ItemId item) {
  if (ahead_[item]) return *ahead_[item];
  TokenSet tokens(tokens_);
  if (add_first_tokens(item, tokens)) tokens.add(follow_of(items_[item].production));
  return ahead_[item].emplace(std::move(tokens));
}

/// Searches upwards through the productions whose text can end with that of `production`.
const TokenSet& Items::follow_of(ProductionId production) {
  if (follow_[production]) return *follow_[production];
  struct Visit {
    ProductionId outer;
    bool is_on_edge;  // `production` is on the right edge of `outer`, and that matters.
  };
  TokenSet tokens(tokens_);
  std::vector<Visit> waiting{{production, matters_on_right(production)}};
  std::vector<bool> is_seen(2 * grammar_.productions.size());
  while (!waiting.empty()) {
    const auto [outer, is_on_edge] = waiting.back();
    waiting.pop_back();
    if (grammar_[outer].role == Production::Role::start) tokens.add(end_of_input);
    // A production that matters on the right edge has fewer followers than this search would find for it.
    if (matters_on_right(outer) && !matters_on_right(production)) {
      tokens.add(follow_of(outer));
      continue;
    }
    for (const ItemId use : uses_[grammar_[outer].result]) {
      const Item& item = items_[use];
      if (item.bars != nullptr &&
          (item.bars->root.contains(outer) || (is_on_edge && item.bars->right_edge.contains(production))))
        continue;
      if (!add_first_tokens(after(use), tokens)) continue;
      const Visit next{item.production, is_on_edge && items_[after(use)].next == no_symbol};
      const std::size_t key = 2 * std::size_t{index_of(next.outer)} + (next.is_on_edge ? 1 : 0);
      if (!is_seen[key]) waiting.push_back(next);
      is_seen[key] = true;
    }
  }
  return follow_[production].emplace(std::move(tokens));
}

}  // namespace pleach::internal::sdf
