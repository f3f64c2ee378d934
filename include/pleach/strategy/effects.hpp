// A compile-time effect analysis of recursive strategies, which makes their calls as cheap as a visitor's.
//
// A strategy that cannot fail is not checked for failure, and one that cannot change a term returns no term. A strategy
// that cannot fail is not even called on a leaf, or on a node with only leaf fields, unless one of its rules may match
// there.
//
// Invariant: the analysis may report an effect that never happens, but never misses one. An unknown strategy has all
// effects.
#pragma once

#include <cstddef>
#include <type_traits>

#include "control.hpp"
#include "level.hpp"
#include "rule.hpp"

namespace pleach::detail {

struct Effects {
  bool fails = false;
  bool changes = false;
  bool calls = false;  // Whether it may call a user's function on the subject that is being analysed.

  constexpr Effects operator|(Effects other) const {
    return {fails || other.fails, changes || other.changes, calls || other.calls};
  }
  [[nodiscard]] constexpr Effects failing(bool may) const { return {may, changes, calls}; }
};

/// The situation for which a strategy's effects are computed: its subject has type `T` and holds a `Node`. The
/// recursive call `Self` is assumed to have no effects. By induction, an effect that the body lacks under this
/// assumption never happens.
template <class Self, class T = AnySubject, class Node = T>
struct At {};

template <class S, class Q>
inline constexpr bool is_self = false;
template <class Self, class T, class Node>
inline constexpr bool is_self<Self, At<Self, T, Node>> = true;

template <class S, class Q>
inline constexpr Effects effects_of = {true, true, true};

template <class S, class Q>
constexpr Effects effects() {
  if constexpr (is_self<S, Q>) {
    return {};
  } else {
    return effects_of<S, Q>;
  }
}

template <class F, bool IsQuery>
constexpr bool is_read_only() {
  if constexpr (IsQuery || GenericRule<F>) {
    return IsQuery;
  } else {
    return std::is_void_v<typename Signature<F>::Return>;
  }
}

template <class F, bool IsQuery, class Self, class T, class Node>
inline constexpr Effects effects_of<Rule<F, IsQuery>, At<Self, T, Node>> = {
    true, !is_read_only<F, IsQuery>(),
    GenericRule<F> || IsOrDerives<T, Parameter<F>> || IsOrDerives<Target<T>, Parameter<F>> ||
        IsOrDerives<Node, Parameter<F>> || is_entry_for<T, Parameter<F>>};

template <class Outcome, class Q>
inline constexpr Effects effects_of<Always<Outcome>, Q> = {std::is_same_v<Outcome, Failed>};
template <class S, class Q>
inline constexpr Effects effects_of<Borrowed<S>, Q> = effects<S, Q>();
template <class S, class Q>
inline constexpr Effects effects_of<Attempt<S>, Q> = effects<S, Q>().failing(false);
template <class S, class Q>
inline constexpr Effects effects_of<All<S>, Q> = effects<S, Q>();
template <class S, class First, class Q>
inline constexpr Effects effects_of<Some<S, First>, Q> = effects<S, Q>().failing(true);
template <class Node, class... S, class Q>
inline constexpr Effects effects_of<Congruence<Node, S...>, Q> = (Effects{true} | ... | effects<S, Q>());
template <class A, class B, class Q>
inline constexpr Effects effects_of<Sequential<A, B>, Q> = effects<A, Q>() | effects<B, Q>();
template <class A, class B, class Q>
inline constexpr Effects effects_of<Choice<A, B>, Q> =
    (effects<A, Q>() | effects<B, Q>()).failing(effects<A, Q>().fails&& effects<B, Q>().fails);

template <class Fields>
inline constexpr bool are_leaves = false;
template <class Indices, class... F>
inline constexpr bool are_leaves<Pack<Indices, F...>> = (Leaf<Bare<F>> && ...);

template <class Node>
concept HasOnlyLeaves = Product<Node> && are_leaves<FieldsOf<Node>>;

template <class Body, class Self, class Fields>
inline constexpr bool calls_on_fields = true;
template <class Body, class Self, class Indices, class... F>
inline constexpr bool calls_on_fields<Body, Self, Pack<Indices, F...>> = (effects<Body, At<Self, Bare<F>>>().calls ||
                                                                          ...);

/// Whether the recursive strategy `Self`, defined as `Body`, certainly succeeds without any effect on a `T` that holds
/// a `Node`.
template <class Body, class Self, class T, class Node>
constexpr bool is_no_op() {
  constexpr bool succeeds = !effects<Body, At<Self>>().fails;
  if constexpr (succeeds && Leaf<Node>) {
    return !effects<Body, At<Self, T, Node>>().calls;
  } else if constexpr (succeeds && HasOnlyLeaves<Node>) {
    check_inherited_fields<Node>();  // is_leaf_in() would run this check, but a skipped node never gets there.
    return !effects<Body, At<Self, T, Node>>().calls && !calls_on_fields<Body, Self, FieldsOf<Node>>;
  } else {
    return false;
  }
}

template <class Body, class Self, class T, class... Node>
PLEACH_DETAIL_INLINE bool is_no_op_on_case([[maybe_unused]] const T& subject, Types<Node...> /*cases*/) {
  if constexpr (Variant<Target<T>> || Hierarchy<Target<T>>) {
    return detail::holds_one_of<is_no_op<Body, Self, T, Node>()...>(subject);
  } else {
    return false;
  }
}

/// Whether the recursive strategy `Self`, defined as `Body`, would certainly succeed on `subject` with no effect, so
/// that the call can be skipped.
template <class Body, class Self, class T>
PLEACH_DETAIL_INLINE bool can_skip_call([[maybe_unused]] const T& subject) {
  return is_no_op<Body, Self, T, T>() || detail::is_no_op_on_case<Body, Self>(subject, Cases<T>{});
}

/// The return type of a recursive call: just a success flag if the strategy cannot change the term.
template <class Body, class Self, class T>
using Returned = std::conditional_t<effects<Body, At<Self>>().changes, Result<T>, bool>;

/// Makes the recursive call `recursion.enter(subject)`, unless it can have no effect. `Body` is the definition of the
/// recursive strategy; if it cannot fail, the result is not checked for failure.
template <class Body, class Self, class Recursion, class T>
PLEACH_DETAIL_INLINE Result<T> recur([[maybe_unused]] const Recursion& recursion, [[maybe_unused]] const T& subject) {
  constexpr Effects may = effects<Body, At<Self>>();
  if constexpr (is_no_op<Body, Self, T, T>()) {
    return unchanged;
  } else {
    if (detail::is_no_op_on_case<Body, Self>(subject, Cases<T>{})) return unchanged;
    if constexpr (may.changes) {
      return recursion.enter(subject);
    } else {
      return recursion.enter(subject) || !may.fails ? Result<T>(unchanged) : Result<T>(failed);
    }
  }
}

}  // namespace pleach::detail
