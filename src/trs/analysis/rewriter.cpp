#include "trs/analysis/rewriter.hpp"

namespace pleach::internal::trs::analysis {
namespace {

/// evaluate() is recursive. Beyond this depth it gives up, as if the fuel had run out.
constexpr std::size_t max_evaluation_depth = 200;

}  // namespace

Rewriter::Steps Rewriter::steps(FlatView term, Assumptions assumed, std::size_t most) {
  Steps found;
  for (std::size_t at = term.size(); at-- > 0;) {
    for (const RuleId id : index_.matching(subterm(term, at), fuel_)) {
      const ir::Rule& rule = rules_[id];
      Bindings bindings;
      if (!match(rule.left, subterm(term, at), bindings, fuel_)) continue;
      const auto is_assumed = [&](const ir::Condition& condition) {
        return !assumed.empty() && is_among(instantiate(condition, bindings, fuel_), assumed);
      };
      if (!std::ranges::all_of(rule.conditions, is_assumed)) {
        found.is_complete = false;
        continue;
      }
      found.reducts.push_back(replaced(term, at, instantiate(rule.right, bindings, fuel_), fuel_));
      if (found.reducts.size() == most) return {std::move(found.reducts), false};
    }
  }
  return found;
}

FlatTerm Rewriter::simplified(FlatTerm term, Assumptions assumed) {
  for (Steps next; !(next = steps(term, assumed, 1)).reducts.empty();) term = std::move(next.reducts[0]);
  return term;
}

FlatTerm Rewriter::cap(FlatView term) {
  fuel_.spend(term.size());
  // The result is filled from the back, so when a node is reached, the results for its arguments directly follow it.
  FlatTerm result(term.size());
  std::size_t start = term.size();
  for (std::size_t at = term.size(); at-- > 0;) {
    FlatNode& node = result[--start] = term[at];
    node.size = 1;
    for_each_argument(term, at, [&](std::uint32_t, std::size_t) { node.size += result[start + node.size].size; });
    const FlatView capped = subterm(result, start);
    const auto may_apply = [&](RuleId id) { return unifier(rules_[id].left, capped, fuel_).has_value(); };
    if (is_variable(node) || std::ranges::any_of(index_.unifying(capped, fuel_), may_apply)) {
      start += node.size - 1;
      result[start] = variable_node(next_fresh_++);
    }
  }
  return {result.begin() + static_cast<std::ptrdiff_t>(start), result.end()};
}

FlatTerm Rewriter::evaluate(FlatView term) { return evaluate(term, 0); }

std::optional<FlatTerm> Rewriter::apply(const ir::Rule& rule, FlatView term) { return apply(rule, term, 0); }

FlatTerm Rewriter::evaluate(FlatView term, std::size_t depth) {
  if (depth > max_evaluation_depth) throw Fuel::Exhausted();
  for (std::optional<FlatTerm> reduct;; term = *reduct) {
    FlatTerm call{term[0]};
    for_each_argument(term, 0, [&](std::uint32_t, std::size_t place) {
      const FlatTerm value = evaluate(subterm(term, place), depth + 1);
      call.insert(call.end(), value.begin(), value.end());
    });
    call[0].size = static_cast<std::uint32_t>(call.size());
    fuel_.spend(8 + call.size());
    reduct.reset();
    for (const RuleId id : index_.matching(call, fuel_)) {
      reduct = apply(rules_[id], call, depth);
      if (reduct) break;
    }
    if (reduct) continue;
    if (on_normal_form_) on_normal_form_(call);
    return call;
  }
}

std::optional<FlatTerm> Rewriter::apply(const ir::Rule& rule, FlatView term, std::size_t depth) {
  Bindings bindings;
  if (!match(rule.left, term, bindings, fuel_)) return std::nullopt;
  const auto value_of = [&](FlatView side) { return evaluate(instantiate(side, bindings, fuel_), depth + 1); };
  std::vector<FlatTerm> values;  // Keeps alive the terms that `bindings` points into.
  for (const auto& [kind, left, right] : rule.conditions) {
    const FlatTerm& value = values.emplace_back(value_of(left));
    const bool holds = kind == ir::Condition::Kind::match
                           ? match(right, value, bindings, fuel_)
                           : (value == value_of(right)) == (kind == ir::Condition::Kind::equal);
    if (!holds) return std::nullopt;
  }
  return instantiate(rule.right, bindings, fuel_);
}

}  // namespace pleach::internal::trs::analysis
