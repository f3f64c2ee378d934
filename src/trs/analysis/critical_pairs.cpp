#include "trs/analysis/critical_pairs.hpp"

namespace pleach::internal::trs::analysis {
namespace {

std::optional<CriticalPair> overlap(std::span<const ir::Rule> rules, RuleId outer_id, std::size_t at, RuleId inner_id,
                                    Effort& effort) {
  const ir::Rule& outer = rules[outer_id];
  const ir::Rule& inner = rules[inner_id];
  const std::uint32_t offset = outer.variable_count;
  const FlatTerm inner_left = shifted(inner.left, offset);
  const auto bindings = unifier(subterm(outer.left, at), inner_left, effort);
  if (!bindings) return std::nullopt;
  const auto instance = [&](FlatView term) { return resolve(term, *bindings, effort); };

  CriticalPair pair{outer_id,
                    inner_id,
                    0,
                    instance(outer.left),
                    instance(outer.right),
                    instance(replaced(outer.left, at, shifted(inner.right, offset), effort))};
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

/// A condition that gives a term a normal form without variables is a rewrite step for the others: with c = true,
/// not(c) = true becomes false = true.
std::vector<ir::Condition> simplified_conditions(std::vector<ir::Condition> conditions, Rewriter& rewriter,
                                                 Effort& effort) {
  const auto simplify = [&](FlatTerm& side, const ir::Condition& fact) {
    effort.spend(side.size());
    for (std::size_t at = 0; at < side.size(); ++at) {
      if (!same(subterm(side, at), fact.left)) continue;
      side = replaced(side, at, fact.right, effort);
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
                         Effort& effort) {
  for (RuleId outer = 0; outer < rules.size(); ++outer) {
    for (std::size_t at = 0; at < rules[outer].left.size(); ++at) {
      for (const RuleId inner : index.unifying(subterm(rules[outer].left, at), effort)) {
        if (at == 0 && inner <= outer) continue;
        effort.spend(64);
        if (auto pair = overlap(rules, outer, at, inner, effort)) pairs.push_back(std::move(*pair));
      }
    }
  }
}

bool is_infeasible(const CriticalPair& pair, Rewriter& rewriter, Effort& effort) {
  // Each condition says of two terms that they meet, or that they do not. Among confluent terms, that is transitive.
  std::vector<std::pair<FlatTerm, FlatTerm>> meeting;
  std::vector<std::pair<FlatTerm, FlatTerm>> apart;
  for (const auto& [kind, left, right] : simplified_conditions(pair.conditions, rewriter, effort)) {
    auto& facts = kind == ir::Condition::Kind::unequal ? apart : meeting;
    facts.emplace_back(left, right);
    facts.emplace_back(right, left);
  }
  const auto cannot_meet = [&](FlatView a, FlatView b) { return clash(rewriter.cap(a), rewriter.cap(b), effort); };
  for (const auto& fact : apart) {
    effort.spend(meeting.size());
    if (fact.first == fact.second || std::ranges::count(meeting, fact) > 0) return true;
  }
  for (const auto& [a, b] : meeting) {
    effort.spend(meeting.size());
    if (cannot_meet(a, b)) return true;
    for (const auto& [c, d] : meeting) {
      if (a == c && cannot_meet(b, d)) return true;
    }
  }
  return false;
}

}  // namespace pleach::internal::trs::analysis
