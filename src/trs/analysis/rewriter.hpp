// Rewriting of small terms that may hold variables: steps that are certain, what no step can change, and evaluation.
//
// The engines cannot serve here. They take one path only, know no variables, and cannot be stopped by an Effort.
#pragma once

#include <functional>

#include "trs/analysis/pattern_index.hpp"

namespace pleach::internal::trs::analysis {

class Rewriter {
 public:
  using Assumptions = std::span<const ir::Condition>;

  Rewriter(std::span<const ir::Rule> rules, Effort& effort) : rules_(rules), index_(rules), effort_(effort) {}

  [[nodiscard]] const PatternIndex& index() const { return index_; }

  // A step is certain if each condition of its rule is assumed. It can then be taken in every instance of the term.

  struct Steps {
    std::vector<FlatTerm> reducts = {};
    bool are_all = true;  // No other rule matches.
  };

  /// Up to `most` certain steps, inner ones first.
  [[nodiscard]] Steps steps(FlatView term, Assumptions assumed, std::size_t most = SIZE_MAX);

  /// Takes certain steps until there is none.
  [[nodiscard]] FlatTerm simplified(FlatTerm term, Assumptions assumed = {});

  /// The top of `term` that no rewriting of an instance can change, with a fresh variable for each other part.
  /// Every reduct of every instance is an instance of it.
  [[nodiscard]] FlatTerm cap(FlatView term);

  // These decide conditions as `reduce` does, and take variables for constants.

  [[nodiscard]] FlatTerm evaluate(FlatView term);

  /// One step at the root.
  [[nodiscard]] std::optional<FlatTerm> apply(const ir::Rule& rule, FlatView term);

  /// Called on each term that evaluation finds to be a normal form.
  void watch(std::function<void(FlatView)> on_normal_form) { on_normal_form_ = std::move(on_normal_form); }

 private:
  FlatTerm evaluate(FlatView term, std::size_t depth);
  std::optional<FlatTerm> apply(const ir::Rule& rule, FlatView term, std::size_t depth);

  std::span<const ir::Rule> rules_;
  PatternIndex index_;
  Effort& effort_;
  std::uint32_t next_fresh_ = 1U << 30;  // Above the variables of any rule.
  std::function<void(FlatView)> on_normal_form_;
};

}  // namespace pleach::internal::trs::analysis
