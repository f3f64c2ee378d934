// The pass that resolves names and removes sugar. Its functions are in definitions.cpp, calls.cpp, strategies.cpp,
// congruences.cpp, terms.cpp and watching.cpp. On an error it reports it, substitutes something harmless such as
// `fail`, and continues.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "stratego/resolve/arities.hpp"
#include "stratego/resolve/locals.hpp"
#include "stratego/resolve/resolve.hpp"

namespace pleach::internal::stratego::resolve {

using core::DefinitionId;
using core::Strategy;
using core::Term;
using core::VariableId;
using Steps = std::vector<Strategy>;

/// Builds core strategies that all have the same source span.
struct At {
  const Span& span;

  template <typename... Parts>
  [[nodiscard]] Strategy of(Strategy::Kind kind, Parts... parts) const {
    Strategy result{kind, span};
    (result.parts.push_back(std::move(parts)), ...);
    return result;
  }
  [[nodiscard]] Strategy id() const { return of(Strategy::Kind::id); }
  [[nodiscard]] Strategy fail() const { return of(Strategy::Kind::fail); }
  [[nodiscard]] Strategy where(Strategy body) const { return of(Strategy::Kind::where, std::move(body)); }
  [[nodiscard]] Strategy match(Term pattern) const;
  [[nodiscard]] Strategy build(Term term) const;
  [[nodiscard]] Strategy sequence(Steps steps) const;
  [[nodiscard]] Strategy then(Strategy first, Strategy second) const;
  [[nodiscard]] Strategy guarded(Strategy guard, Strategy then, Strategy otherwise) const;
  [[nodiscard]] Strategy choice(Steps alternatives) const;
};

class Resolver {
 public:
  Resolver(Globals& globals, const ResolveOptions& options, ProgramFiles& files, Diagnostics& diagnostics)
      : globals_(globals), options_(options), files_(files), diagnostics_(diagnostics) {}

  [[nodiscard]] core::Unit run() &&;

 private:
  using Clauses = std::span<const Node* const>;
  using Body = std::function<Strategy()>;

  struct Scope {
    /// Which undeclared variables belong to this scope: none, those that no enclosing scope has, or all of them.
    enum class Owns : std::uint8_t { none, new_ones, all };

    Owns owns;
    DefinitionId owner;
    std::map<std::string, VariableId, std::less<>> names = {};
    std::vector<VariableId> own = {};
  };

  struct Use {
    bool is_matched = false;
    Span first_build = {};
  };

  /// A strategy argument that is a bare name, such as the `g` of `f(g)`, where `g` is defined with several arities.
  struct Overload {
    DefinitionId placeholder;
    Node name;
    std::vector<std::pair<Arity, std::function<DefinitionId()>>> meanings;
  };

  /// A strategy of type `given` that is passed for a parameter of type `wanted`.
  struct PassedStrategy {
    Arities::Type wanted;
    Arities::Type given;
    Span span;
    bool is_in_library;
  };

  /// The strategies that run after the structure of a pattern has matched: further tests, and a projection, such as the
  /// `<id>` of `?F(<id>)`, that computes the match's result.
  struct AfterMatch {
    Steps tests;
    std::optional<Strategy> projection;
  };

  // definitions.cpp
  DefinitionId add_definition(core::Definition::Kind kind, std::string name, const Span& span, Arity arity);
  void add_entry(const std::string& name);
  DefinitionId definition_of(Group& group);
  void resolve_group(Group& group);
  Strategy alternatives_of(DefinitionId id, Clauses clauses);
  Strategy clause_of(DefinitionId id, const Node& clause);
  void define_in_place(DefinitionId id, const Body& body);
  Strategy let(const Node& node);
  Strategy recursion(const Node& node);
  Strategy scoped(Scope::Owns owns, const Span& span, const Body& body);
  VariableId declare(Scope& scope, const std::string& name);
  VariableId temporary();
  Term variable(const Node& name, bool is_matched);

  // calls.cpp
  [[nodiscard]] Arity arity_of(DefinitionId id) const;
  std::optional<DefinitionId> find_strategy(const std::string& name, Arity arity);
  Strategy named_call(const Node& node);
  Strategy call_with(const Node& node, std::size_t first, const std::function<Strategy(Strategy)>& complete);
  Strategy direct(Strategy call, DefinitionId callee);
  Strategy forward(DefinitionId from, DefinitionId to, const Span& span);
  Strategy proceed(const Node& node);
  Strategy dynamic_call(const Node& node);
  Strategy traversal(Strategy::Kind kind, const Node& node);
  DefinitionId congruence_definition(const Node& name, std::size_t arity, DefinitionId user);
  DefinitionId argument(const Node& node);
  DefinitionId in_place(const Span& span, const Body& body);
  void unify_passed_arities();
  bool choose_overloads(bool must_choose);
  void report_unknown(std::string_view name, const std::function<Diagnostic()>& describe);

