// Confluence: YES by orthogonality or by Newman's lemma, and NO by finding a term with two non-joinable reducts.
//
// For conditional rules, Newman's lemma becomes an induction on the order that proves termination. The terms of a
// condition are smaller than the redex, so they are confluent, and whether the condition holds depends only on their
// normal forms. For ARI's oriented conditions, this also requires that no rule can rewrite a condition's pattern
// (Avenhaus and Loria-Saenz).
#include "trs/analysis/analysis.hpp"
#include "trs/analysis/critical_pairs.hpp"
#include "trs/analysis/examples.hpp"
#include "trs/analysis/formatter.hpp"

namespace pleach::internal::trs::analysis {
namespace {

class ConfluenceProver {
 public:
  explicit ConfluenceProver(const Spec& spec)
      : spec_(spec),
        rules_(spec.system.rules),
        path_(spec.sources[0]->path),
        formatter_(spec, spec.system.symbols),
        rewriter_(rules_, fuel_),
        has_conditions_(std::ranges::any_of(rules_, [](const ir::Rule& rule) { return !rule.conditions.empty(); })) {}

  Verdict run() && {
    const auto has_extra_variable = [](const ir::Rule& rule) { return extra_variable(rule).has_value(); };
    if (const auto rule = std::ranges::find_if(rules_, has_extra_variable); rule != rules_.end()) {
      try_extra_variables();
      if (counterexample_) return no();
      return {Answer::maybe,
              formatted("{} may not be confluent: the rule at {} builds a variable that it never matches.\n", path_,
                        place_of(rule->span))};
    }
    const bool has_all_pairs =
        fuel_.within(20'000'000, [&] { find_critical_pairs(rules_, rewriter_.index(), pairs_, fuel_); });
    if (has_all_pairs && is_orthogonal()) {
      return yes(pairs_.empty() ? "it is orthogonal, with linear left sides that do not overlap"
                                : "it is weakly orthogonal, with linear left sides that agree where they overlap");
    }
    std::vector<const CriticalPair*> open;
    for (const CriticalPair& pair : pairs_) open.push_back(&pair);
    // Try the cheap tests on every critical pair first, so that one hard pair cannot use up the fuel of the others.
    std::erase_if(open, [&](const CriticalPair* pair) {
      return passes(200'000, [&] { return is_infeasible(*pair, rewriter_, fuel_); }) ||
             passes(200'000, [&] { return joins_by_simplifying(*pair); });
    });
    std::erase_if(open,
                  [&](const CriticalPair* pair) { return passes(1'000'000, [&] { return joins_by_search(*pair); }); });
    if (!counterexample_ && has_conditions_) try_examples(open);

    std::string obstacle = "it was not proved to terminate";
    if (!has_all_pairs) {
      obstacle = "its critical pairs are too many or too large";
    } else if (!open.empty()) {
      obstacle =
          fuel_.is_spent() ? "the search reached its limit" : "no join was found, and no proof that there is none";
    } else if (!passes(SIZE_MAX, [&] { return has_irreducible_patterns(); })) {
      obstacle = "a rule may rewrite the pattern in a condition";
    } else if (const Verdict proof = counterexample_ ? Verdict{Answer::maybe, ""} : prove_termination(spec_);
               proof.answer == Answer::yes) {
      return yes("it terminates, and is locally confluent", describe_pairs(open) + proof.reason);
    }
    // Without termination, joinable critical pairs prove nothing, so search their reducts for a counterexample too.
    for (const CriticalPair& pair : pairs_) {
      if (!counterexample_ && pair.conditions.empty()) passes(200'000, [&] { return joins_by_search(pair); });
    }
    if (spec_.language != Language::rec) fuel_.within(5'000'000, [&] { try_repeated_variables(); });
    Verdict verdict =
        counterexample_ ? no() : Verdict{Answer::maybe, formatted("{} may not be confluent: {}.\n", path_, obstacle)};
    if (has_all_pairs || !open.empty()) verdict.reason += describe_pairs(open);
    return verdict;
  }

 private:
  /// A counterexample to confluence: a term, and two of its reducts that have no common reduct.
  struct Counterexample {
    FlatTerm term;
    FlatTerm left;
    FlatTerm right;
    bool has_normal_forms;
  };

  /// The reducts of a term that have been found so far, in breadth-first order.
  struct Reducts {
    std::vector<FlatTerm> terms;
    TermSet set;
    bool is_complete = true;
  };

  /// Runs `test` with at most `steps` of fuel. Returns false if the test fails or the fuel runs out.
  template <typename Test>
  bool passes(std::size_t steps, const Test& test) {
    bool result = false;
    fuel_.within(steps, [&] { result = test(); });
    return result;
  }

  /// Whether the system is weakly orthogonal. A conditional system must have no critical pairs, and each condition must
  /// match a linear constructor pattern with fresh variables (Suzuki, Middeldorp and Ida).
  [[nodiscard]] bool is_orthogonal() const {
    const auto by_symbol = spec_.system.rules_by_symbol();
    const auto is_constructor = [&](const FlatNode& node) { return !is_symbol(node) || by_symbol[node.value].empty(); };
    for (const ir::Rule& rule : rules_) {
      FlatTerm patterns = rule.left;
      for (const ir::Condition& condition : rule.conditions) {
        if (condition.kind != ir::Condition::Kind::match || !std::ranges::all_of(condition.right, is_constructor))
          return false;
        patterns.insert(patterns.end(), condition.right.begin(), condition.right.end());
      }
      if (!is_linear(patterns)) return false;
    }
    return std::ranges::all_of(
        pairs_, [&](const CriticalPair& pair) { return !has_conditions_ && pair.by_outer == pair.by_inner; });
  }

  bool has_irreducible_patterns() {
    for (const ir::Rule& rule : rules_) {
      for (const auto& [kind, left, right] : rule.conditions) {
        for (std::size_t at = 0; at < right.size() && kind == ir::Condition::Kind::match; ++at) {
          if (!rewriter_.index().unifying(subterm(right, at), fuel_).empty()) return false;
        }
      }
    }
    return true;
  }

  /// Whether both sides of the critical pair rewrite to the same term along one rewrite sequence each. If the two
  /// results provably cannot be joined, records them as a counterexample.
  bool joins_by_simplifying(const CriticalPair& pair) {
    if (pair.by_outer == pair.by_inner) return true;
    const std::vector ends{rewriter_.simplified(pair.by_outer, pair.conditions),
                           rewriter_.simplified(pair.by_inner, pair.conditions)};
    if (pair.conditions.empty()) find_counterexample(pair.peak, ends);
    return ends[0] == ends[1];
  }

  Reducts reducts_of(const FlatTerm& term, Rewriter::Assumptions assumed) {
    constexpr std::size_t most_reducts = 200;
    Reducts found{{term}, {term}};
    std::size_t next = 0;
    fuel_.within(80'000, [&] {
      for (; next < found.terms.size() && found.terms.size() < most_reducts; ++next) {
        Rewriter::Steps steps = rewriter_.steps(found.terms[next], assumed);
        found.is_complete = found.is_complete && steps.is_complete;
        for (FlatTerm& reduct : steps.reducts) {
          if (found.set.insert(reduct).second) found.terms.push_back(std::move(reduct));
        }
      }
    });
    found.is_complete = found.is_complete && next == found.terms.size();
    return found;
  }

  /// Whether a breadth-first search finds a common reduct of the two sides of the critical pair. Records any
  /// counterexample to confluence that the search finds.
  bool joins_by_search(const CriticalPair& pair) {
    Reducts left = reducts_of(pair.by_outer, pair.conditions);
    const Reducts right = reducts_of(pair.by_inner, pair.conditions);
    const bool joins = std::ranges::any_of(right.terms, [&](const FlatTerm& term) { return left.set.contains(term); });
    if (!pair.conditions.empty()) return joins;
    left.terms.insert(left.terms.end(), right.terms.begin(), right.terms.end());
    find_counterexample(pair.peak, std::move(left.terms));
    if (!counterexample_ && !joins && left.is_complete && right.is_complete)
      counterexample_ = {pair.peak, pair.by_outer, pair.by_inner, false};
    return joins;
  }

  /// Records a counterexample if two of the `reducts` of `term` differ in a part that no rule can ever rewrite (see
  /// Rewriter::cap), since those two cannot be joined. Two distinct normal forms are the easiest counterexample to
  /// read, so they replace any other.
  void find_counterexample(FlatView term, std::vector<FlatTerm> reducts) {
    if (counterexample_ && counterexample_->has_normal_forms) return;
    if (reducts.size() > 2) std::ranges::stable_sort(reducts, {}, &FlatTerm::size);
    fuel_.within(300'000, [&] { compare_caps(term, reducts); });
  }

  void compare_caps(FlatView term, const std::vector<FlatTerm>& reducts) {
    std::vector<FlatTerm> caps;
    for (const FlatTerm& reduct : reducts) {
      const FlatTerm& cap = caps.emplace_back(rewriter_.cap(frozen(reduct)));
      for (std::size_t i = 0; i + 1 < caps.size() && !is_variable(cap[0]); ++i) {
        if (!clash(caps[i], cap, fuel_)) continue;
        const bool are_normal = variable_limit(caps[i]) == 0 && variable_limit(cap) == 0;
        if (!counterexample_ || are_normal)
          counterexample_ = {{term.begin(), term.end()}, reducts[i], reduct, are_normal};
        if (are_normal) return;
      }
    }
  }

  /// Looks for a counterexample among small instances of `open`, the critical pairs that were not joined. A condition
  /// can be evaluated only on an instance.
  void try_examples(const std::vector<const CriticalPair*>& open) {
    const Signature signature = signature_of(spec_);
    Examples examples(signature, spec_.language != Language::rec, fuel_);
    for (const CriticalPair* pair : open) {
      const auto is_counterexample = [&](FlatView term) {
        fuel_.within(50'000, [&] {
          const auto outer = rewriter_.apply(rules_[pair->outer], term);
          const auto inner = outer ? rewriter_.apply(rules_[pair->inner], subterm(term, pair->at)) : std::nullopt;
          if (!inner) return;
          find_counterexample(
              term, {rewriter_.evaluate(*outer), rewriter_.evaluate(replaced(term, pair->at, *inner, fuel_))});
        });
        return counterexample_.has_value();
      };
      if (passes(1'000'000, [&] { return examples.find(pair->peak, 200, is_counterexample).has_value(); })) return;
      if (spec_.language != Language::rec && is_counterexample(pair->peak)) return;
    }
  }

  /// Looks for counterexamples that come from non-left-linear rules. Rewriting one argument of f(x, x) can destroy the
  /// match permanently, and no critical pair shows that. The terms that are tried may be ill-sorted.
  void try_repeated_variables() {
    for (const ir::Rule& rule : rules_) {
      if (is_linear(rule.left)) continue;
      for (const ir::Rule& inner : rules_) {
        if (counterexample_) return;
        Bindings bindings;
        for (std::uint32_t variable = 0; variable < rule.variable_count; ++variable) bindings[variable] = inner.left;
        const FlatTerm term = instantiate(rule.left, bindings, fuel_);
        find_counterexample(term, reducts_of(term, {}).terms);
      }
    }
  }

  /// Looks for counterexamples that come from a variable that a rule uses but never binds, which critical pairs miss.
  /// In f(x) -> g(y), y may stand for any term, so one redex has many reducts.
  void try_extra_variables() {
    for (const ir::Rule& rule : rules_) {
      const std::optional<std::uint32_t> extra = extra_variable(rule);
      if (counterexample_ || !extra || !rule.conditions.empty()) continue;
      FlatTerm other = rule.right;
      std::ranges::replace(other, variable_node(*extra), variable_node(rule.variable_count));
      find_counterexample(rule.left, {rule.right, other});
    }
  }

  [[nodiscard]] Verdict yes(std::string_view why, std::string_view more = "") const {
    return {Answer::yes, formatted("{} is confluent: {}.\n{}", path_, why, more)};
  }

  [[nodiscard]] Verdict no() const {
    std::vector terms{formatter_.term(counterexample_->term), formatter_.term(counterexample_->left),
                      formatter_.term(counterexample_->right)};
    return {Answer::no,
            formatted("{} is not confluent: this term has {}.\n  {}\n  ->* {}\n  ->* {}\n", path_,
                      counterexample_->has_normal_forms ? "two normal forms" : "two reducts that can never meet",
                      terms[0], terms[1], terms[2]),
            terms};
  }

  /// Describes the critical pairs for the report. `open` holds those that were not joined.
  [[nodiscard]] std::string describe_pairs(const std::vector<const CriticalPair*>& open) const {
    if (pairs_.empty()) return "It has no critical pairs.\n";
    if (open.empty()) {
      return formatted("Every critical pair joins{}.\n", has_conditions_ ? ", or has conditions that cannot hold" : "");
    }
    return formatted("{} of {} did not join:\n", open.size(), counted(pairs_.size(), "critical pair")) +
           listed(open.size(), [&](std::size_t i) {
             const CriticalPair& pair = *open[i];
             std::vector<std::string> conditions;
             for (const ir::Condition& condition : pair.conditions)
               conditions.push_back(formatter_.condition(condition));
             return formatted("  {}{}\n    -> {}  by {}\n    -> {}  by {}\n", formatter_.term(pair.peak),
                              conditions.empty() ? "" : " if " + joined(conditions, ", "),
                              formatter_.term(pair.by_outer), place_of(rules_[pair.outer].span),
                              formatter_.term(pair.by_inner), place_of(rules_[pair.inner].span));
           });
  }

  const Spec& spec_;
  const std::vector<ir::Rule>& rules_;
  const std::string& path_;
  Formatter formatter_;
  Fuel fuel_{100'000'000};
  Rewriter rewriter_;
  bool has_conditions_;
  std::vector<CriticalPair> pairs_;
  std::optional<Counterexample> counterexample_;
};

}  // namespace

Verdict confluence(const Spec& spec) { return ConfluenceProver(spec).run(); }

}  // namespace pleach::internal::trs::analysis
