// A type-erased strategy, which can be declared in one source file and defined in another, or chosen at run time.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "control.hpp"
#include "recursion.hpp"

namespace pleach {

/// Holds any strategy, compiled for terms of the types `Sorts`. It fails on a term of any other type. Copies of an
/// AnyStrategy share the strategy.
template <class... Sorts>
class AnyStrategy {
 public:
  template <class S>
  requires(!std::is_same_v<S, AnyStrategy> && IsStrategy<S>) AnyStrategy(S s)
      : strategy_(static_cast<const void*>(new S(std::move(s))), destroy<S>), entries_{{apply<S, Sorts>}...} {}

  template <class T>
  Result<T> operator()([[maybe_unused]] const T& subject) const {
    constexpr std::size_t sort = detail::first_true<std::is_same_v<T, Sorts>...>();
    if constexpr (sort < sizeof...(Sorts)) {
      return detail::deep([&] { return detail::slot<sort>(entries_)(strategy_.get(), subject); });
    } else {
      return failed;
    }
  }

 private:
  // A plain deleter. make_shared would instantiate dozens of functions for each strategy type.
  template <class S>
  static void destroy(const void* strategy) {
    delete static_cast<const S*>(strategy);
  }

  template <class S, class T>
  static Result<T> apply(const void* strategy, const T& subject) {
    return (*static_cast<const S*>(strategy))(subject);
  }

  std::shared_ptr<const void> strategy_;
  detail::PackOf<Result<Sorts> (*)(const void*, const Sorts&)...> entries_;
};

}  // namespace pleach
