// The four passes that turn a syntax tree into a Grammar. Each reports all the errors that it finds.
#pragma once

#include "ag/grammar.hpp"

namespace pleach::internal::ag {

/// For each production, the SEM alternatives (`| Con rules...`) that apply to it, in source order.
using SemanticsByProduction = std::vector<std::vector<const syntax::Semantics*>>;

/// Declares the nonterminals, productions, fields and attributes (declare.cpp).
[[nodiscard]] SemanticsByProduction declare(Grammar& grammar, const Options& options, Diagnostics& diagnostics);

/// Creates a production's children and values, and resolves the rules that the user wrote for it (resolve_rules.cpp).
void resolve_rules(const Grammar& grammar, Production& production,
                   const std::vector<const syntax::Semantics*>& semantics, Host host, Diagnostics& diagnostics);

/// Whether `@a.b` is a C++ member access on `@a`, as in `@name.size()`, and not the attribute `b` of a child.
[[nodiscard]] bool is_member_access(const Grammar& grammar, const Production& production, const Reference& reference,
                                    Host host);

/// Adds the implicit rules: copy rules, and those for UNIQUEREF, USE, SELF and initial values (supply_rules.cpp). A
/// value may still have no rule afterwards.
void supply_rules(const Grammar& grammar, Production& production,
                  const std::vector<const syntax::Semantics*>& semantics, Diagnostics& diagnostics);

/// For each value of a starred (in-place) attribute, finds the rule that overwrites it or passes it on, and makes the
/// other rules that read the value run first (cells.cpp).
void order_cells(const Grammar& grammar, Production& production, Diagnostics& diagnostics);

/// Returns the help text for an error about `version`, a value of a starred attribute that cannot be updated in place.
[[nodiscard]] std::string help_for_cell(const Production& production, Index version);

[[nodiscard]] Diagnostic missing_rule(Severity severity, const Grammar& grammar, const Production& production,
                                      const Value& value);

}  // namespace pleach::internal::ag
