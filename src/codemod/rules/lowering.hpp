// Lowers Stratego with quotations to plain Stratego, for one language, so that the engines never see a quotation.
//
//   |[ f($x) ]| -> |[ g($x) ]|    becomes    t@Call(_, _) -> <build>(<id>, groups, x) where [groups, x] := <match> t
//
// A quotation that can match in several ways becomes a loop around the rest of the rule, which tries the next match
// whenever the rest fails.
#pragma once

#include "codemod/rules/purpose.hpp"
#include "codemod/rules/services.hpp"
#include "stratego/dynamic/nodes.hpp"

namespace pleach::internal::codemod {

/// Adds `service` to the table, and returns the strategy that calls it with these terms.
[[nodiscard]] stratego::syntax::Node call_service(Services& services, Service service,
                                                  const stratego::dynamic::Maker& make,
                                                  std::vector<stratego::syntax::Node> arguments);

/// Returns the term `<id>`.
[[nodiscard]] stratego::syntax::Node current_term(const stratego::dynamic::Maker& make);

/// Returns the quotation that a definition matches first, against the whole term, or null.
[[nodiscard]] const stratego::syntax::Node* left_quotation_of(const stratego::syntax::Node& definition);

/// What to do when a lint rule succeeds.
struct FindingStep {
  std::size_t rule;                               // An index into Services::lint_rules.
  std::vector<stratego::syntax::Node> variables;  // Those of its message.
};

/// Replaces the quotations in a top-level definition with calls of run-time operations, which it adds to `services`.
/// The `number` of each quotation's node must be its index in Services::quotations.
void lower_definition(stratego::syntax::Node& definition, const Purpose& purpose, std::optional<FindingStep> finding,
                      Services& services, Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod
