// Applying a strategy to a tree, after checking at compile time that each of its rules could match somewhere in it.
#pragma once

#include <type_traits>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "recursion.hpp"
#include "rule.hpp"

namespace pleach {
namespace detail {

/// A set of types, which grows by +.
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

/// Searches breadth first, so the usual rule, on a case of the root's own type, costs one step.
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

/// Instantiating this checks every rule in `S`. Combinators are templates over their strategies, whatever else they do.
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

/// The result of `s` on `term`, or `term` itself if `s` fails or changes nothing.
template <IsStrategy S, class T>
[[nodiscard]] T rewrite(const S& s, const T& term) {
  static_assert(detail::rules_fit<S, T>);
  Result<T> result = detail::deep([&] { return s(term); });
  return detail::new_or_old(result, term);
}

}  // namespace pleach
