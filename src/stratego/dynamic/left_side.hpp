// Turns the left side of a dynamic rule into a key. The key has the parts that are known where the rule is defined, and
// a placeholder, called a *hole* in this folder, for each other part: with x bound, the key of `F(x, y)` is
// `F(x, hole)`.
//
// Defining a rule builds its key from the bound variables. Applying one matches the term against a *skeleton*, which is
// the left side with a fresh variable for each bound one, and builds the key from the values matched.
#pragma once

#include <functional>
#include <set>
#include <string_view>

#include "stratego/dynamic/nodes.hpp"

namespace pleach::internal::stratego::dynamic {

using NameSet = std::set<std::string, std::less<>>;

/// Tells whether a name in a term is a variable, a constructor or an overlay.
struct TermNames {
  const std::function<bool(std::string_view)>& is_constant;
  NameSet overlays;

  [[nodiscard]] bool is_variable(const Node& node) const {
    return node.kind == Kind::alias || (node.kind == Kind::name && !is_constant(node.text));
  }

  /// Whether the node is a tuple, or an application that builds one node with exactly these arguments. Overlays, `Cons`
  /// and `Nil` are not.
  [[nodiscard]] bool is_plain_constructor(const Node& node) const;
};

struct LeftSide {
  /// The left side, in which each variable that is bound where the rule is defined stays a `name`. Each part that is
  /// unknown there becomes a `wildcard`.
  Node pattern;
  NameSet variables;         // The variables in `pattern`.
  bool key_suffices = true;  // Whether every term that matches `pattern` matches the whole left side too.
};

[[nodiscard]] LeftSide analyse_left_side(const Node& left, const TermNames& term_names,
                                         const std::function<bool(const std::string&)>& is_bound);

/// Returns the pattern with each occurrence of a variable replaced by a fresh variable: `key%1`, `key%2`, ...
[[nodiscard]] Node skeleton_of(Node pattern);

/// Returns the key of a dynamic rule's left side, as the two terms that the primitives take. A key with one known
/// argument, such as `Var(x)`, is passed as the constant `Var(DR_CONTENT)` and `x`, so that a lookup allocates nothing.
/// Any other is passed as Maker::hole() and the whole key.
[[nodiscard]] Nodes key_of(const Node& pattern, const TermNames& term_names);

/// How the keys of two left sides differ on a term that matches both: they agree, or one has a wildcard where the other
/// has a bound variable or a term. `disjoint` means that no term matches both. For two applications, the relation is
/// the greatest among those of their arguments.
enum class KeyRelation : std::uint8_t { agree, hole_against_variable, hole_against_term, disjoint };

[[nodiscard]] KeyRelation compare_keys(const Node& first, const Node& second, const TermNames& term_names);

}  // namespace pleach::internal::stratego::dynamic
