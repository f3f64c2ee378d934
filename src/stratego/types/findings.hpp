// What the type checker finds out about a program.
#pragma once

#include "stratego/names/names.hpp"
#include "stratego/types/expectation.hpp"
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
  /// If set, the check also selects if this definition is tried on terms; see Call.
  const names::Strategy* as_tried = nullptr;
};

/// A call from one of the program's global strategies to another.
struct Call {
  const names::Strategy* caller;
  const names::Strategy* callee;
  bool passes_input;     // The callee gets the very term that the caller got.
  bool is_on_current;    // It gets the caller's current term, and not one that `<s> t` gives it.
  bool is_tried;         // It is within the argument of a traversal, or of a strategy like `try`.
  bool is_on_rebuilt;    // The children of the term may have been rewritten to other sorts.
  bool expects_failure;  // Some choice or test handles the callee's failure.
};

/// An argument of a constructor: its name and arity, and the argument's index.
using Slot = std::tuple<std::string_view, std::size_t, std::size_t>;

struct Report {
  Diagnostic diagnostic;
  bool is_guess = false;  // It rests on a likely type.
  /// If set, the report assumes that the children of this definition's input have the sorts of the signature.
  const names::Strategy* unless_folded_by = nullptr;
  /// Where the program builds a term that the signature does not allow, and that term's type.
  std::optional<std::pair<Slot, TypeRef>> misfit = {};

  /// For an error: the expectation that is not met, and the check that can take the error's place.
  const Expectation* expected = nullptr;
  std::optional<RunTimeCheck> check = {};
};

/// A traversal puts terms of the type `to` where the signature wants `from`.
struct Rewrite {
  TypeRef from;
  TypeRef to;
};

/// The ways in which an untyped program has been seen to leave its signature.
struct Departures {
  std::map<Slot, TypeRef> built;
  std::map<TypeRef, TypeRef> rewritten;  // From a sort.
};

struct Findings {
  std::vector<Report> reports;
  std::vector<RunTimeCheck> checks;
  std::vector<Call> calls;
  std::vector<Rewrite> rewrites;
  std::vector<std::pair<const Node*, TypeRef>> variables;  // The type of each occurrence, if an editor asks.

  using Mark = std::array<std::size_t, 5>;

  [[nodiscard]] Mark mark() const {
    return {reports.size(), checks.size(), calls.size(), variables.size(), rewrites.size()};
  }

  void append(Findings&& more) {
    std::ranges::move(more.reports, std::back_inserter(reports));
    std::ranges::move(more.checks, std::back_inserter(checks));
    std::ranges::move(more.calls, std::back_inserter(calls));
    std::ranges::move(more.rewrites, std::back_inserter(rewrites));
    std::ranges::move(more.variables, std::back_inserter(variables));
  }

  void undo(const Mark& mark) {
    reports.resize(mark[0]);
    checks.resize(mark[1]);
    calls.resize(mark[2]);
    variables.resize(mark[3]);
    rewrites.resize(mark[4]);
  }
};

/// Returns the callees of the calls that have the property `seed`, and what those reach by calls with the property
/// `link`.
[[nodiscard]] std::set<const names::Strategy*> reached_by(const std::vector<Call>& calls, bool Call::*seed,
                                                          bool Call::*link);

}  // namespace pleach::internal::stratego::types
