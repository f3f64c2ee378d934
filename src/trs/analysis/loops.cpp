#include "trs/analysis/loops.hpp"

#include <map>

#include "trs/analysis/pattern_index.hpp"

namespace pleach::internal::trs::analysis {
namespace {

class LoopSearch {
 public:
  LoopSearch(std::span<const ir::Rule> rules, Fuel& fuel) : rules_(rules), index_(rules), fuel_(fuel) {}

  std::optional<Derivation> run(const std::vector<bool>& may_loop) && {
    for (RuleId id = 0; id < rules_.size(); ++id) {
      if (const auto extra = rules_[id].conditions.empty() ? extra_variable(rules_[id]) : std::nullopt) {
        return loop_through(*extra, id);
      }
    }
    for (RuleId id = 0; id < rules_.size() && !loop_; ++id) {
      if (may_loop[id] && rules_[id].conditions.empty()) consider({{rules_[id].left, rules_[id].right}, {id}});
    }
    while (!loop_ && !pending_.empty()) narrow(pending_.extract(pending_.begin()).mapped());
    return std::move(loop_);
  }

 private:
  static void renumber(Derivation& derivation) {
    std::vector<FlatTerm*> terms;
    for (FlatTerm& term : derivation.terms) terms.push_back(&term);
    renumber_variables(terms);
  }

  /// Returns the one-step loop of rule `id`, whose right side has a variable, `extra`, that the left side does not
  /// bind. The loop substitutes the rule's own left side for that variable.
  Derivation loop_through(std::uint32_t extra, RuleId id) {
    const ir::Rule& rule = rules_[id];
    return {{rule.left, resolve(rule.right, {{extra, rule.left}}, fuel_)}, {id}};
  }

  Derivation instance(const Derivation& derivation, const Bindings& bindings) {
    Derivation result{{}, derivation.rules};
    for (const FlatTerm& term : derivation.terms) result.terms.push_back(resolve(term, bindings, fuel_));
    return result;
  }

  void consider(Derivation derivation) {
    renumber(derivation);
    const FlatTerm& first = derivation.terms.front();
    const FlatTerm& last = derivation.terms.back();
    FlatTerm ends = first;
    ends.insert(ends.end(), last.begin(), last.end());
    const std::size_t cost = ends.size() + 2 * derivation.rules.size();
    fuel_.spend(64 + 4 * ends.size());
    if (!seen_.insert(std::move(ends)).second) return;
    for (std::size_t at = 0; at < last.size(); ++at) {
      if (head_of(last[at]) != head_of(first[0])) continue;
      if (Bindings bindings; match(first, subterm(last, at), bindings, fuel_)) {
        loop_ = std::move(derivation);
        return;
      }
      if (const auto bindings = unifier(first, subterm(last, at), fuel_)) {
        renumber(loop_.emplace(instance(derivation, *bindings)));
        return;
      }
    }
    pending_.emplace(cost, std::move(derivation));
  }

  void narrow(const Derivation& derivation) {
    const FlatTerm& last = derivation.terms.back();
    const std::uint32_t offset = variable_limit(derivation.terms.front());
    for (std::size_t at = 0; at < last.size(); ++at) {
      for (const RuleId id : index_.unifying(subterm(last, at), fuel_)) {
        if (loop_) return;
        if (!rules_[id].conditions.empty()) continue;
        const FlatTerm left = shifted(rules_[id].left, offset);
        const auto bindings = unifier(subterm(last, at), left, fuel_);
        if (!bindings) continue;
        Derivation longer = instance(derivation, *bindings);
        const FlatTerm next = replaced(last, at, shifted(rules_[id].right, offset), fuel_);
        longer.terms.push_back(resolve(next, *bindings, fuel_));
        longer.rules.push_back(id);
        consider(std::move(longer));
      }
    }
  }

  std::span<const ir::Rule> rules_;
  PatternIndex index_;
  Fuel& fuel_;
  std::multimap<std::size_t, Derivation> pending_;
  TermSet seen_;
  std::optional<Derivation> loop_;
};

}  // namespace

std::optional<Derivation> find_loop(std::span<const ir::Rule> rules, const std::vector<bool>& may_loop, Fuel& fuel) {
  return LoopSearch(rules, fuel).run(may_loop);
}

}  // namespace pleach::internal::trs::analysis
