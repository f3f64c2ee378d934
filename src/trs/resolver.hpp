// Gives names their meaning, and checks arities, sorts, variables and sizes.
//
// What is a variable depends on the language: in REC a name that the file declares as one, in Tram a
// name that starts like one, and in ARI any name that is not declared. In a subject term, which is a
// term to be reduced, a variable is a constant without rules.
#pragma once

#include "trs/spec.hpp"
#include "trs/syntax.hpp"

namespace pleach::internal::trs {

class Resolver {
 public:
  /// For the terms of one file. New symbols go to `symbols`, which starts as the spec's own or a copy of them.
  Resolver(const Spec& spec, Source source, SymbolTable& symbols, Diagnostics& diagnostics);

  /// REC's VARS.
  void declare_variables(NameMap<Sort> sorts) { variable_sorts_ = std::move(sorts); }

  void read_for(Purpose purpose) { purpose_ = purpose; }

  /// The terms that %1, %2, ... stand for.
  void offer_kept_terms(const std::vector<FlatTerm>* terms) { kept_ = terms; }

  // A mistake is reported; the result then has the right form, but must not be run.

  [[nodiscard]] FlatTerm subject(SyntaxView term);

  /// With a warning for `unbound` variables, the rule stops the run only when it comes to one.
  [[nodiscard]] ir::Rule rule(const SyntaxRule& rule, Severity unbound = Severity::error);

 private:
  enum class Role { subject, pattern, built };

  FlatTerm resolve(SyntaxView term, Role role, Sort expected);
  [[nodiscard]] bool is_variable(std::string_view name, const SyntaxNode& node) const;
  FlatNode variable(const SyntaxNode& node, Role role);
  const Declaration* declaration(const SyntaxNode& node);
  void append_datum(const SyntaxNode& node, FlatTerm& term);
  [[nodiscard]] Sort sort_of(const SyntaxNode& node) const;
  void check_sort(const SyntaxNode& node, Sort expected);
  void check_size(const ir::Rule& rule);

  const Spec& spec_;
  Source source_;
  SymbolTable& symbols_;
  Diagnostics& diagnostics_;
  NameMap<Sort> variable_sorts_;
  const std::vector<FlatTerm>* kept_ = nullptr;
  Purpose purpose_ = Purpose::running;

  // Of the rule in hand.
  NameMap<std::uint32_t> bound_;
  std::uint32_t variable_count_ = 0;
  Severity unbound_severity_ = Severity::error;
};

/// Warns of each symbol within `pattern` that `is_defined` accepts: a normal form rarely holds one.
void warn_of_defined_symbols(SyntaxView pattern, const Source& source,
                             const std::function<bool(std::string_view)>& is_defined, Diagnostics& diagnostics);

/// For Diagnostic::suggest.
template <typename Value>
[[nodiscard]] std::vector<std::string_view> names_in(const NameMap<Value>& map,
                                                     std::vector<std::string_view> names = {}) {
  for (const auto& [name, value] : map) names.push_back(name);
  return names;
}

}  // namespace pleach::internal::trs
