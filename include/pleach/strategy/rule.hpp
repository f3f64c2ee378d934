// Strategies from functions and from values.
//
// A rule's parameter type says where it applies, and its result type what kind of rule it is. Both are settled at
// compile time, so at a term of a type that cannot match there is no code at all.
#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "../shape/compare.hpp"
#include "../shape/make.hpp"
#include "callback.hpp"
#include "result.hpp"

namespace pleach {
namespace detail {

/// The parameter of a generic lambda, which is given each subject as it is.
struct EverySubject {};

template <class F>
struct ParameterOf {
  using type = EverySubject;
};
template <class F>
requires requires { typename Signature<F>; }
struct ParameterOf<F> {
  static_assert(length<typename Signature<F>::Parameters> == 1, "pleach: a rule takes one parameter, the node.");
  using type = Nth<0, typename Signature<F>::Parameters>;
};
template <class F>
using Parameter = typename ParameterOf<F>::type;

/// A map's entries have constant keys, which a rule need not spell out.
template <class T, class P>
inline constexpr bool is_entry_for = false;
template <class K, class V>
inline constexpr bool is_entry_for<std::pair<const K, V>, std::pair<K, V>> = true;

template <class F, class T>
constexpr bool may_call() {
  if constexpr (std::is_same_v<Parameter<F>, EverySubject>) {
    return std::is_invocable_v<const F&, const T&>;
  } else {
    return may_hold<T, Parameter<F>>() || is_entry_for<T, Parameter<F>>;
  }
}

/// `found(argument)` if there is something in `subject` to call an `F` with, or else `missing`.
template <class F, class R, class T, class Found, class Missing>
PLEACH_DETAIL_INLINE R with_argument([[maybe_unused]] const T& subject, [[maybe_unused]] const Found& found,
                                     [[maybe_unused]] Missing missing) {
  using P = Parameter<F>;
  if constexpr (!may_call<F, T>()) {
    return missing;
  } else if constexpr (std::is_same_v<P, EverySubject>) {
    return found(subject);
  } else if constexpr (is_entry_for<T, P>) {
    return found(P(duplicate(subject.first), duplicate(subject.second)));
  } else {
    if (const P* node = detail::find_node<P>(subject)) return found(*node);
    return missing;
  }
}

template <class R>
inline constexpr bool yields_strategy = IsStrategy<R>;
template <class R>
inline constexpr bool yields_strategy<std::optional<R>> = IsStrategy<R>;

/// The meaning of what a rule on `P` returned. With no `subject`, the node is not yet wrapped: see `Sequential`.
template <class T, class P, class R>
Result<T> outcome([[maybe_unused]] const T* subject, R&& returned) {
  using Value = Bare<R>;
  constexpr bool is_term = std::is_same_v<Value, P>;  // A rule on a bool or an optional rewrites it.
  if constexpr (!is_term && std::is_same_v<Value, bool>) {
    return returned ? Result<T>(unchanged) : Result<T>(failed);
  } else if constexpr (std::is_same_v<Value, Failed> || std::is_same_v<Value, Unchanged>) {
    return returned;
  } else if constexpr (!is_term && is_a<Value, std::optional>) {
    if (!returned) return failed;
    return detail::outcome<T, P>(subject, *static_cast<R&&>(returned));
  } else if constexpr (is_a<Value, Result>) {
    if (!returned.changed()) return returned ? Result<T>(unchanged) : Result<T>(failed);
    return detail::outcome<T, Bare<decltype(returned.value())>>(subject, returned.take());
  } else if constexpr (IsStrategy<Value>) {
    return returned(*subject);
  } else if constexpr (!may_become<T, Value>()) {
    static_assert(never<T, Value>, "pleach: this rule's result cannot stand where the node that it matches stands.");
    return failed;
  } else if constexpr (std::is_lvalue_reference_v<R> || std::is_const_v<std::remove_reference_t<R>>) {
    return detail::outcome<T, Value>(subject, duplicate(returned));
  } else {
    if (subject == nullptr) return pleach::make<T>(static_cast<R&&>(returned));
    return detail::replaced_unless_same(*subject, detail::make_instead_of(*subject, static_cast<R&&>(returned)));
  }
}

template <class F, bool IsQuery>
struct Rule {
  F function;

