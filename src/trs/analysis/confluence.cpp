// Confluence: YES by orthogonality or by Newman's lemma, and NO by two reducts of one term that can never meet.
//
// With conditions, Newman's lemma is an induction along the order that proves termination. The terms of a condition lie
// below the redex, so they are confluent, and whether the condition holds depends only on their normal forms. In ARI
// that needs patterns that no rule can rewrite (Avenhaus and Loria-Saenz).
#include "trs/analysis/analysis.hpp"
#include "trs/analysis/critical_pairs.hpp"
#include "trs/analysis/examples.hpp"
#include "trs/analysis/wording.hpp"

namespace pleach::internal::trs::analysis {
namespace {

class ConfluenceProver {
 public:
  explicit ConfluenceProver(const Spec& spec)
      : spec_(spec),
        rules_(spec.system.rules),
        path_(spec.sources[0]->path),
        wording_(spec, spec.system.symbols),
        rewriter_(rules_, effort_),
        has_conditions_(std::ranges::any_of(rules_, [](const ir::Rule& rule) { return !rule.conditions.empty(); })) {}

  Verdict run() && {
    const auto has_extra_variable = [](const ir::Rule& rule) { return extra_variable(rule).has_value(); };
    if (const auto rule = std::ranges::find_if(rules_, has_extra_variable); rule != rules_.end()) {
      try_extra_variables();
      if (fork_) return no();
      return {Answer::maybe,
              formatted("{} may not be confluent: the rule at {} builds a variable that it never matches.\n", path_,
                        place_of(rule->span))};
    }
    const bool has_all_pairs =
        effort_.within(20'000'000, [&] { find_critical_pairs(rules_, rewriter_.index(), pairs_, effort_); });
    if (has_all_pairs && is_orthogonal()) {
      return yes(pairs_.empty() ? "it is orthogonal, with linear left sides that do not overlap"
                                : "it is weakly orthogonal, with linear left sides that agree where they overlap");
    }
    std::vector<const CriticalPair*> open;
    for (const CriticalPair& pair : pairs_) open.push_back(&pair);
    // The cheap way first, so that one hard pair cannot starve the rest.
    std::erase_if(open, [&](const CriticalPair* pair) {
      return passes(200'000, [&] { return is_infeasible(*pair, rewriter_, effort_); }) ||
             passes(200'000, [&] { return simplifies_alike(*pair); });
    });
    std::erase_if(open, [&](const CriticalPair* pair) { return passes(1'000'000, [&] { return explore(*pair); }); });
    if (!fork_ && has_conditions_) try_examples(open);

    std::string doubt = "it was not proved to terminate";
    if (!has_all_pairs) {
      doubt = "its critical pairs are too many or too large";
    } else if (!open.empty()) {
      doubt =
          effort_.is_spent() ? "the search reached its limit" : "no join was found, and no proof that there is none";
    } else if (!passes(SIZE_MAX, [&] { return has_irreducible_patterns(); })) {
      doubt = "a rule may rewrite the pattern in a condition";
    } else if (const Verdict proof = fork_ ? Verdict{Answer::maybe, ""} : prove_termination(spec_);
               proof.answer == Answer::yes) {
      return yes("it terminates, and is locally confluent", account_of(open) + proof.reason);
    }
    // Without termination, even a pair that joins may also lead elsewhere.
    for (const CriticalPair& pair : pairs_) {
      if (!fork_ && pair.conditions.empty()) passes(200'000, [&] { return explore(pair); });
    }
    if (spec_.language != Language::rec) effort_.within(5'000'000, [&] { try_repeated_variables(); });
    Verdict verdict = fork_ ? no() : Verdict{Answer::maybe, formatted("{} may not be confluent: {}.\n", path_, doubt)};
    if (has_all_pairs || !open.empty()) verdict.reason += account_of(open);
    return verdict;
  }

 private:
  /// A term, and two of its reducts that have none in common.
  struct Fork {
    FlatTerm term;
    FlatTerm left;
    FlatTerm right;
    bool has_normal_forms;
  };

  /// Some of the reducts of a term, the nearest first.
  struct Reducts {
    std::vector<FlatTerm> terms;
    TermSet set;
    bool are_all = true;
  };

  template <typename Test>
  bool passes(std::size_t steps, const Test& test) {
    bool result = false;
    effort_.within(steps, [&] { result = test(); });
    return result;
  }

  /// With conditions, after Suzuki, Middeldorp and Ida: each matches a linear constructor term with new variables.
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
          if (!rewriter_.index().unifying(subterm(right, at), effort_).empty()) return false;
        }
      }
    }
    return true;
  }

