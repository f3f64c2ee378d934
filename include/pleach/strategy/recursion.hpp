// Strategies that refer to themselves, with no std::function and no allocation.
//
// The declared result type of `operator()` ends the recursion among types. Every cycle of calls passes through one of
// these operators, so this is where the depth of the stack is checked.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "control.hpp"

namespace pleach {
namespace detail {

template <class S, class T>
[[gnu::noinline]] Result<T> apply_with_more_stack(const S& strategy, const T& subject) {
  return detail::with_more_stack([&] { return strategy(subject); });
}

/// As `Defined`, for a definition whose first parameter is the strategy itself, applied to smaller terms.
template <class Definition, class... S>
struct Traversal {
  PackOf<S...> arguments;

  template <class T>
  Result<T> operator()(const T& subject) const {
    if constexpr (!Leaf<T>) {
      if (needs_more_stack()) [[unlikely]] {
        return detail::apply_with_more_stack(*this, subject);
      }
    }
    return unfold(Borrowed<Traversal>{this})(subject);
  }

  /// One level, with `self` for the rest.
  template <class Self>
  [[nodiscard]] auto unfold(Self self) const {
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

/// What the lambda of `rec` gets: a pointer to the strategy that it is about to return.
template <class F>
struct Itself {
  const void* body;

  template <class T>
  Result<T> operator()(const T& subject) const {
    if (needs_more_stack()) [[unlikely]] {
      return detail::apply_with_more_stack(*this, subject);
    }
    return (*static_cast<const std::invoke_result_t<const F&, Itself>*>(body))(subject);
  }
};

template <class F>
struct Recursive {
  F definition;

  template <class T>
  Result<T> operator()(const T& subject) const {
    const std::invoke_result_t<const F&, Itself<F>> body = definition(Itself<F>{&body});
    return Itself<F>{&body}(subject);
  }

  template <class Self>
  [[nodiscard]] auto unfold(Self self) const {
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
