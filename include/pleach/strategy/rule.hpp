// Makes strategies from functions (`rule`, `query`) and from values (`build`, `option`, `term`).
//
// A rule's parameter type determines where it applies, and its return type determines what its result means. Both are
// resolved at compile time, so no code is generated for a subject whose type cannot match.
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

/// Stands for the parameter type of a generic lambda. Such a rule receives each subject as it is, and not the node
/// inside the subject's pointers and variants.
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

/// A function with an `auto` parameter.
template <class F>
concept GenericRule = std::is_same_v<Parameter<F>, EverySubject>;

/// Whether `T` is a map's entry and `P` is the same pair without the const key. A rule may take either.
template <class T, class P>
inline constexpr bool is_entry_for = false;
template <class K, class V>
inline constexpr bool is_entry_for<std::pair<const K, V>, std::pair<K, V>> = true;

template <class F, class T>
constexpr bool may_call() {
  if constexpr (GenericRule<F>) {
    return std::is_invocable_v<const F&, const T&>;
  } else {
    return may_hold<T, Parameter<F>>() || is_entry_for<T, Parameter<F>>;
  }
}

/// Looks in `subject` for a value of the parameter type of the function `F`. Returns `found(value)`, or `missing` if
/// there is none.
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

/// Converts the value that a rule with parameter type `P` returned into a Result. `subject` is null if the rule ran on
/// a rebuilt node that is not yet inside a `T`; see `LevelThenRules` in control.hpp.
template <class T, class P, class R>
Result<T> outcome([[maybe_unused]] const T* subject, R&& returned) {
  using Value = Bare<R>;
  constexpr bool is_term = std::is_same_v<Value, P>;  // A rule on a bool or an optional returns one as its new term.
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
    static_assert(never<T, Value>, "pleach: this rule returns a type that cannot replace the node that it matches.");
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

  /// Applies the rule directly to `node`, as if a subject of type `T` held it.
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
      static_assert(never<F>,
                    "pleach: a rule must not be a mutable lambda, and must take its node by const reference, except in "
                    "rewrite_in_place.");
      return failed;
    } else if constexpr (IsQuery || std::is_void_v<decltype(function(node))>) {
      static_cast<void>(function(node));
      return unchanged;
    } else {
      return detail::outcome<T, P>(subject, function(node));
    }
  }
};

/// Whether `S` consists only of rules whose parameter is a struct or class with fields, combined by choice and
/// `attempt`, and `Test::accepts<F>` holds for the function type `F` of each. A traversal that has already found a node
/// can pass it straight to such a strategy.
template <class S, class Test>
inline constexpr bool only_product_rules = false;
template <class F, class Test>
requires(!GenericRule<F>) inline constexpr bool only_product_rules<Rule<F, false>, Test> =
    Product<Parameter<F>> && !TupleLike<Parameter<F>> && Test::template accepts<F>;

struct ReturnsNeitherVoidNorStrategy {
  template <class F, class R = typename Signature<F>::Return>
  static constexpr bool accepts = !std::is_void_v<R> && !yields_strategy<Bare<R>>;
};

template <class Node>
struct DoesNotMatch {
  template <class F>
  static constexpr bool accepts = !IsOrDerives<Node, Parameter<F>>;
};

/// Whether `S` satisfies `only_product_rules`, and none of its rules matches the variant in a `T` instead of an
/// alternative. For example, a rule on `Position` would match the variant `struct Exp : std::variant<...>, Position`.
template <class S, class T, class U = Target<T>>
inline constexpr bool matches_only_cases = only_product_rules<S, DoesNotMatch<std::conditional_t<Variant<U>, U, void>>>;

/// Whether `S` can be applied with `at_node` to a node that is not yet inside a pointer or variant.
template <class S>
inline constexpr bool sees_only_nodes = only_product_rules<S, ReturnsNeitherVoidNorStrategy>;

/// Whether `S`, for which `sees_only_nodes` must hold, has a rule that matches a `Node`.
template <class S, class Node>
inline constexpr bool has_rule_for = !only_product_rules<S, DoesNotMatch<Node>>;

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

// A string literal is stored as a std::string.
template <class V>
using Stored = std::conditional_t<std::is_same_v<V, const char*>, std::string, V>;

}  // namespace detail

/// Makes a strategy that calls `function` if the subject holds its parameter's type, and fails otherwise. A generic
/// lambda is called on every subject that it accepts. The function may return:
///
/// - a node or a term, which replaces the subject;
/// - void, which means success without a change;
/// - a bool, which means success without a change, or failure;
/// - a strategy, which is then applied to the subject;
/// - a std::optional of one of those, where nullopt means failure;
/// - a Result.
template <class F>
constexpr auto rule(F function) {
  return detail::Rule<F, false>{std::move(function)};
}

/// Calls `function` for its side effects, and ignores its result. Succeeds without a change if the subject holds the
/// function's parameter type, and fails otherwise.
template <class F>
constexpr auto query(F function) {
  return detail::Rule<F, true>{std::move(function)};
}

/// Replaces the subject with `term`. Fails if the subject's type cannot hold `term`.
template <class V>
constexpr auto build(V term) {
  return detail::Build<detail::Stored<V>>{std::optional<detail::Stored<V>>(std::in_place, std::move(term))};
}

/// Like `build`, but also fails if `term` is nullopt.
template <class V>
constexpr auto option(std::optional<V> term) {
  return detail::Build<V>{std::move(term)};
}

/// Succeeds without a change if the subject is structurally equal to `expected`, and fails otherwise.
template <class V>
constexpr auto term(V expected) {
  return detail::IsTerm<detail::Stored<V>>{std::move(expected)};
}

}  // namespace pleach
