// Strategies that refer to themselves, with no std::function and no allocation.
//
// The declared result type of `operator()` ends the recursion among types. Every cycle of calls passes through an
// `enter`, so that is where the depth of the stack is checked.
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

/// As `Defined`, for a definition whose first parameter is the strategy itself, applied to smaller terms.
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

  /// One level, with `self` for the rest.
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
struct Itself;
template <class F>
using BodyOf = std::invoke_result_t<const F&, Itself<F>>;

/// A `rec`'s strategy, which lives on the stack for as long as it is being applied.
template <class F>
struct Unfolded {
  const BodyOf<F> body;

  explicit Unfolded(const F& definition) : body(definition(Itself<F>{this})) {}

  template <class T, class R = Returned<BodyOf<F>, Itself<F>, T>>
  R enter(const T& subject) const {
    if (needs_more_stack()) return detail::enter_with_more_stack<R>(*this, subject);
    return R(body(subject));
  }
};

/// What the lambda of `rec` gets: a pointer to the strategy that it is about to return.
template <class F>
struct Itself {
  const void* unfolded;

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> operator()(const T& subject) const {
    return detail::recur<BodyOf<F>, Itself>(*static_cast<const Unfolded<F>*>(unfolded), subject);
  }
};

template <class F>
struct Recursive {
  F definition;

  template <class T>
  Result<T> operator()(const T& subject) const {
    const Unfolded<F> unfolded(definition);
    return Itself<F>{&unfolded}(subject);
  }

  template <class Rest>
  [[nodiscard]] auto unfold(Rest self) const {
    return definition(self);
  }
};

}  // namespace detail

/// A recursive strategy: `rec([](auto self) { return s >> all(self); })`. The lambda runs once for each application,
/// and must only combine `self`, not apply it.
template <class F>
constexpr auto rec(F definition) {
  return detail::Recursive<F>{std::move(definition)};
}

}  // namespace pleach
