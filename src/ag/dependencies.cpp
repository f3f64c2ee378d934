#include "ag/dependencies.hpp"

#include <algorithm>
#include <set>

namespace pleach::internal::ag {
namespace {

DependencyGraph direct_dependencies(const Production& production, Index index, const OrderFilter& counts) {
  DependencyGraph graph(production.values.size());
  for (Index i = 0; i < production.values.size(); ++i) {
    const Value& value = production.values[i];
    if (value.kind == Value::Kind::child_synthesized) {
      graph[i].push_back({Dependency::Kind::tree, production.children[value.child].tree});
    } else if (value.rule != none) {
      for (const Index read : production.rules[value.rule].reads()) {
        graph[i].push_back({Dependency::Kind::rule, read, value.rule});
      }
    }
  }
  for (Index i = 0; i < production.orders.size(); ++i) {
    const Order& order = production.orders[i];
    if (!counts(index, order)) continue;
    // The targets of one rule are computed together.
    const Index rule = production.values[order.after].rule;
    for (const Index after : rule == none ? std::vector{order.after} : production.rules[rule].targets) {
      graph[after].push_back({Dependency::Kind::order, order.before, i});
    }
  }
  return graph;
}

/// Marks `start` and all that it transitively depends on. Returns the values that were not already marked.
std::vector<Index> mark_dependencies(const DependencyGraph& graph, Index start, std::vector<bool>& marks) {
  if (marks[start]) return {};
  marks[start] = true;
  std::vector<Index> found{start};
  for (Index i = 0; i < found.size(); ++i) {
    for (const Dependency& dependency : graph[found[i]]) {
      if (!marks[dependency.value]) found.push_back(dependency.value);
      marks[dependency.value] = true;
    }
  }
  return found;
}

/// Returns, for each production and value, whether a synthesized attribute of some entry point (WRAPPER) depends on the
/// value.
std::vector<std::vector<bool>> find_demanded(const Grammar& grammar, const Dependencies& dependencies) {
  std::vector<std::vector<bool>> demanded;
  demanded.reserve(grammar.productions.size());
  for (const Production& production : grammar.productions) demanded.emplace_back(production.values.size());
  std::set<std::pair<Index, Index>> seen;
  std::vector<std::pair<Index, Index>> worklist;
  const auto demand = [&](Index nonterminal, Index attribute) {
    if (seen.emplace(nonterminal, attribute).second) worklist.emplace_back(nonterminal, attribute);
  };
  for (Index index = 0; index < grammar.nonterminals.size(); ++index) {
    const Nonterminal& nonterminal = grammar.nonterminals[index];
    for (Index i = 0; nonterminal.is_wrapper && i < nonterminal.synthesized.size(); ++i) demand(index, i);
  }
  while (!worklist.empty()) {
    const auto [nonterminal, attribute] = worklist.back();
    worklist.pop_back();
    for (const Index index : grammar.nonterminals[nonterminal].productions) {
      const Production& production = grammar.productions[index];
      const Index start = production.first_synthesized + attribute;
      for (const Index found : mark_dependencies(dependencies.graphs[index], start, demanded[index])) {
        const Value& value = production.values[found];
        if (value.rule != none) demanded[index][production.rules[value.rule].targets[0]] = true;
        if (value.kind != Value::Kind::child_synthesized) continue;
        const Child& child = production.children[value.child];
        demand(child.nonterminal, found - child.first_synthesized);
      }
    }
  }
  return demanded;
}

}  // namespace

Dependencies find_dependencies(const Grammar& grammar, const OrderFilter& counts) {
  Dependencies result;
  std::vector<std::vector<std::pair<Index, const Child*>>> uses(grammar.nonterminals.size());
  std::set<Index> worklist;
  for (Index index = 0; index < grammar.productions.size(); ++index) {
    result.graphs.push_back(direct_dependencies(grammar.productions[index], index, counts));
    for (const Child& child : grammar.productions[index].children) uses[child.nonterminal].emplace_back(index, &child);
    worklist.insert(worklist.end(), index);
  }
  for (const Nonterminal& nonterminal : grammar.nonterminals) {
    result.io_relation.emplace_back(nonterminal.synthesized.size(), std::vector<bool>(nonterminal.inherited.size()));
  }
  while (!worklist.empty()) {
    const Index index = worklist.extract(std::prev(worklist.end())).value();
    const Production& production = grammar.productions[index];
    std::vector<std::vector<bool>>& io_relation = result.io_relation[production.nonterminal];
    for (Index up = 0; up < io_relation.size(); ++up) {
      std::vector<bool> marks(production.values.size());
      for (const Index found : mark_dependencies(result.graphs[index], production.first_synthesized + up, marks)) {
        const Index down = found - production.first_inherited;
        if (production.values[found].kind != Value::Kind::inherited || io_relation[up][down]) continue;
        io_relation[up][down] = true;
        for (const auto& [parent, child] : uses[production.nonterminal]) {
          result.graphs[parent][child->first_synthesized + up].push_back(
              {Dependency::Kind::induced, child->first_inherited + down, result.induced.size()});
          worklist.insert(parent);
        }
        result.induced.push_back({index, production.first_synthesized + up, found});
      }
    }
  }
  return result;
}

Dependencies find_demanded_dependencies(const Grammar& grammar) {
  // An ordering constraint is added once the entry points need its reading rule. Adding it may make them need more
  // rules, so iterate to a fixed point.
  for (std::vector<std::vector<bool>> demanded;;) {
    bool left_out = false;
    Dependencies result = find_dependencies(grammar, [&](Index production, const Order& order) {
      const bool counts = order.reader == none || (!demanded.empty() && demanded[production][order.before]);
      left_out |= !counts;
      return counts;
    });
    if (!left_out) return result;
    std::vector<std::vector<bool>> now = find_demanded(grammar, result);
    if (now == demanded) return result;
    demanded = std::move(now);
  }
}

Sorted sort_values(const DependencyGraph& graph) {
  enum class State : char { unseen, open, done };
  std::vector<State> states(graph.size());
  Sorted result;
  std::vector<std::pair<Index, Index>> path;  // The DFS stack: a value, and how many of its edges have been followed.
  for (Index start = 0; start < graph.size(); ++start) {
    if (states[start] == State::unseen) path.emplace_back(start, 0);
    while (!path.empty()) {
      const auto [value, followed] = path.back();
      states[value] = State::open;
      if (followed == graph[value].size()) {
        states[value] = State::done;
        result.values.push_back(value);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      const Index next = graph[value][followed].value;
      if (states[next] == State::unseen) path.emplace_back(next, 0);
      if (states[next] == State::open && result.cyclic == none) result.cyclic = next;
    }
  }
  return result;
}

}  // namespace pleach::internal::ag