  bool simplifies_alike(const CriticalPair& pair) {
    if (pair.by_outer == pair.by_inner) return true;
    const std::vector ends{rewriter_.simplified(pair.by_outer, pair.conditions),
                           rewriter_.simplified(pair.by_inner, pair.conditions)};
    if (pair.conditions.empty()) look_for_fork(pair.peak, ends);
    return ends[0] == ends[1];
  }

  Reducts reducts_of(const FlatTerm& term, Rewriter::Assumptions assumed) {
    constexpr std::size_t most_reducts = 200;
    Reducts found{{term}, {term}};
    std::size_t next = 0;
    effort_.within(80'000, [&] {
      for (; next < found.terms.size() && found.terms.size() < most_reducts; ++next) {
        Rewriter::Steps steps = rewriter_.steps(found.terms[next], assumed);
        found.are_all = found.are_all && steps.are_all;
        for (FlatTerm& reduct : steps.reducts) {
          if (found.set.insert(reduct).second) found.terms.push_back(std::move(reduct));
        }
      }
    });
    found.are_all = found.are_all && next == found.terms.size();
    return found;
  }

  /// Whether the pair joins, by a search in breadth.
  bool explore(const CriticalPair& pair) {
    Reducts left = reducts_of(pair.by_outer, pair.conditions);
    const Reducts right = reducts_of(pair.by_inner, pair.conditions);
    const bool joins = std::ranges::any_of(right.terms, [&](const FlatTerm& term) { return left.set.contains(term); });
    if (!pair.conditions.empty()) return joins;
    left.terms.insert(left.terms.end(), right.terms.begin(), right.terms.end());
    look_for_fork(pair.peak, std::move(left.terms));
    if (!fork_ && !joins && left.are_all && right.are_all) fork_ = {pair.peak, pair.by_outer, pair.by_inner, false};
    return joins;
  }

  /// Two terms cannot meet if their caps clash. Different normal forms are the plainest case, and are preferred.
  void look_for_fork(FlatView term, std::vector<FlatTerm> reducts) {
    if (fork_ && fork_->has_normal_forms) return;
    if (reducts.size() > 2) std::ranges::stable_sort(reducts, {}, &FlatTerm::size);
    effort_.within(300'000, [&] { compare_caps(term, reducts); });
  }

  void compare_caps(FlatView term, const std::vector<FlatTerm>& reducts) {
    std::vector<FlatTerm> caps;
    for (const FlatTerm& reduct : reducts) {
      const FlatTerm& cap = caps.emplace_back(rewriter_.cap(frozen(reduct)));
      for (std::size_t i = 0; i + 1 < caps.size() && !is_variable(cap[0]); ++i) {
        if (!clash(caps[i], cap, effort_)) continue;
        const bool are_normal = variable_limit(caps[i]) == 0 && variable_limit(cap) == 0;
        if (!fork_ || are_normal) fork_ = {{term.begin(), term.end()}, reducts[i], reduct, are_normal};
        if (are_normal) return;
      }
    }
  }

  /// Conditions can be decided only on instances.
  void try_examples(const std::vector<const CriticalPair*>& open) {
    const Signature signature = signature_of(spec_);
    Examples examples(signature, spec_.language != Language::rec, effort_);
    for (const CriticalPair* pair : open) {
      const auto forks = [&](FlatView term) {
        effort_.within(50'000, [&] {
          const auto outer = rewriter_.apply(rules_[pair->outer], term);
          const auto inner = outer ? rewriter_.apply(rules_[pair->inner], subterm(term, pair->at)) : std::nullopt;
          if (!inner) return;
          look_for_fork(term,
                        {rewriter_.evaluate(*outer), rewriter_.evaluate(replaced(term, pair->at, *inner, effort_))});
        });
        return fork_.has_value();
      };
      if (passes(1'000'000, [&] { return examples.find(pair->peak, 200, forks).has_value(); })) return;
      if (spec_.language != Language::rec && forks(pair->peak)) return;
    }
  }