  template <class T>
  Result<T> operator()([[maybe_unused]] const T& subject) const {
    if constexpr (may_call<F, T>()) {
      const auto found = [&](const auto& node) { return this->fire(std::addressof(subject), node); };
      return detail::with_argument<F, Result<T>>(subject, found, failed);
    } else {
      return failed;
    }
  }

  /// The outcome on a `T` that would hold `node`.
  template <class T, class Node>
  Result<T> at_node([[maybe_unused]] const Node& node) const {
    if constexpr (IsOrDerives<Node, Parameter<F>>) {
      return fire<T, Parameter<F>>(nullptr, node);
    } else {
      return failed;
    }
  }

  template <class T, class P>
  Result<T> fire([[maybe_unused]] const T* subject, const P& node) const {
    if constexpr (!std::is_invocable_v<const F&, const P&>) {
      static_assert(
          never<F>,
          "pleach: a rule must not be mutable, and must take its node by const reference, except in rewrite_in_place.");
      return failed;
    } else if constexpr (IsQuery || std::is_void_v<decltype(function(node))>) {
      static_cast<void>(function(node));
      return unchanged;
    } else {
      return detail::outcome<T, P>(subject, function(node));
    }
  }
};

/// Whether a strategy looks only at products, never at the handle around one. It then has `at_node`.
template <class S>
inline constexpr bool sees_only_nodes = false;
template <class F, bool IsQuery>
requires(!std::is_same_v<Parameter<F>, EverySubject>) inline constexpr bool sees_only_nodes<Rule<F, IsQuery>> =
    !IsQuery && Product<Parameter<F>> && !TupleLike<Parameter<F>> && !std::is_void_v<typename Signature<F>::Return> &&
    !yields_strategy<Bare<typename Signature<F>::Return>>;

/// Whether such a strategy has a rule for `Node`.
template <class S, class Node>
inline constexpr bool has_rule_for = false;
template <class F, bool IsQuery, class Node>
inline constexpr bool has_rule_for<Rule<F, IsQuery>, Node> = IsOrDerives<Node, Parameter<F>>;

template <class V>
struct Build {
  std::optional<V> value;

  template <class T>
  Result<T> operator()([[maybe_unused]] const T& subject) const {
    if constexpr (may_become<T, V>()) {
      if (value) return detail::replaced_unless_same(subject, detail::make_instead_of(subject, duplicate(*value)));
    }
    return failed;
  }
};

template <class V>
struct IsTerm {
  V value;

  template <class T>
  Result<T> operator()(const T& subject) const {
    const V* node = detail::find_node<V>(subject);
    return node != nullptr && equal_terms(*node, value) ? Result<T>(unchanged) : Result<T>(failed);
  }
};

// A string literal stands for a std::string.
template <class V>
using Stored = std::conditional_t<std::is_same_v<V, const char*>, std::string, V>;

}  // namespace detail

/// Applies `function` to a subject that holds its parameter's type, and fails on any other. A generic lambda gets every
/// subject that it accepts. It may return:
///
/// - a node or a term, which replaces the subject;
/// - void, to succeed with no change, or a bool, to say whether to;
/// - a strategy, which is applied to the subject;
/// - a std::optional of those, to fail on nullopt; or a Result.
template <class F>
constexpr auto rule(F function) {
  return detail::Rule<F, false>{std::move(function)};
}

/// As `rule`, for its effects alone: it succeeds where it matches, whatever `function` returns.
template <class F>
constexpr auto query(F function) {
  return detail::Rule<F, true>{std::move(function)};
}

/// Replaces the subject by `term`. It fails where the subject's type cannot hold that.
template <class V>
constexpr auto build(V term) {
  return detail::Build<detail::Stored<V>>{std::optional<detail::Stored<V>>(std::in_place, std::move(term))};
}

/// As `build`, failing if there is no term.
template <class V>
constexpr auto option(std::optional<V> term) {
  return detail::Build<V>{std::move(term)};
}

/// Succeeds on a subject that is equal to `expected`.
template <class V>
constexpr auto term(V expected) {
  return detail::IsTerm<detail::Stored<V>>{std::move(expected)};
}

}  // namespace pleach
