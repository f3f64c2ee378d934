// Rewrites small terms that may contain variables, for the analyses.
//
// The engines cannot be used for this: they follow only one rewrite sequence, have no variables, and do not count fuel.
#pragma once

#include <functional>

#include "trs/analysis/pattern_index.hpp"

namespace pleach::internal::trs::analysis {

class Rewriter {
 public:
  using Assumptions = std::span<const ir::Condition>;

  Rewriter(std::span<const ir::Rule> rules, Fuel& fuel) : rules_(rules), index_(rules), fuel_(fuel) {}

  [[nodiscard]] const PatternIndex& index() const { return index_; }

  // steps() and simplified() use a conditional rule only if all its conditions are among `assumed`. Such a step is
  // possible in every instance of the term that satisfies `assumed`.

  struct Steps {
    std::vector<FlatTerm> reducts = {};
    bool is_complete = true;  // False if a matching rule was skipped, so that the term may have more reducts.
  };

  /// Returns up to `most` one-step reducts of `term`, inner redexes first. It skips a rule with a condition that is not
  /// among `assumed`.
  [[nodiscard]] Steps steps(FlatView term, Assumptions assumed, std::size_t most = SIZE_MAX);

  /// Rewrites `term`, always taking the first reduct from steps(), until there is none. Returns the last term.
  [[nodiscard]] FlatTerm simplified(FlatTerm term, Assumptions assumed = {});

  /// Returns `term` with a fresh variable for each variable and each subterm that might be rewritten (TCAP in the
  /// literature). Every reduct of every instance of `term` is an instance of the result.
  [[nodiscard]] FlatTerm cap(FlatView term);

  // evaluate() and apply() decide conditions as `reduce` does, and treat variables as constants.

  /// Returns the innermost normal form of `term`.
  [[nodiscard]] FlatTerm evaluate(FlatView term);

  /// Applies `rule` once, at the root of `term`. Returns nothing if the rule does not match or a condition fails.
  [[nodiscard]] std::optional<FlatTerm> apply(const ir::Rule& rule, FlatView term);

  /// Sets a callback for each term that evaluation finds to be a normal form.
  void set_normal_form_callback(std::function<void(FlatView)> on_normal_form) {
    on_normal_form_ = std::move(on_normal_form);
  }

 private:
  FlatTerm evaluate(FlatView term, std::size_t depth);
  std::optional<FlatTerm> apply(const ir::Rule& rule, FlatView term, std::size_t depth);

  std::span<const ir::Rule> rules_;
  PatternIndex index_;
  Fuel& fuel_;
  std::uint32_t next_fresh_ = 1U << 30;  // The next fresh variable for cap(). No rule has so high a number.
  std::function<void(FlatView)> on_normal_form_;
};

}  // namespace pleach::internal::trs::analysis
