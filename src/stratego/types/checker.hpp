// The type checker. Its functions are in definitions.cpp, strategies.cpp, calls.cpp, patterns.cpp, builds.cpp and
// conformance.cpp.
//
// It runs each definition on types in place of terms: given the type of the current term, each strategy returns the
// type of its result. Where a type is wanted of a result, that Expectation is passed down to the branches and subterms,
// so a mistake is reported where it stands, and a check at run time covers only the branch that needs one.
//
// A definition with a declaration is checked against it. One without gets a summary, which says what each of its
// clauses is likely to accept and to return. Callees are summarised before their callers, and recursive definitions
// until their summaries settle.
#pragma once

#include "stratego/names/parameters.hpp"
#include "stratego/types/bindings.hpp"
#include "stratego/types/findings.hpp"

namespace pleach::internal::stratego::types {

using names::Arity;
using names::Strategy;

class Checker {
 public:
  /// A pattern allows for the `departures` in a term that has not been checked.
  Checker(names::Names& names, TypeTable& types, Sorts& sorts, Relations& relations, bool notes_variables,
          Departures departures = {})
      : names_(names),
        types_(types),
        sorts_(sorts),
        relations_(relations),
        notes_variables_(notes_variables),
        departures_(std::move(departures)) {}

  [[nodiscard]] Findings run();

  /// Returns the declared types of a strategy. Only the library's can have more than one.
  [[nodiscard]] const std::vector<Scheme>& schemes_of(Strategy& strategy);

  /// Returns the type that run() has inferred for a strategy without a declaration.
  [[nodiscard]] Scheme inferred(const Strategy& strategy);

 private:
  using Expected = const Expectation*;  // Null if any type will do.
  using Nodes = std::span<const Node>;

  /// What some clauses of an untyped definition accept and return. `result` may mention the definition's input.
  struct Case {
    TypeRef input;
    TypeRef result;
    bool can_succeed = true;

    bool operator==(const Case&) const = default;
  };

  struct Known {
    std::optional<std::vector<Scheme>> schemes = {};
    std::optional<std::vector<Case>> cases = {};
    bool is_unproven = false;  // Its declaration has variables, and its clauses are not shown to respect them.
    bool rebuilds = false;     // It may apply a parameter to a term whose children it has rewritten.
    std::size_t rounds = 0;
    Findings findings = {};
    TypeRef input = nullptr;  // The variable for an untyped definition's input; for a `rec`, the inputs of its calls.
  };

  /// How a strategy comes by its term, which decides what a typed one does with a term of another type.
  enum class Application : std::uint8_t {
    current,  // The term is the definition's own, or made from that. It depends on how the definition is called.
    given,    // The program says `<s> t`. The check ends the program.
    tried,    // The strategy is an argument of a traversal, or of one like `try`. The check just fails.
  };

  /// The definition that is being checked, and the place within it.
  struct Context {
    Strategy* global = nullptr;
    Strategy* definition = nullptr;
    TypeRef input = nullptr;
    TypeList variables = {};        // Those of the enclosing declarations.
    const Node* subject = nullptr;  // The variable of the innermost `<s> x` or `p := x`.
    bool is_typed = false;
    bool is_stratego2 = false;
    bool is_in_explode = false;
    bool expects_failure = false;
    bool may_be_rebuilt = false;
    bool is_rewriting = false;  // A traversal puts the result for each subterm in its place.
    bool is_in_test = false;    // In the condition of an `if`, or in a `not`.
    bool is_in_key = false;     // In a pattern of a dynamic rule, where no check can stand.
    Application application = Application::current;
    std::size_t loops = 0;  // The enclosing parts that may be checked again, with a wider type.
  };

  /// The types of a term whose constructor or length has been matched.
  struct Shape {
    TypeRef whole;
    TypeList children;
  };

  /// Gathers the results and bindings of the branches of a choice.
  struct Branches {
    TypeRef result;
    std::size_t count = 0;
    Bindings::Changes changes = {};
    std::size_t first_report = 0;
    Expected expected = nullptr;
    bool is_met = false;  // Some branch that can succeed meets the expectation.
  };

