// `rewrite`: applies a strategy to a tree, after checking at compile time that each of its rules can match somewhere.
#pragma once

#include <type_traits>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "recursion.hpp"
#include "rule.hpp"

namespace pleach {
namespace detail {

/// A set of types. Adding a type or a list of types with + yields the union.
template <class... T>
struct TypeSet {
  template <class New>
  auto operator+(std::type_identity<New>) const
      -> std::conditional_t<(std::is_same_v<New, T> || ...), TypeSet, TypeSet<T..., New>>;
  template <class... New>
  auto operator+(Types<New...> /*types*/) const {
    return decltype((*this + ... + std::type_identity<New>{})){};
  }
};

/// Whether a `Node` can occur in a term of one of the types `T`. The search is breadth-first, so the common case, a
/// rule on an alternative or subclass of the root's type, takes one step.
template <class Node, class... T>
constexpr bool occurs_in(TypeSet<T...> /*seen*/) {
  if constexpr (((may_hold<T, Node>() || is_entry_for<T, Node>) || ...)) {
    return true;
  } else {
    using Wider = Bare<decltype((TypeSet<T...>{} + ... + parts_of<T>()))>;
    if constexpr (std::is_same_v<Wider, TypeSet<T...>>) {
      return false;
    } else {
      return detail::occurs_in<Node>(Wider{});
    }
  }
}

template <class Node, class T>
constexpr bool check_node_occurs() {
  if constexpr (!std::is_same_v<Node, EverySubject> && !std::is_same_v<Node, EveryNode>) {
    static_assert(detail::occurs_in<Node>(TypeSet<T>{}),
                  "pleach: this rule matches a type of node that occurs nowhere in the tree.");
  }
  return true;
}

/// Instantiating this checks that every rule in `S` can match somewhere in a `T`. It finds the rules by recursing into
/// the template arguments of each combinator.
template <class S, class T>
inline constexpr bool rules_fit = true;
template <template <class...> class Combinator, class... S, class T>
inline constexpr bool rules_fit<Combinator<S...>, T> = (rules_fit<S, T> && ...);
template <class F, bool IsQuery, class T>
inline constexpr bool rules_fit<Rule<F, IsQuery>, T> = check_node_occurs<Parameter<F>, T>();
template <class Node, class... S, class T>
inline constexpr bool rules_fit<Congruence<Node, S...>, T> = (check_node_occurs<Node, T>() && ... && rules_fit<S, T>);
template <class F, class T>
inline constexpr bool rules_fit<Recursive<F>, T> = rules_fit<BodyOf<F>, T>;

}  // namespace detail

/// Applies `s` to `term`, and returns the result. If `s` fails or changes nothing, returns `duplicate(term)`. It is a
/// compile error if `s` has a rule for a node type that cannot occur in `term`.
template <IsStrategy S, class T>
[[nodiscard]] T rewrite(const S& s, const T& term) {
  static_assert(detail::rules_fit<S, T>);
  Result<T> result = detail::deep([&] { return s(term); });
  return detail::new_or_old(result, term);
}

}  // namespace pleach
