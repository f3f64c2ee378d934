// What the type checker finds out about a program.
#pragma once

#include "stratego/names/names.hpp"
#include "stratego/types/sorts.hpp"

namespace pleach::internal::stratego::types {

/// A check that the program must make when it runs.
struct RunTimeCheck {
  enum class Place : std::uint8_t {
    before,  // Of the input of a strategy.
    after,   // Of its result.
    term,    // Of a term that is built, or of an `ascribed` pattern.
  };

  const Node* node;
  Place place;
  TypeRef type;
  std::string subject;  // What the message calls the term.

  /// Whether a term of some other sort makes the strategy fail, and does not end the program.
  bool selects = false;
  /// If set, the term is the input of this untyped definition, and `selects` depends on how that is called.
  const names::Strategy* input_of = nullptr;
};

/// A call from one of the program's global strategies to another.
struct Call {
  const names::Strategy* caller;
  const names::Strategy* callee;
  bool passes_input;     // The callee gets the term that the caller got.
  bool is_on_subterms;   // A traversal applies the callee to terms of any sort.
  bool is_on_rebuilt;    // The children of the term may have been rewritten to other sorts.
  bool expects_failure;  // Some choice or test handles the callee's failure.
};

struct Expectation;

/// An argument of a constructor: its name and arity, and the argument's index.
using Slot = std::tuple<std::string_view, std::size_t, std::size_t>;

struct Report {
  Diagnostic diagnostic;
  bool is_guess = false;  // It rests on a likely type.
  /// If set, the report assumes that the children of this definition's input have the sorts of the signature.
  const names::Strategy* unless_folded_by = nullptr;
  std::optional<Slot> slot = {};  // Where the program builds a term that the signature does not allow.

  /// For an error: the expectation that is not met, and the check that can take the error's place.
  const Expectation* expected = nullptr;
  std::optional<RunTimeCheck> check = {};
};

struct Findings {
  std::vector<Report> reports;
  std::vector<RunTimeCheck> checks;
  std::vector<Call> calls;
  std::vector<std::pair<const Node*, TypeRef>> variables;  // The type of each occurrence, if an editor asks.

  using Mark = std::array<std::size_t, 4>;

  [[nodiscard]] Mark mark() const { return {reports.size(), checks.size(), calls.size(), variables.size()}; }

  void undo(const Mark& mark) {
    reports.resize(mark[0]);
    checks.resize(mark[1]);
    calls.resize(mark[2]);
    variables.resize(mark[3]);
  }
};

/// Returns the callees of the calls that have the property `seed`, and those that they pass their input on to.
[[nodiscard]] std::set<const names::Strategy*> reached_by(const std::vector<Call>& calls, bool Call::*seed);

}  // namespace pleach::internal::stratego::types
