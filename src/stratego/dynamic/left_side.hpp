// The left side of a dynamic rule, seen as a key: what is known where the rule is defined, and holes for the rest.
//
// To define a rule is to build its key from the variables bound there. To apply one is to match the term against a
// skeleton, which has a fresh variable in place of each of those, and to build the same key from what that binds.
#pragma once

#include <functional>
#include <set>
#include <string_view>

#include "stratego/dynamic/nodes.hpp"

namespace pleach::internal::stratego::dynamic {

using NameSet = std::set<std::string, std::less<>>;

/// What the names in a term mean.
struct Vocabulary {
  const std::function<bool(std::string_view)>& is_constant;
  NameSet overlays;

  [[nodiscard]] bool is_variable(const Node& node) const {
    return node.kind == Kind::alias || (node.kind == Kind::name && !is_constant(node.text));
  }

  /// A tuple or an application that makes one node, with just these arguments.
  [[nodiscard]] bool is_plain_constructor(const Node& node) const;
};

struct LeftSide {
  /// A `wildcard` is a hole, and a `name` a variable that is bound where the rule is defined.
  Node pattern;
  NameSet variables;         // Those in `pattern`.
  bool key_suffices = true;  // Whatever has this key matches the left side.
};

[[nodiscard]] LeftSide analyse_left_side(const Node& left, const Vocabulary& vocabulary,
                                         const std::function<bool(const std::string&)>& is_bound);

/// The pattern with a generated variable for each occurrence of a variable.
[[nodiscard]] Node skeleton_of(Node pattern);

/// The two terms that give a pattern's key to a primitive. `Var(x)` is a constant shape and `x`, so nothing is built.
[[nodiscard]] Nodes key_of(const Node& pattern, const Vocabulary& vocabulary);

/// How the keys of two patterns compare, on terms that match both. A whole has the greatest answer of its parts.
enum class Keys : std::uint8_t { agree, hole_against_variable, hole_against_term, never_meet };

[[nodiscard]] Keys compare_keys(const Node& first, const Node& second, const Vocabulary& vocabulary);

}  // namespace pleach::internal::stratego::dynamic
