#include "trs/analysis/critical_pairs.hpp"

namespace pleach::internal::trs::analysis {
namespace {

std::optional<CriticalPair> overlap(std::span<const ir::Rule> rules, RuleId outer_id, std::size_t at, RuleId inner_id,
                                    Fuel& fuel) {
  const ir::Rule& outer = rules[outer_id];
  const ir::Rule& inner = rules[inner_id];
  const std::uint32_t offset = outer.variable_count;
  const FlatTerm inner_left = shifted(inner.left, offset);
  const auto bindings = unifier(subterm(outer.left, at), inner_left, fuel);
  if (!bindings) return std::nullopt;
  const auto instance = [&](FlatView term) { return resolve(term, *bindings, fuel); };

  CriticalPair pair{outer_id,
                    inner_id,
                    0,
                    instance(outer.left),
                    instance(outer.right),
                    instance(replaced(outer.left, at, shifted(inner.right, offset), fuel))};
  for (const FlatNode& node : FlatView(outer.left).first(at)) {
    pair.at += is_variable(node) ? instance({&node, 1}).size() : 1;
  }
  for (const auto& [kind, left, right] : outer.conditions)
    pair.conditions.push_back({kind, instance(left), instance(right)});
  for (const auto& [kind, left, right] : inner.conditions) {
    pair.conditions.push_back({kind, instance(shifted(left, offset)), instance(shifted(right, offset))});
  }
  std::vector terms{&pair.peak, &pair.by_outer, &pair.by_inner};
  for (ir::Condition& condition : pair.conditions) terms.insert(terms.end(), {&condition.left, &condition.right});
  renumber_variables(terms);
  return pair;
}

/// Simplifies conditions by the rules and by each other. A condition that equates a term with a ground normal form is
/// used as a rewrite rule: given c = true, not(c) = true becomes false = true.
std::vector<ir::Condition> simplified_conditions(std::vector<ir::Condition> conditions, Rewriter& rewriter,
                                                 Fuel& fuel) {
  const auto simplify = [&](FlatTerm& side, const ir::Condition& fact) {
    fuel.spend(side.size());
    for (std::size_t at = 0; at < side.size(); ++at) {
      if (!same(subterm(side, at), fact.left)) continue;
      side = replaced(side, at, fact.right, fuel);
      at += fact.right.size() - 1;
    }
    side = rewriter.simplified(std::move(side));
  };
  for (auto& [kind, left, right] : conditions) {
    left = rewriter.simplified(std::move(left));
    right = rewriter.simplified(std::move(right));
  }
  for (const ir::Condition& fact : conditions) {
    if (fact.kind == ir::Condition::Kind::unequal || variable_limit(rewriter.cap(fact.right)) > 0) continue;
    for (ir::Condition& other : conditions) {
      if (&other == &fact) continue;
      simplify(other.left, fact);
      simplify(other.right, fact);
    }
  }
  return conditions;
}

}  // namespace

void find_critical_pairs(std::span<const ir::Rule> rules, const PatternIndex& index, std::vector<CriticalPair>& pairs,
                         Fuel& fuel) {
  for (RuleId outer = 0; outer < rules.size(); ++outer) {
    for (std::size_t at = 0; at < rules[outer].left.size(); ++at) {
      for (const RuleId inner : index.unifying(subterm(rules[outer].left, at), fuel)) {
        if (at == 0 && inner <= outer) continue;
        fuel.spend(64);
        if (auto pair = overlap(rules, outer, at, inner, fuel)) pairs.push_back(std::move(*pair));
      }
    }
  }
}

bool is_infeasible(const CriticalPair& pair, Rewriter& rewriter, Fuel& fuel) {
  // Each condition states that two terms are joinable, or that they are not. On confluent terms, joinability is
  // transitive.
  std::vector<std::pair<FlatTerm, FlatTerm>> joinable;
  std::vector<std::pair<FlatTerm, FlatTerm>> not_joinable;
  for (const auto& [kind, left, right] : simplified_conditions(pair.conditions, rewriter, fuel)) {
    auto& facts = kind == ir::Condition::Kind::unequal ? not_joinable : joinable;
    facts.emplace_back(left, right);
    facts.emplace_back(right, left);
  }
  const auto cannot_join = [&](FlatView a, FlatView b) { return clash(rewriter.cap(a), rewriter.cap(b), fuel); };
  for (const auto& fact : not_joinable) {
    fuel.spend(joinable.size());
    if (fact.first == fact.second || std::ranges::count(joinable, fact) > 0) return true;
  }
  for (const auto& [a, b] : joinable) {
    fuel.spend(joinable.size());
    if (cannot_join(a, b)) return true;
    for (const auto& [c, d] : joinable) {
      if (a == c && cannot_join(b, d)) return true;
    }
  }
  return false;
}

}  // namespace pleach::internal::trs::analysis
