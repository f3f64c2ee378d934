#include "ag/dependencies.hpp"

#include <algorithm>
#include <set>

namespace pleach::internal::ag {
namespace {

using Graph = std::vector<std::vector<Need>>;

Graph direct_needs(const Production& production, Index index, const OrderFilter& counts) {
  Graph needs(production.values.size());
  for (Index i = 0; i < production.values.size(); ++i) {
    const Value& value = production.values[i];
    if (value.kind == Value::Kind::child_synthesized) {
      needs[i].push_back({Need::Kind::tree, production.children[value.child].tree});
    } else if (value.rule != none) {
      for (const Index read : production.rules[value.rule].reads()) {
        needs[i].push_back({Need::Kind::rule, read, value.rule});
      }
    }
  }
  for (Index i = 0; i < production.orders.size(); ++i) {
    const Order& order = production.orders[i];
    if (!counts(index, order)) continue;
    // The targets of one rule are computed together.
    const Index rule = production.values[order.after].rule;
    for (const Index after : rule == none ? std::vector{order.after} : production.rules[rule].targets) {
      needs[after].push_back({Need::Kind::order, order.before, i});
    }
  }
  return needs;
}

/// Marks what `start` needs, and returns the values that were not marked before.
std::vector<Index> mark_needs(const Graph& needs, Index start, std::vector<bool>& marks) {
  if (marks[start]) return {};
  marks[start] = true;
  std::vector<Index> found{start};
  for (Index i = 0; i < found.size(); ++i) {
    for (const Need& need : needs[found[i]]) {
      if (!marks[need.value]) found.push_back(need.value);
      marks[need.value] = true;
    }
  }
  return found;
}

/// By production and value.
std::vector<std::vector<bool>> find_demanded(const Grammar& grammar, const Dependencies& dependencies) {
  std::vector<std::vector<bool>> demanded;
  demanded.reserve(grammar.productions.size());
  for (const Production& production : grammar.productions) demanded.emplace_back(production.values.size());
  std::set<std::pair<Index, Index>> seen;
  std::vector<std::pair<Index, Index>> open;
  const auto demand = [&](Index nonterminal, Index attribute) {
    if (seen.emplace(nonterminal, attribute).second) open.emplace_back(nonterminal, attribute);
  };
  for (Index index = 0; index < grammar.nonterminals.size(); ++index) {
    const Nonterminal& nonterminal = grammar.nonterminals[index];
    for (Index i = 0; nonterminal.is_wrapper && i < nonterminal.synthesized.size(); ++i) demand(index, i);
  }
  while (!open.empty()) {
    const auto [nonterminal, attribute] = open.back();
    open.pop_back();
    for (const Index index : grammar.nonterminals[nonterminal].productions) {
      const Production& production = grammar.productions[index];
      const Index start = production.first_synthesized + attribute;
      for (const Index found : mark_needs(dependencies.needs[index], start, demanded[index])) {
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
  std::set<Index> open;
  for (Index index = 0; index < grammar.productions.size(); ++index) {
    result.needs.push_back(direct_needs(grammar.productions[index], index, counts));
    for (const Child& child : grammar.productions[index].children) uses[child.nonterminal].emplace_back(index, &child);
    open.insert(open.end(), index);
  }
  for (const Nonterminal& nonterminal : grammar.nonterminals) {
    result.feeds.emplace_back(nonterminal.synthesized.size(), std::vector<bool>(nonterminal.inherited.size()));
  }
  while (!open.empty()) {
    const Index index = open.extract(std::prev(open.end())).value();
    const Production& production = grammar.productions[index];
    std::vector<std::vector<bool>>& feeds = result.feeds[production.nonterminal];
    for (Index up = 0; up < feeds.size(); ++up) {
      std::vector<bool> marks(production.values.size());
      for (const Index found : mark_needs(result.needs[index], production.first_synthesized + up, marks)) {
        const Index down = found - production.first_inherited;
        if (production.values[found].kind != Value::Kind::inherited || feeds[up][down]) continue;
        feeds[up][down] = true;
        for (const auto& [parent, child] : uses[production.nonterminal]) {
          result.needs[parent][child->first_synthesized + up].push_back(
              {Need::Kind::induced, child->first_inherited + down, result.induced.size()});
          open.insert(parent);
        }
        result.induced.push_back({index, production.first_synthesized + up, found});
      }
    }
  }
  return result;
}

Dependencies find_demanded_dependencies(const Grammar& grammar) {
  // An order that comes to count may demand more readers, so this goes on until nothing changes.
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

Sorted sort_values(const Graph& needs) {
  enum class State : char { unseen, open, done };
  std::vector<State> states(needs.size());
  Sorted result;
  std::vector<std::pair<Index, Index>> path;  // A value, and how many of its needs have been followed.
  for (Index start = 0; start < needs.size(); ++start) {
    if (states[start] == State::unseen) path.emplace_back(start, 0);
    while (!path.empty()) {
      const auto [value, followed] = path.back();
      states[value] = State::open;
      if (followed == needs[value].size()) {
        states[value] = State::done;
        result.values.push_back(value);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      const Index next = needs[value][followed].value;
      if (states[next] == State::unseen) path.emplace_back(next, 0);
      if (states[next] == State::open && result.cyclic == none) result.cyclic = next;
    }
  }
  return result;
}

}  // namespace pleach::internal::ag
