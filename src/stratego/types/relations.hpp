// How types relate. A type is read as the set of its terms, as the checks at run time read it: a sort has the terms of
// its constructors and of its injections, and two sorts may share a constructor.
//
// None of these looks at whether a type is likely. Pass TypeTable::certain() of a type to leave its guesses out.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "stratego/types/sorts.hpp"

namespace pleach::internal::stratego::types {

class Relations {
 public:
  Relations(TypeTable& types, const Sorts& sorts) : types_(types), sorts_(sorts) {}

  /// Whether every term of `given` is one of `wanted`.
  [[nodiscard]] bool is_subtype(TypeRef given, TypeRef wanted) { return holds(Relation::subtype, given, wanted); }

  /// Like is_subtype(), but a dynamic part of `given` fits if a check at run time can settle it.
  [[nodiscard]] bool is_consistent(TypeRef given, TypeRef wanted) { return holds(Relation::consistent, given, wanted); }

  /// Whether some term may have both types. `[]` does not count: lists of different sorts do not overlap.
  [[nodiscard]] bool overlap(TypeRef a, TypeRef b) { return holds(Relation::overlap, a, b); }

  /// Returns a type that has the terms of both.
  [[nodiscard]] TypeRef join(TypeRef a, TypeRef b);

  /// Returns the alternatives of `type`, after following its injections. None is a `one_of`, and each sort among them
  /// stands for its constructors alone. The result lasts as long as this object.
  [[nodiscard]] const TypeList& alternatives(TypeRef type) { return expansion(type).all; }

  /// Whether `constructor` is declared for `type`, or for a sort that is injected into it.
  [[nodiscard]] bool is_declared_for(const Constructor& constructor, TypeRef type);

  /// Whether some alternative of `type` says nothing of the form of a term.
  [[nodiscard]] bool admits_any(TypeRef type) {
    return std::ranges::any_of(expansion(type).structured, &Type::is_opaque);
  }

  /// Adds to the values of the variables in `pattern` the types that stand in their places in `given`.
  void bind(TypeRef pattern, TypeRef given, Instance& instance);

 private:
  enum class Relation : std::uint8_t { subtype, consistent, overlap };
  using Question = std::tuple<Relation, TypeRef, TypeRef>;

  struct Expansion {
    TypeList all;
    TypeList structured;  // Those that are not sorts without parameters.
    /// The names of the sorts among them, and of those that only inject them.
    boost::unordered_flat_set<std::string_view, std::hash<std::string_view>> sorts;
  };

  /// A join with more alternatives than this is unknown.
  static constexpr std::size_t max_alternatives = 24;

  bool holds(Relation relation, TypeRef a, TypeRef b);
  bool decide(Relation relation, TypeRef a, TypeRef b);
  bool holds_for_parts(Relation relation, TypeRef a, TypeRef b);
  bool is_included(Relation relation, TypeRef alternative, TypeRef wanted);
  bool meets(TypeRef alternative, TypeRef other);
  const Expansion& expansion(TypeRef type);
  void add_alternatives(TypeRef type, Expansion& found);
  void add_member(TypeRef type, TypeList& members);

  TypeTable& types_;
  const Sorts& sorts_;
  boost::unordered_flat_map<Question, bool> answers_;
  std::vector<Question> assumed_;  // The answers that rest on a question that is still open.
  std::map<TypeRef, Expansion> expansions_;
};

}  // namespace pleach::internal::stratego::types
