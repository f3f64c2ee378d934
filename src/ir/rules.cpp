#include "ir/rules.hpp"

#include <algorithm>
#include <compare>
#include <tuple>

namespace pleach::internal::ir {

std::vector<std::vector<RuleId>> RuleSystem::rules_by_symbol() const {
  std::vector<std::vector<RuleId>> result(symbols.size());
  for (RuleId id = 0; id < rules.size(); ++id) result[rules[id].head()].push_back(id);
  return result;
}

Program RuleSystem::program() const {
  Program program{.symbols = symbols, .has_rules = std::vector<bool>(symbols.size()), .grounds = {}, .rules = {}};
  for (const Rule& rule : rules) {
    program.has_rules[rule.head()] = true;
    program.rules.push_back({symbols[rule.head()].name, rule.span});
  }
  return program;
}

std::vector<bool> closed_subterms(FlatView term) {
  std::vector<bool> closed(term.size());
  std::size_t next_variable = term.size();
  for (std::size_t at = term.size(); at-- > 0;) {
    if (term[at].kind == FlatNode::Kind::variable || term[at].kind == FlatNode::Kind::unbound) next_variable = at;
    closed[at] = next_variable >= at + term[at].size;
  }
  return closed;
}

void order_by_specificity(RuleSystem& system) {
  // Symbols sort before variables. Variables are numbered in order of first occurrence, so a repeated variable sorts
  // before a new one.
  const auto compare_nodes = [](const FlatNode& a, const FlatNode& b) {
    return std::tie(a.kind, a.value) <=> std::tie(b.kind, b.value);
  };
  std::ranges::stable_sort(system.rules, [&](const Rule& a, const Rule& b) {
    const auto order = std::lexicographical_compare_three_way(a.left.begin(), a.left.end(), b.left.begin(),
                                                              b.left.end(), compare_nodes);
    return std::is_lt(order) || (std::is_eq(order) && !a.conditions.empty() && b.conditions.empty());
  });
}

}  // namespace pleach::internal::ir
