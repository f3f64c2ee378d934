// The type checker. Its functions are in definitions.cpp, strategies.cpp, calls.cpp, patterns.cpp, builds.cpp and
// conformance.cpp.
//
// It runs each definition on types in place of terms: given the type of the current term, each strategy returns the
// type of its result. Where a type is wanted of a result, that Expectation is passed down to the branches and subterms,
// so a mistake is reported where it stands, and a check at run time covers only the branch that needs one.
//
// A definition with a declaration is checked against it. One without gets a summary, which says what each of its
// clauses is likely to accept and to return. Callees are summarised before their callers.
#pragma once

#include "stratego/names/parameters.hpp"
#include "stratego/types/bindings.hpp"
#include "stratego/types/findings.hpp"

namespace pleach::internal::stratego::types {

using names::Arity;
using names::Strategy;

/// How closely a term must fit the type that is wanted. A term that likely has no such type always gets a warning.
enum class Demand : std::uint8_t {
  hint,     // Nothing is an error.
  overlap,  // It is an error if the term certainly has another type.
  subtype,  // It is an error unless the term has the type, or is dynamic.
};

/// The place of a term, for messages: "argument 2 of `Add`".
struct Purpose {
  enum class Role : std::uint8_t {
    input,
    result,
    argument,
    term_argument,
    strategy_result,
    ascription,
    splice,
    tail,
    children
  };

  Role role;
  std::string_view owner = {};
  std::size_t index = 0;
  Span declaration = {};
  std::size_t arity = 0;  // That of the constructor whose argument the term is.
  bool is_part = false;   // The term is an element of the list or tuple that has this place.

  [[nodiscard]] std::string text() const;
};

struct Expectation {
  TypeRef type;
  Demand demand;
  bool is_enforced;  // What the checker cannot prove is checked at run time.
  Purpose purpose;

  /// Returns the expectation for an element of the term. The check of the whole term covers it.
  [[nodiscard]] Expectation of_part(TypeRef part) const {
    Expectation result{part, demand, false, purpose};
    result.purpose.is_part = true;
    return result;
  }
};

class Checker {
 public:
  /// `misfits` has what may stand in some arguments besides their declared types, in a term that has not been checked.
  Checker(names::Names& names, TypeTable& types, Sorts& sorts, Relations& relations, bool notes_variables,
          std::map<Slot, TypeRef> misfits = {})
      : names_(names),
        types_(types),
        sorts_(sorts),
        relations_(relations),
        notes_variables_(notes_variables),
        misfits_(std::move(misfits)) {}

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
  };

  struct Known {
    std::optional<std::vector<Scheme>> schemes = {};
    std::optional<std::vector<Case>> cases = {};
    TypeRef input = nullptr;  // The variable for an untyped definition's input; for a `rec`, the inputs of its calls.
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
  void check_global(Strategy& strategy);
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
  TypeRef untyped_call(const Node& node, Strategy* callee, TypeRef input);
  TypeRef apply_cases(const Node& node, const Strategy& callee, TypeRef input);
  TypeRef overloaded_call(const Node& node, Strategy& callee, TypeRef input);
  TypeRef typed_call(const Node& node, Strategy& callee, const Scheme& scheme, TypeRef input, TypeList terms);
  [[nodiscard]] Expectation needed_by(const Strategy& callee, TypeRef type, Purpose purpose) const;
  void check_input(const Node& node, const Strategy& callee, const Scheme& scheme, TypeRef input, Instance& instance);
  TypeRef check_arguments(const Node& node, Strategy& callee, const Scheme& scheme, Instance& instance);
  TypeRef argument(const Node& node, TypeRef input, Expected expected);
  TypeRef passed_strategy(const Node& node, TypeRef input, Expected expected);
  TypeRef on_subterms(const Node& node, bool may_rebuild, Expected expected);
  TypeRef preserving_argument(const Node& node);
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

  /// How often one definition may check a part of itself again, with a wider type. Nested loops multiply.
  static constexpr std::size_t max_retries = 64;

  names::Names& names_;
  TypeTable& types_;
  Sorts& sorts_;
  Relations& relations_;
  bool notes_variables_;
  std::map<Slot, TypeRef> misfits_;
  std::deque<Known> known_;  // Indexed by Strategy::index.
  names::Parameters parameters_{names_};
  Bindings bindings_;
  Findings findings_;
  Context context_;
  std::size_t retries_ = 0;
  bool lacked_summary_ = false;  // A callee of the current definition had none yet.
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