  /// A step below a repeated variable is no critical pair, yet it can spoil the match for good. This ignores sorts.
  void try_repeated_variables() {
    for (const ir::Rule& rule : rules_) {
      if (is_linear(rule.left)) continue;
      for (const ir::Rule& inner : rules_) {
        if (fork_) return;
        Bindings bindings;
        for (std::uint32_t variable = 0; variable < rule.variable_count; ++variable) bindings[variable] = inner.left;
        const FlatTerm term = instantiate(rule.left, bindings, effort_);
        look_for_fork(term, reducts_of(term, {}).terms);
      }
    }
  }

  /// Such a variable may stand for any term, so its rule gives a term different reducts. Critical pairs miss that.
  void try_extra_variables() {
    for (const ir::Rule& rule : rules_) {
      const std::optional<std::uint32_t> extra = extra_variable(rule);
      if (fork_ || !extra || !rule.conditions.empty()) continue;
      FlatTerm other = rule.right;
      std::ranges::replace(other, variable_node(*extra), variable_node(rule.variable_count));
      look_for_fork(rule.left, {rule.right, other});
    }
  }

  [[nodiscard]] Verdict yes(std::string_view why, std::string_view more = "") const {
    return {Answer::yes, formatted("{} is confluent: {}.\n{}", path_, why, more)};
  }

  [[nodiscard]] Verdict no() const {
    std::vector terms{wording_.term(fork_->term), wording_.term(fork_->left), wording_.term(fork_->right)};
    return {Answer::no,
            formatted("{} is not confluent: this term has {}.\n  {}\n  ->* {}\n  ->* {}\n", path_,
                      fork_->has_normal_forms ? "two normal forms" : "two reducts that can never meet", terms[0],
                      terms[1], terms[2]),
            terms};
  }

  [[nodiscard]] std::string account_of(const std::vector<const CriticalPair*>& open) const {
    if (pairs_.empty()) return "It has no critical pairs.\n";
    if (open.empty()) {
      return formatted("Every critical pair joins{}.\n", has_conditions_ ? ", or has conditions that cannot hold" : "");
    }
    return formatted("{} of {} did not join:\n", open.size(), counted(pairs_.size(), "critical pair")) +
           listed(open.size(), [&](std::size_t i) {
             const CriticalPair& pair = *open[i];
             std::vector<std::string> conditions;
             for (const ir::Condition& condition : pair.conditions) conditions.push_back(wording_.condition(condition));
             return formatted("  {}{}\n    -> {}  by {}\n    -> {}  by {}\n", wording_.term(pair.peak),
                              conditions.empty() ? "" : " if " + joined(conditions, ", "), wording_.term(pair.by_outer),
                              place_of(rules_[pair.outer].span), wording_.term(pair.by_inner),
                              place_of(rules_[pair.inner].span));
           });
  }

  const Spec& spec_;
  const std::vector<ir::Rule>& rules_;
  const std::string& path_;
  Wording wording_;
  Effort effort_{100'000'000};
  Rewriter rewriter_;
  bool has_conditions_;
  std::vector<CriticalPair> pairs_;
  std::optional<Fork> fork_;
};

}  // namespace

Verdict confluence(const Spec& spec) { return ConfluenceProver(spec).run(); }

}  // namespace pleach::internal::trs::analysis