  // strategies.cpp
  Strategy strategy(const Node& node);
  Steps strategies(std::span<const Node> nodes);
  Strategy rule(const Node& node);
  Strategy condition(const Node& node, Strategy body);
  void inherit_origin(Steps& rule, const Span& span);
  void declare_variables_of(const Node& pattern);
  Strategy cases(const Node& node);
  Strategy written_primitive(const Node& node);
  Strategy primitive(std::string_view name, const Span& span, std::vector<Term> arguments);
  Strategy type_test(const Node& node);
  Strategy sort_check(const Node& check, Term checked);
  void bind_names_in(const Node& unparsed);

  // congruences.cpp
  Strategy named_congruence(const Node& node, std::span<const Node> parts);
  Strategy congruence(SymbolId symbol, const Span& span, Steps parts);
  Strategy list_congruence(const Node& node);
  Strategy rebuilding_congruence(const Node& node);
  Node expanded(const syntax::Overlay& overlay, const Node& use, std::span<const Node> arguments);
  [[nodiscard]] Node as_congruence(const Node& term, const syntax::Overlay& overlay, std::span<const Node> parts);

  // terms.cpp
  Strategy match(const Node& node);
  Strategy build(const Node& node);
  Term pattern(const Node& node, AfterMatch& after);
  Term bare_pattern(const Node& node, AfterMatch& after);
  Term list_pattern(const Node& node, AfterMatch& after);
  Term primitive_pattern(const Node& node, AfterMatch& after);
  Term built(const Node& node, Steps& steps);
  Term built_list(const Node& node, Steps& steps);
  Term quotation(const Node& node, Steps& steps);
  Term computed(Strategy strategy, Steps& steps);
  Term literal(const Node& node);
  Term constant_term(Literal value);
  Term application(const Node& node, std::vector<Term> arguments);
  SymbolId symbol(std::string_view name, std::size_t arity, const Span& span);
  [[nodiscard]] bool is_constant(const Node& node) const;
  [[nodiscard]] const syntax::Overlay* overlay_at(const Node& node) const;
  Strategy import_term(const Node& node);

  // watching.cpp
  [[nodiscard]] bool watches(trace::Role role) const;
  Strategy watched(trace::Role role, const Span& span, Strategy body, std::uint32_t index = 0);
  Strategy watched_steps(const Node& node, bool may_match);
  Strategy watched_clause(const Node& clause, Strategy body);
  [[nodiscard]] std::optional<trace::Role> role_of(const Node& clause) const;

  [[nodiscard]] bool in_library() const { return unit_.definitions[current_].is_in_library; }

  Globals& globals_;
  const ResolveOptions& options_;
  ProgramFiles& files_;
  Diagnostics& diagnostics_;
  core::Unit unit_;
  std::map<Literal, std::uint32_t> literals_;
  std::map<std::uint64_t, std::uint32_t> reals_;
  std::vector<Use> uses_;  // How each variable is used, indexed by VariableId.
  std::deque<Group*> unresolved_;

  Arities arities_;
  std::vector<Arities::Type> types_;  // The type of each definition, indexed by DefinitionId.
  std::vector<PassedStrategy> passed_;
  std::vector<Overload> overloads_;
  std::map<DefinitionId, DefinitionId> chosen_;  // For each Overload::placeholder, the definition that was chosen.

  DefinitionId current_ = 0;
  std::vector<Scope> scopes_;
  Locals locals_;
  std::optional<std::pair<DefinitionId, DefinitionId>> modifier_and_original_;
  std::size_t expanded_nodes_ = 0;
};

[[nodiscard]] inline Term variable_term(VariableId id) { return {Term::Kind::variable, id}; }
[[nodiscard]] inline Term word_term(Word word) { return {Term::Kind::word, word}; }

template <typename... Parts>
[[nodiscard]] std::vector<Term> terms(Parts... parts) {
  std::vector<Term> result;
  (result.push_back(std::move(parts)), ...);
  return result;
}

}  // namespace pleach::internal::stratego::resolve
