// The LR(0) automaton of a grammar. Each state and each transition is made when the input first needs it, so loading a
// grammar costs little, and nothing needs caching.
//
// Priorities are part of the transitions: the one on a nonterminal depends on the production at the root of its tree,
// and on the `Edges` of that tree. So no reading that they forbid is ever put on the stack.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "sdf/parse/items.hpp"

namespace pleach::internal::sdf {

/// Of the productions on the left edge and on the right edge of a tree, those that matter to priorities. Each set is a
/// number, and 0 is the empty one.
struct Edges {
  std::uint16_t left = 0;
  std::uint16_t right = 0;

  bool operator==(const Edges&) const = default;
};

/// What the parser must know of a production to reduce it, in one place.
struct Rule {
  ProductionId production;
  SymbolId result;
  std::uint32_t length;    // The number of its symbols.
  std::uint32_t children;  // The number of those that are not layout.
  std::uint32_t label;     // Productions that priorities do not tell apart share one.
  std::uint32_t rank;      // It is higher than that of the other symbols that can be all of its text.
  Edges own_edges;
  Yield yield;
  bool is_start;
  bool is_reject;
  bool is_rejectable;
  bool is_restricted;
  bool has_constraints;
};

/// What a state can do without reading a token.
struct Move {
  enum class Kind : std::uint8_t { reduce, shift_layout, shift_empty_token };

  Kind kind;
  TokenId token;
  const Rule* rule;
  TokenSet lookahead;
};

struct State {
  std::vector<Move> moves;
  TokenSet expected;                    // The tokens that can come next.
  std::vector<std::uint32_t> by_token;  // The transitions, as numbers of states.
  std::vector<std::uint32_t> by_label;  // Those on nonterminals, for trees with no Edges.
  std::uint32_t latest_node = 0;        // For the parser: where on its stack it last put this state.
  std::uint32_t number = 0;
  std::size_t kernel_size = 0;
  std::vector<ItemId> items;  // The kernel first.
};

class Table {
 public:
  Table(const Grammar& grammar, const Tokens& tokens);

  [[nodiscard]] State& start(const std::vector<ProductionId>& productions);

  [[nodiscard]] static bool can_shift(const State& state, TokenId token) {
    return state.by_token[index_of(token)] != none;
  }

  /// The state must be able to shift the token.
  [[nodiscard]] State& shift(State& state, TokenId token) {
    const std::uint32_t known = state.by_token[index_of(token)];
    return known != unknown ? *by_number_[known] : add_shift(state, token);
  }

  /// The state after a tree of `rule` that has these edges, or null if priorities forbid it here.
  [[nodiscard]] State* go_to(State& state, const Rule& rule, Edges edges) {
    const std::uint32_t known = edges == Edges{} ? state.by_label[rule.label] : unknown;
    return known != unknown ? by_number_[known] : find_go_to(state, rule, edges);
  }

  /// The edges of a tree of `rule`, given those of its first and its last symbol.
  [[nodiscard]] Edges edges_of(const Rule& rule, Edges first, Edges last) {
    return {unite(rule.own_edges.left, first.left), unite(rule.own_edges.right, last.right)};
  }

  [[nodiscard]] const Items& items() const { return items_; }

  /// An estimate of the memory that the states use.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::uint32_t none = 0;
  static constexpr std::uint32_t unknown = 1;

  void add_rules();
  State& add_shift(State& state, TokenId token);
  State* find_go_to(State& state, const Rule& rule, Edges edges);
  std::uint32_t state_of(std::vector<ItemId> kernel);
  void close(State& state);
  void add_moves(State& state);
  std::uint16_t number_of(const ProductionSet& set);
  std::uint16_t unite(std::uint16_t one, std::uint16_t other) {
    return one == 0 || other == 0 || one == other ? one | other : find_union(one, other);
  }
  std::uint16_t find_union(std::uint16_t one, std::uint16_t other);

  const Grammar& grammar_;
  const Tokens& tokens_;
  Items items_;
  IdVector<ProductionId, Rule> rules_;
  std::uint32_t labels_ = 0;
  std::deque<State> states_;
  std::vector<State*> by_number_{nullptr, nullptr};
  boost::unordered_flat_map<std::vector<ItemId>, std::uint32_t> by_kernel_;
  boost::unordered_flat_map<std::pair<std::uint64_t, std::uint32_t>, std::uint32_t> by_edges_;
  std::vector<ProductionSet> edge_sets_{{}};
  boost::unordered_flat_map<std::uint32_t, std::uint16_t> unions_;
  std::size_t bytes_ = 0;
};

}  // namespace pleach::internal::sdf
