#include "sdf/parse/table.hpp"

#include <limits>

#include "support/diagnostic.hpp"
#include "support/graph.hpp"

namespace pleach::internal::sdf {
namespace {

/// Orders the symbols so that each comes after those that can be all of its text.
Components unit_order(const Grammar& grammar) {
  Graph graph(grammar.symbols.size());
  for (const Production& production : grammar.productions) {
    const auto is_solid = [&](SymbolId id) { return !grammar[id].is_nullable; };
    const auto solid = std::ranges::count_if(production.symbols, is_solid);
    for (const SymbolId symbol : production.symbols) {
      if (solid == 0 || (solid == 1 && is_solid(symbol)))
        graph[index_of(production.result)].push_back(index_of(symbol));
    }
  }
  return Components(graph);
}

}  // namespace

Table::Table(const Grammar& grammar, const Tokens& tokens)
    : grammar_(grammar), tokens_(tokens), items_(grammar, tokens) {
  add_rules();
}

void Table::add_rules() {
  std::vector<bool> is_barred(grammar_.productions.size());
  for (const Production& production : grammar_.productions) {
    for (const Bars& bars : production.bars) {
      for (const ProductionId id : bars.root) is_barred[index_of(id)] = true;
    }
  }
  const Components order = unit_order(grammar_);
  IdVector<SymbolId, std::optional<std::uint32_t>> shared_labels(grammar_.symbols.size());
  for (const ProductionId id : grammar_.productions.ids()) {
    const Production& production = grammar_[id];
    const Symbol& result = grammar_[production.result];
    std::optional<std::uint32_t>& shared = shared_labels[production.result];
    if (!shared && tokens_.of_symbol[production.result] == no_token) shared = labels_++;
    ProductionSet itself;
    itself.add(id);
    rules_.add({.production = id,
                .result = production.result,
                .length = static_cast<std::uint32_t>(production.symbols.size()),
                .children = static_cast<std::uint32_t>(production.children.size()),
                .label = is_barred[index_of(id)] ? labels_++ : shared.value_or(0),
                .rank = order.of[index_of(production.result)],
                .own_edges = {items_.matters_on_left(id) ? number_of(itself) : std::uint16_t{0},
                              items_.matters_on_right(id) ? number_of(itself) : std::uint16_t{0}},
                .yield = result.yield,
                .is_start = production.role == Production::Role::start,
                .is_reject = production.is_reject,
                .is_rejectable = result.has_rejects,
                .is_restricted = result.is_restricted(),
                .has_constraints = !production.constraints.empty()});
  }
}

State& Table::start(const std::vector<ProductionId>& productions) {
  std::vector<ItemId> kernel;
  kernel.reserve(productions.size());
  for (const ProductionId production : productions) kernel.push_back(items_.first_of(production));
  return *by_number_[state_of(std::move(kernel))];
}

State& Table::add_shift(State& state, TokenId token) {
  std::vector<ItemId> kernel;
  for (const ItemId item : state.items) {
    if (items_[item].next == tokens_.symbols[token]) kernel.push_back(after(item));
  }
  const std::uint32_t target = state_of(std::move(kernel));
  state.by_token[index_of(token)] = target;
  return *by_number_[target];
}

State* Table::find_go_to(State& state, const Rule& rule, Edges edges) {
  const std::pair key{std::uint64_t{state.number} << 32 | rule.label, std::uint32_t{edges.left} << 16 | edges.right};
  if (const auto known = by_edges_.find(key); known != by_edges_.end()) return by_number_[known->second];
  std::vector<ItemId> kernel;
  for (const ItemId id : state.items) {
    const Item& item = items_[id];
    if (item.next != rule.result) continue;
    const bool is_barred = item.bars != nullptr && (item.bars->root.contains(rule.production) ||
                                                    item.bars->left_edge.meets(edge_sets_[edges.left]) ||
                                                    item.bars->right_edge.meets(edge_sets_[edges.right]));
    if (!is_barred) kernel.push_back(after(id));
  }
  const std::uint32_t target = kernel.empty() ? none : state_of(std::move(kernel));
  (edges == Edges{} ? state.by_label[rule.label] : by_edges_[key]) = target;
  return by_number_[target];
}

std::uint32_t Table::state_of(std::vector<ItemId> kernel) {
  std::ranges::sort(kernel);
  const auto [known, is_new] = by_kernel_.try_emplace(kernel, static_cast<std::uint32_t>(by_number_.size()));
  if (!is_new) return known->second;
  State& state = states_.emplace_back();
  by_number_.push_back(&state);
  state.number = known->second;
  state.kernel_size = kernel.size();
  state.items = std::move(kernel);
  close(state);
  add_moves(state);
  bytes_ += sizeof(State) + 4 * (state.items.size() + state.by_token.size() + state.by_label.size());
  return state.number;
}

void Table::close(State& state) {
  std::vector<bool> is_added(grammar_.productions.size());
  std::vector<bool> is_whole(grammar_.symbols.size());  // All its productions have been added.
  for (std::size_t index = 0; index < state.items.size(); ++index) {
    const Item& item = items_[state.items[index]];
    if (item.next == no_symbol || tokens_.of_symbol[item.next] != no_token || is_whole[index_of(item.next)]) continue;
    if (state.by_label.empty()) state.by_label.assign(labels_, unknown);
    bool lacks_some = false;
    for (const ProductionId production : grammar_[item.next].productions) {
      if (is_added[index_of(production)]) continue;
      const Bars* bars = item.bars;
      if (bars != nullptr && (bars->root.contains(production) || bars->left_edge.contains(production) ||
                              bars->right_edge.contains(production))) {
        lacks_some = true;
        continue;
      }
      is_added[index_of(production)] = true;
      state.items.push_back(items_.first_of(production));
    }
    is_whole[index_of(item.next)] = !lacks_some;
  }
}

void Table::add_moves(State& state) {
  state.expected = TokenSet(tokens_);
  state.by_token.assign(tokens_.symbols.size(), none);
  // What may follow an empty symbol is known from this state's own items, which prunes more than its follow set would.
  const auto following = [&](SymbolId symbol) {
    TokenSet tokens(tokens_);
    for (const ItemId id : state.items) {
      if (items_[id].next == symbol) tokens.add(items_.ahead_of(after(id)));
    }
    return tokens;
  };
  for (std::size_t index = 0; index < state.items.size(); ++index) {
    const ItemId id = state.items[index];
    const Item& item = items_[id];
    if (index < state.kernel_size) state.expected.add(items_.ahead_of(id));
    if (item.next == no_symbol) {
      const Rule& rule = rules_[item.production];
      state.moves.push_back(
          {Move::Kind::reduce, no_token, &rule, rule.length == 0 ? following(rule.result) : items_.ahead_of(id)});
      continue;
    }
    const TokenId token = tokens_.of_symbol[item.next];
    if (token == no_token || std::exchange(state.by_token[index_of(token)], unknown) == unknown) continue;
    const Move::Kind kind = item.next == grammar_.layout ? Move::Kind::shift_layout : Move::Kind::shift_empty_token;
    if (grammar_[item.next].is_nullable) state.moves.push_back({kind, token, nullptr, following(item.next)});
  }
}

std::uint16_t Table::number_of(const ProductionSet& set) {
  const auto index = static_cast<std::size_t>(std::ranges::find(edge_sets_, set) - edge_sets_.begin());
  if (index > std::numeric_limits<std::uint16_t>::max())
    throw Error(error(Code::too_large, {}, "this text combines prefix and postfix operators in too many ways"));
  if (index == edge_sets_.size()) edge_sets_.push_back(set);
  return static_cast<std::uint16_t>(index);
}

std::uint16_t Table::find_union(std::uint16_t one, std::uint16_t other) {
  const std::uint32_t key = std::uint32_t{one} << 16 | other;
  if (const auto known = unions_.find(key); known != unions_.end()) return known->second;
  ProductionSet both = edge_sets_[other];
  for (const ProductionId id : edge_sets_[one]) both.add(id);
  return unions_[key] = number_of(both);
}

}  // namespace pleach::internal::sdf
