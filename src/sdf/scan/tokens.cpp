#include "sdf/scan/tokens.hpp"

#include "support/graph.hpp"

namespace pleach::internal::sdf {
namespace {

/// Which symbols each symbol is made of, or, with `only_at_start`, can start with. It leaves out what automata handle
/// without recursion: the repetition of a list, and a sort within its own reject.
Graph uses_of(const Grammar& grammar, bool only_at_start) {
  Graph graph(grammar.symbols.size());
  for (const Production& production : grammar.productions) {
    for (const SymbolId symbol : production.symbols) {
      const bool is_exempt = production.is_reject || production.role == Production::Role::next_element;
      if (symbol != production.result || !is_exempt) graph[index_of(production.result)].push_back(index_of(symbol));
      if (only_at_start && !grammar[symbol].is_nullable) break;
    }
  }
  return graph;
}

bool is_on_cycle(Vertex vertex, const Graph& graph, const Components& components) {
  return std::ranges::any_of(graph[vertex], [&](Vertex next) { return components.together(vertex, next); });
}

bool needs_trees(const Production& production) {
  const auto bars_any = [](const Bars& bars) {
    return !bars.root.empty() || !bars.left_edge.empty() || !bars.right_edge.empty();
  };
  return !production.constraints.empty() || std::ranges::any_of(production.bars, bars_any);
}

std::vector<bool> regular_symbols(const Grammar& grammar) {
  const Graph uses = uses_of(grammar, false);
  const Graph starts = uses_of(grammar, true);
  const Components groups(uses);
  const Components start_groups(starts);
  std::vector<bool> is_regular(grammar.symbols.size(), true);
  const auto is_fit = [&](Vertex vertex) {
    const Symbol& symbol = grammar[SymbolId{vertex}];
    return !is_on_cycle(vertex, starts, start_groups) && !(symbol.has_rejects && is_on_cycle(vertex, uses, groups)) &&
           !(symbol.is_list() && symbol.has_own_productions) &&
           std::ranges::none_of(symbol.productions, [&](ProductionId id) { return needs_trees(grammar[id]); }) &&
           std::ranges::all_of(uses[vertex], [&](Vertex used) { return is_regular[used]; });
  };
  // An automaton's step recurses once for each reject within a reject or within the sort that it rejects.
  constexpr std::size_t max_nested_rejects = 100;
  std::vector<std::size_t> nested_rejects(groups.members.size());
  for (std::size_t group = 0; group < groups.members.size(); ++group) {
    const std::vector<Vertex>& members = groups.members[group];
    for (const Vertex member : members) {
      for (const Vertex used : uses[member])
        nested_rejects[group] = std::max(nested_rejects[group], nested_rejects[groups.of[used]]);
    }
    if (grammar[SymbolId{members[0]}].has_rejects) ++nested_rejects[group];
    const bool are_fit = nested_rejects[group] <= max_nested_rejects && std::ranges::all_of(members, is_fit);
    for (const Vertex member : members) is_regular[member] = are_fit;
  }
  return is_regular;
}

/// Whether `symbol` is the context-free form of a lexical sort, and nothing more.
bool only_injects_text(const Symbol& symbol, const Grammar& grammar) {
  const auto counts = [&](ProductionId id) { return !grammar[id].is_reject; };
  if (symbol.form != Form::sort || std::ranges::count_if(symbol.productions, counts) != 1) return false;
  const Production& only = grammar[*std::ranges::find_if(symbol.productions, counts)];
  return !only.span.file && only.symbols.size() == 1 && grammar[only.symbols[0]].yield == Yield::text;
}

}  // namespace

Tokens::Tokens(const Grammar& grammar)
    : is_regular(regular_symbols(grammar)), of_symbol(grammar.symbols.size(), no_token), symbols(1) {
  const auto is_token = [&](SymbolId id) {
    return is_regular[index_of(id)] && id != grammar.start &&
           (grammar[id].yield != Yield::tree || only_injects_text(grammar[id], grammar));
  };
  for (const Production& production : grammar.productions) {
    if (is_token(production.result)) continue;
    for (const SymbolId symbol : production.symbols) {
      if (of_symbol[symbol] == no_token && is_token(symbol)) of_symbol[symbol] = symbols.add(symbol);
    }
  }
}

}  // namespace pleach::internal::sdf