  // definitions.cpp
  Known& known(const Strategy& strategy);
  [[nodiscard]] std::vector<Strategy*> callees_first() const;
  bool check_global(Strategy& strategy);
  void check_definition(Strategy& strategy, std::span<const Node* const> clauses, Bindings::Changes& changes);
  void check_typed_clause(const Node& clause, const Scheme& scheme);
  Case check_untyped_clause(const Node& clause, TypeRef input);
  void add_case(std::vector<Case>& cases, Case added);
  void bind_parameters(const Node& head, const Scheme* scheme);
  void check_declarations(Strategy& strategy);
  void check_unmatched(const Node& declaration);
  void check_overlays(const syntax::Module& module);
  void check_overlay(const syntax::Overlay& overlay, const Constructor& declared);
  TypeRef let(const Node& node, TypeRef input, Expected expected);
  TypeRef recursion(const Node& node, TypeRef input, Expected expected);
  void dynamic_rule(const Node& item, TypeRef input);

  // strategies.cpp
  TypeRef strategy(const Node& node, TypeRef input, Expected expected = nullptr);
  TypeRef plain_strategy(const Node& node, TypeRef input);
  [[nodiscard]] bool is_pure_test(const Node& node) const;
  [[nodiscard]] Branches start_branches(Expected expected) const;
  TypeRef test(const Node& node, TypeRef input);
  TypeRef rule(const Node& node, TypeRef input, Expected expected);
  void add_branch(Branches& branches, TypeRef input, const std::function<TypeRef()>& body);
  TypeRef finish(Branches branches);
  TypeRef choice(const Node& node, TypeRef input, Expected expected);
  TypeRef guarded(const Node& node, TypeRef input, Expected expected);
  TypeRef cases(const Node& node, TypeRef input, Expected expected);
  TypeRef traversal(const Node& node, TypeRef input);
  TypeRef type_test(const Node& node, TypeRef input);
  TypeRef congruence(const Node& node, Nodes parts, TypeRef input, Expected expected);
  TypeRef tuple_congruence(const Node& node, TypeRef input, Expected expected);
  TypeRef list_congruence(const Node& node, TypeRef input, Expected expected);
  void other_parts(const Node& node, TypeRef input);

  // calls.cpp
  TypeRef call(const Node& node, TypeRef input);
  void note_call(const Strategy& callee, TypeRef input);
  void note_rewrite(TypeRef input, TypeRef from, TypeRef to);
  TypeRef untyped_call(const Node& node, Strategy* callee, TypeRef input);
  TypeRef apply_cases(const Node& node, const Strategy& callee, TypeRef input);
  TypeRef overloaded_call(const Node& node, Strategy& callee, TypeRef input);
  TypeRef typed_call(const Node& node, Strategy& callee, const Scheme& scheme, TypeRef input, TypeList terms);
  [[nodiscard]] Expectation needed_by(const Strategy& callee, TypeRef type, Purpose purpose) const;
  [[nodiscard]] bool has_trusted_result(const Strategy& callee, const Scheme& scheme);
  void check_input(const Node& node, const Strategy& callee, const Scheme& scheme, TypeRef input, Instance& instance);
  TypeRef check_arguments(const Node& node, Strategy& callee, const Scheme& scheme, Instance& instance);
  TypeRef argument(const Node& node, TypeRef input, Expected expected);
  TypeRef passed_strategy(const Node& node, TypeRef input, Expected expected);
  TypeRef on_subterms(const Node& node, bool may_rebuild, Expected expected);
  TypeRef preserving_argument(const Node& node, bool may_rebuild);
  TypeRef preserved(TypeRef input, TypeRef verdict);

