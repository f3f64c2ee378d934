// The names and parameter lists of the generated visit functions, on which callers and definitions must agree.
#pragma once

#include "ag/emit.hpp"

namespace pleach::internal::ag {

/// The signatures of all visit functions, either with or without a cache. A visit is identified by two indices:
/// `protocol` into Schedule::protocols, and `visit` into that protocol's visits.
class Signatures {
 public:
  Signatures(const Grammar& grammar, const Schedule& schedule, Mode mode);

  /// Returns the part that the names of a visit's function and structs have in common. For example, `Tree_2_1` is the
  /// first visit of the second protocol of `Tree`.
  [[nodiscard]] std::string name(Index protocol, Index visit) const;
  [[nodiscard]] std::string frame_name(Index protocol, Index visit, const Production& production) const;

  /// Returns the name of the function that holds the visit's statements. If the visit is memoized, parents call another
  /// function, which looks in the cache first.
  [[nodiscard]] std::string body_name(Index protocol, Index visit) const;
  [[nodiscard]] bool is_memoized(Index protocol) const;

  /// Whether the visit takes a `state` parameter, to receive the values that the node kept from its previous visit, or
  /// to keep values for its next.
  [[nodiscard]] bool has_state(Index protocol, Index visit) const;

  /// Whether the visit returns the synthesized `attribute` by updating the reference parameter for the inherited
  /// attribute of the same name. Both must be starred.
  [[nodiscard]] bool is_in_place(Index protocol, Index visit, Index attribute) const;

  /// Returns the visit's synthesized attributes for which is_in_place() is false. They are the members of its result
  /// struct.
  [[nodiscard]] std::vector<Index> results(Index protocol, Index visit) const;

  [[nodiscard]] static std::string parameter_name(const Attribute& attribute);
  [[nodiscard]] std::string parameter_list(Index protocol, Index visit) const;

  /// Returns the argument list with which a visit function forwards its own parameters.
  [[nodiscard]] std::string forwarded(Index protocol, Index visit) const;

  /// The first argument of every visit: `arena`, `memo`, or empty if no visit needs one.
  [[nodiscard]] const std::string& context() const { return context_; }

  const Grammar& grammar;
  const Schedule& schedule;
  const Mode mode;

 private:
  std::vector<std::size_t> numbers_;  // For each protocol, its number among the protocols of its nonterminal, from 1.
  std::string context_;
};

}  // namespace pleach::internal::ag
