// Resolves the names in terms and rules, and checks arities, sorts, variables and sizes.
//
// What counts as a variable depends on the language: in REC a name under VARS, in Tram a name that starts with a
// capital letter, `*` or `&`, and in ARI any undeclared name. In a subject term, which is a term to be reduced, a
// variable is treated as a constant without rules.
#pragma once

#include "trs/spec.hpp"
#include "trs/syntax.hpp"

namespace pleach::internal::trs {

[[nodiscard]] inline bool is_tram_variable(std::string_view name) {
  return is_upper(name[0]) || name[0] == '*' || name[0] == '&';
}

class Resolver {
 public:
  /// Creates a resolver for one file. New symbols are added to `symbols`, which is the spec's table or a copy of it.
  Resolver(const Spec& spec, Source source, SymbolTable& symbols, Diagnostics& diagnostics);

  /// Sets the variables of a REC file, with their sorts.
  void declare_variables(NameMap<Sort> sorts) { variable_sorts_ = std::move(sorts); }

  void set_purpose(Purpose purpose) { purpose_ = purpose; }

  /// Names that the text which `recovery` has skipped may declare are then not reported as undeclared.
  void set_recovery(const Recovery& recovery) { recovery_ = &recovery; }

  /// Sets the terms that %1, %2, ... stand for in a Tram input file.
  void set_kept_terms(const std::vector<FlatTerm>* terms) { kept_ = terms; }

  // subject() and rule() report errors to the diagnostics. After an error the result is well formed, but must not be
  // run.

  [[nodiscard]] FlatTerm subject(SyntaxView term);

  /// Resolves and checks a rule. `unbound` is the severity of using a variable that no pattern binds. If that is only a
  /// warning, the error comes when a run needs the variable's value.
  [[nodiscard]] ir::Rule rule(const SyntaxRule& rule, Severity unbound = Severity::error);

 private:
  enum class Role { subject, pattern, built };

  FlatTerm resolve(SyntaxView term, Role role, Sort expected);
  [[nodiscard]] bool is_variable(std::string_view name, const SyntaxNode& node) const;
  [[nodiscard]] bool may_be_declared(std::string_view name) const {
    return recovery_ != nullptr && recovery_->may_define(name);
  }
  FlatNode variable(const SyntaxNode& node, Role role);
  const Declaration* declaration(const SyntaxNode& node);
  void append_datum(const SyntaxNode& node, FlatTerm& term);
  [[nodiscard]] Sort sort_of(const SyntaxNode& node) const;
  [[nodiscard]] Span declaration_place(const SyntaxNode& node) const;
  void check_sort(const SyntaxNode& node, Sort expected);
  void check_size(const ir::Rule& rule);

  const Spec& spec_;
  Source source_;
  SymbolTable& symbols_;
  Diagnostics& diagnostics_;
  NameMap<Sort> variable_sorts_;
  const std::vector<FlatTerm>* kept_ = nullptr;
  const Recovery* recovery_ = nullptr;
  Purpose purpose_ = Purpose::running;

  // The state of the rule being resolved.
  NameMap<std::uint32_t> bound_;
  std::uint32_t variable_count_ = 0;
  Severity unbound_severity_ = Severity::error;
};

/// Warns about each symbol in `pattern` that has rules according to `is_defined`. Patterns are matched against normal
/// forms, which rarely contain such a symbol.
void warn_of_defined_symbols(SyntaxView pattern, const Source& source,
                             const std::function<bool(std::string_view)>& is_defined, Diagnostics& diagnostics);

/// Returns the place of the key of a NameMap, which must point into `source`.
[[nodiscard]] inline Span span_of_key(std::string_view key, const Source& source) {
  return {source, static_cast<std::uint32_t>(key.data() - source->text.data()), static_cast<std::uint32_t>(key.size())};
}

/// Returns `names` plus the keys of `map`, as candidates for Diagnostic::suggest.
template <typename Value>
[[nodiscard]] std::vector<std::string_view> names_in(const NameMap<Value>& map,
                                                     std::vector<std::string_view> names = {}) {
  for (const auto& [name, value] : map) names.push_back(name);
  return names;
}

}  // namespace pleach::internal::trs
