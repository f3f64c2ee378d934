// From what was written to a Grammar, in four passes. Each reports all the mistakes that it finds.
#pragma once

#include "ag/grammar.hpp"

namespace pleach::internal::ag {

/// For each production, the SEM alternatives that name it, in order.
using SemanticsByProduction = std::vector<std::vector<const syntax::Semantics*>>;

/// Nonterminals, productions, fields and attributes.
[[nodiscard]] SemanticsByProduction declare(Grammar& grammar, const Options& options, Diagnostics& diagnostics);

/// A production's children and values, and the rules that were written for it.
void resolve_rules(const Grammar& grammar, Production& production,
                   const std::vector<const syntax::Semantics*>& semantics, Host host, Diagnostics& diagnostics);

/// The rules that UNIQUEREF, USE, SELF, initial values and UUAG's copy rules stand for. Some may stay missing.
void supply_rules(const Grammar& grammar, Production& production,
                  const std::vector<const syntax::Semantics*>& semantics, Diagnostics& diagnostics);

/// Finds the rule that consumes each version of a starred attribute, and orders the version's readers before it.
void order_cells(const Grammar& grammar, Production& production, Diagnostics& diagnostics);

/// The ways out of an unsafe use of `version`.
[[nodiscard]] std::string advice_on_cell(const Production& production, Index version);

[[nodiscard]] Diagnostic missing_rule(Severity severity, const Grammar& grammar, const Production& production,
                                      const Value& value);

}  // namespace pleach::internal::ag
