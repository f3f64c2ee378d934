// Recursive strategies, without std::function or allocation.
//
// Each `operator()` declares its return type, so that type deduction does not recurse. Every cycle of calls passes
// through an `enter` function, which checks the stack depth.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "control.hpp"
#include "effects.hpp"

namespace pleach {
namespace detail {

template <class R, class Recursion, class T>
[[gnu::noinline, gnu::cold]] R enter_with_more_stack(const Recursion& recursion, const T& subject) {
  return detail::with_more_stack([&]() -> R { return recursion.enter(subject); });
}

/// A recursive traversal, defined by a lambda such as `[](auto self, auto s) { return s >> all(self); }`. The lambda's
/// first parameter is the traversal itself, which must be applied only to subterms. The others refer to `arguments`.
template <class Definition, class... S>
struct Traversal {
  using Self = Borrowed<Traversal>;
  using Body = std::invoke_result_t<Definition, Self, Borrowed<S>...>;

  PackOf<S...> arguments;

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> operator()(const T& subject) const {
    return detail::recur<Body, Self>(*this, subject);
  }

  template <class T, class R = Returned<Body, Self, T>>
  R enter(const T& subject) const {
    if (!Leaf<T> && needs_more_stack()) return detail::enter_with_more_stack<R>(*this, subject);
    return R(unfold(Self{this})(subject));
  }

  /// Returns the strategy that `Definition` builds, with `self` for the recursive calls.
  template <class Rest>
  [[nodiscard]] auto unfold(Rest self) const {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return Definition{}(self, Borrowed<S>{&detail::slot<I>(arguments)}...);
    }
    (std::index_sequence_for<S...>{});
  }
};

template <class Definition, class... S>
constexpr auto traversal(Definition /*definition*/, S... arguments) {
  return Traversal<Definition, S...>{{{std::move(arguments)}...}};
}

template <class F>
struct SelfReference;
template <class F>
using BodyOf = std::invoke_result_t<const F&, SelfReference<F>>;

/// The strategy that the lambda of a `rec` returned. It lives on the stack while the `rec` is applied to one term.
template <class F>
struct Unfolded {
  const BodyOf<F> body;

  explicit Unfolded(const F& definition) : body(definition(SelfReference<F>{this})) {}

  template <class T, class R = Returned<BodyOf<F>, SelfReference<F>, T>>
  R enter(const T& subject) const {
    if (needs_more_stack()) return detail::enter_with_more_stack<R>(*this, subject);
    return R(body(subject));
  }
};

/// The `self` that the lambda of a `rec` receives: a pointer to the strategy that the lambda is about to return.
template <class F>
struct SelfReference {
  const void* unfolded;

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> operator()(const T& subject) const {
    return detail::recur<BodyOf<F>, SelfReference>(*static_cast<const Unfolded<F>*>(unfolded), subject);
  }
};

template <class F>
struct Recursive {
  F definition;

  template <class T>
  Result<T> operator()(const T& subject) const {
    const Unfolded<F> unfolded(definition);
    return SelfReference<F>{&unfolded}(subject);
  }

  template <class Rest>
  [[nodiscard]] auto unfold(Rest self) const {
    return definition(self);
  }
};

}  // namespace detail

/// Defines a recursive strategy: `rec([](auto self) { return s >> all(self); })`. The lambda runs each time that the
/// returned strategy is applied. The lambda may pass `self` to combinators or capture it, but must not apply `self`
/// before returning.
template <class F>
constexpr auto rec(F definition) {
  return detail::Recursive<F>{std::move(definition)};
}

}  // namespace pleach