  // patterns.cpp
  TypeRef match_current(const Node& pattern, TypeRef given);
  TypeRef match(const Node& node, TypeRef given, TypeRef& projection);
  TypeRef match_list(const Node& node, TypeRef given, TypeRef& projection);
  TypeRef match_ascribed(const Node& node, TypeRef given, TypeRef& projection);
  void bind(const Node& name, TypeRef type);
  void bind_unparsed(const Node& node);
  TypeRef literal_type(const Node& node) const;
  Shape take_constructor(const Node& node, std::size_t arity, TypeRef given);
  [[nodiscard]] TypeRef with_rewrites(TypeRef type);
  Shape take_tuple(const Node& node, std::size_t length, TypeRef given);
  TypeRef take_list(const Node& node, TypeRef given);
  void report_no_match(const Node& node, TypeRef pattern, TypeRef given, const Span& declaration = {});

  // builds.cpp
  TypeRef build(const Node& node, TypeRef current, Expected expected = nullptr);
  TypeRef applied(const Node& node, TypeRef current, Expected expected);
  TypeRef build_variable(const Node& name);
  TypeRef build_constructor(const Node& node, TypeRef current, Expected expected);
  TypeRef build_overloaded(const Node& node, TypeRef current, std::span<const Constructor* const> candidates);
  TypeRef build_tuple(const Node& node, TypeRef current, Expected expected);
  TypeRef build_list(const Node& node, TypeRef current, Expected expected);
  TypeRef build_other(const Node& node, TypeRef current);
  TypeRef constructed(const Constructor& constructor, const TypeList& children, TypeRef misfit);
  [[nodiscard]] std::vector<const Constructor*> candidates_for(const Node& node, std::size_t arity, TypeRef type);
  [[nodiscard]] TypeList argument_types(const Constructor& constructor, TypeRef whole);
  [[nodiscard]] std::optional<TypeList> wanted_parts(Expected expected, TypeRef head);

  // conformance.cpp
  TypeRef conform(const Node& node, TypeRef given, Expected expected, RunTimeCheck::Place place);
  [[nodiscard]] TypeRef after_misfit(const Expectation& expected, bool is_certain) const;
  void report_misfit(const Node& node, TypeRef given, const Expectation& expected, bool is_error,
                     RunTimeCheck::Place place);
  [[nodiscard]] Diagnostic with_binding(Diagnostic diagnostic, const Node* name, TypeRef type);
  void report(Diagnostic diagnostic, bool is_error, TypeRef evidence = nullptr);
  [[nodiscard]] TypeRef view(TypeRef type);
  TypeRef narrow(TypeRef given, TypeRef found);
  [[nodiscard]] TypeRef as_input(TypeRef result, TypeRef input);
  [[nodiscard]] TypeRef without(TypeRef variable, TypeRef type);
  [[nodiscard]] bool refuses_misfits() const {
    return context_.is_typed || (context_.is_stratego2 && context_.is_in_explode);
  }

  /// Whether the current part may be checked with a narrow type first, and again if that turns out too narrow. Nested
  /// loops multiply, so both their depth and their number are limited.
  [[nodiscard]] bool may_retry() const { return context_.loops < 8 && retries_ < 64; }

  names::Names& names_;
  TypeTable& types_;
  Sorts& sorts_;
  Relations& relations_;
  bool notes_variables_;
  Departures departures_;
  std::deque<Known> known_;  // Indexed by Strategy::index.
  names::Parameters parameters_{names_};
  Bindings bindings_;
  Findings findings_;
  Context context_;
  std::size_t retries_ = 0;
  // Of the current global definition; see Known.
  bool is_unproven_ = false;
  bool rebuilds_ = false;
};

/// Gives a variable a value until this is destroyed.
template <typename Value>
class Setting {
 public:
  Setting(Value& variable, Value value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Setting(const Setting&) = delete;
  ~Setting() { variable_ = std::move(before_); }

 private:
  Value& variable_;
  Value before_;
};

/// Returns `node` without any ascriptions around it.
[[nodiscard]] inline const Node& unascribed(const Node& node) {
  return node.kind == Kind::ascribed ? unascribed(node[0]) : node;
}

}  // namespace pleach::internal::stratego::types
