// The type that is wanted of a term, how much depends on it, and how a message names that place.
#pragma once

#include "stratego/types/type.hpp"
#include "support/source_file.hpp"

namespace pleach::internal::stratego::types {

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

}  // namespace pleach::internal::stratego::types
