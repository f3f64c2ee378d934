// Rewrite rules as a front end delivers them: with names resolved, free of errors, and in order of priority.
#pragma once

#include <optional>
#include <vector>

#include "runtime/program.hpp"

namespace pleach::internal::ir {

// A front end rejects a rule that exceeds these limits. Ground parts of a right side are data, and do not count.
constexpr std::size_t max_rule_arity = 250;
constexpr std::size_t max_pattern_symbols = 4000;
constexpr std::size_t max_built_symbols = 10000;

struct Condition {
  enum class Kind {
    equal,    // The two sides have the same normal form.
    unequal,  // The two sides have different normal forms.
    match,    // The normal form of the left side matches the right side, and binds its new variables.
  };

  Kind kind;
  FlatTerm left;
  FlatTerm right;
};

struct Rule {
  FlatTerm left;  // Starts with a symbol. A repeated variable matches equal terms.
  FlatTerm right;
  std::vector<Condition> conditions;
  std::uint32_t variable_count;
  Span span;
  // For each node of `left`, the offset and length of its name in the source file.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> left_names = {};
  std::vector<Span> condition_spans = {};

  [[nodiscard]] SymbolId head() const { return left[0].value; }
};

/// Calls `visit(term, is_pattern)` on each term of a rule.
template <typename AnyRule, typename Visit>
void for_each_term(AnyRule& rule, const Visit& visit) {
  visit(rule.left, true);
  for (auto& condition : rule.conditions) {
    visit(condition.left, false);
    visit(condition.right, condition.kind == Condition::Kind::match);
  }
  visit(rule.right, false);
}

struct RuleSystem {
  SymbolTable symbols;
  std::vector<Rule> rules;  // In order of priority.
  // The numerals that the signature declares, if there is a signature.
  std::optional<std::vector<Numeral>> declared_numerals = {};
  std::vector<Typing> typings = {};  // The argument and result sorts of each symbol, from the signature.

  /// The rules of each symbol, in order.
  [[nodiscard]] std::vector<std::vector<RuleId>> rules_by_symbol() const;

  /// What the runtime needs to know of the system. Its ground terms are added by a later pass.
  [[nodiscard]] Program program() const;
};

/// For each node, whether the subterm that starts there is free of variables.
[[nodiscard]] std::vector<bool> closed_subterms(FlatView term);

/// Puts a rule before every rule that is more general. Left sides are compared from left to right, where
/// a symbol is more specific than a repeated variable, which is more specific than a new one. Among equal left sides,
/// conditional rules come first; otherwise rules keep their order.
void order_by_specificity(RuleSystem& system);

}  // namespace pleach::internal::ir
