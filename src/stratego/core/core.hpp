// The core language: what is left of Stratego after names are resolved and syntactic sugar is removed.
//
// Terms contain no strategies, and every strategy argument is a separate definition. Each variable and definition has
// an id that is unique in the program, and an owner: the definition in whose activation it lives.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "primitives/primitive.hpp"
#include "runtime/program.hpp"

namespace pleach::internal::stratego::core {

using VariableId = std::uint32_t;
using DefinitionId = std::uint32_t;

/// Whether a variable is bound when control reaches an occurrence of it. `either` is known only at run time.
enum class Binding : std::uint8_t { unbound, bound, either };

struct Term {
  enum class Kind : std::uint8_t {
    wildcard,
    variable,     // If it has a subterm in `parts`, it is `x@subterm`.
    word,         // A constant or a small integer.
    literal,      // A string, a real or a large integer. `value` indexes Unit::literals.
    application,  // A symbol that has arguments.
  };

  Kind kind;
  Word value = 0;
  std::vector<Term> parts = {};
  Binding binding = Binding::bound;
  Span span = {};  // Set only in the patterns of a watched program.

  [[nodiscard]] std::uint32_t id() const { return static_cast<std::uint32_t>(value); }
};

struct Strategy {
  enum class Kind : std::uint8_t {
    id,
    fail,
    match,      // Matches terms[0].
    build,      // Builds terms[0].
    update,     // Replaces the arguments of the current term, whose symbol is `id`, by `terms`.
    primitive,  // Calls Unit::primitives[id] on `terms`.
    sequence,   // Applies the `parts` in order.
    choice,     // `parts` are pairs: a guard, and what follows its success. Every branch binds the `variables`.
    where,      // Applies parts[0], and then restores the current term.
    with,       // Like `where`, but aborts if parts[0] fails.
    scope,      // Applies parts[0] with the `variables` fresh.
    let,        // Applies parts[0] with the local definitions `strategies` in scope.
    call,       // Calls definition `id` with `strategies` and `terms`.
    all,        // Applies strategies[0] to children, as do `one` and `some`.
    one,
    some,
    watched,  // Applies parts[0], and reports that to a trace as site Unit::watched[id].
  };

  Kind kind = Kind::id;
  Span span = {};
  std::uint32_t id = 0;
  std::vector<Strategy> parts = {};
  std::vector<Term> terms = {};
  std::vector<DefinitionId> strategies = {};
  std::vector<VariableId> variables = {};
};

struct Variable {
  DefinitionId owner;
  bool is_slot = false;  // The variable is mutable: only the run can tell whether it is bound, or a closure binds it.
};

struct Definition {
  enum class Kind : std::uint8_t {
    global,
    local,      // Defined by `let` or `rec`.
    argument,   // A strategy expression that is the argument of one call.
    parameter,  // A strategy parameter. It has no body.
  };

  Kind kind;
  std::string name;  // An `argument` definition has the name of the enclosing one.
  Span span;
  DefinitionId owner;
  bool is_in_library;
  bool is_hidden = false;  // Whether it is, or is inside, an `internal` definition of the library.
  std::vector<DefinitionId> parameters = {};
  std::vector<VariableId> term_parameters = {};
  Strategy body = {};

  // The variables and parameters of enclosing definitions that this definition uses, directly or through the local
  // definitions that it calls or passes. Both lists are sorted.
  std::vector<VariableId> captured_variables = {};
  std::vector<DefinitionId> captured_parameters = {};
};

struct Unit {
  SymbolTable symbols;
  std::vector<Literal> literals;
  std::vector<const primitives::Primitive*> primitives;
  std::vector<Variable> variables;
  std::deque<Definition> definitions;
  std::vector<DefinitionId> entries;  // The definitions that the runtime can call.
  std::shared_ptr<const Signature> signature;
  Grammars grammars;
  trace::Detail detail = trace::Detail::nothing;
  std::vector<trace::Site> watched;
};

/// `site` is a `watched` strategy. If it wraps a rule's left side, returns that pattern. Returns null for any other
/// site, and for a left side that matches every term.
[[nodiscard]] inline const Term* left_side_of(const Unit& unit, const Strategy& site) {
  const Strategy& body = site.parts[0];
  const Strategy& first = body.kind == Strategy::Kind::sequence ? body.parts[0] : body;
  const bool has_one = unit.watched[site.id].role == trace::Role::left_side && first.kind == Strategy::Kind::match;
  return has_one ? first.terms.data() : nullptr;
}

/// Calls `visit` on a strategy and on all its parts, but does not enter the definitions that they call or pass.
template <typename Node, typename Visit>
void for_each_part(Node& strategy, const Visit& visit) {
  visit(strategy);
  for (Node& part : strategy.parts) for_each_part(part, visit);
}

/// Calls `visit` on each definition that a strategy calls or passes.
template <typename Visit>
void for_each_reference(const Strategy& strategy, const Visit& visit) {
  for_each_part(strategy, [&](const Strategy& part) {
    if (part.kind == Strategy::Kind::call) visit(part.id);
    if (part.kind == Strategy::Kind::let) return;
    for (const DefinitionId passed : part.strategies) visit(passed);
  });
}

/// Fills in what is bound where, which variables are slots, and what each local definition captures.
void analyse_bindings(Unit& unit);

}  // namespace pleach::internal::stratego::core
