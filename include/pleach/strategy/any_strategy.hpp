// A strategy whose type says only what it applies to, so that it can be declared in one source file and compiled in
// another, or chosen at run time.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "control.hpp"
#include "recursion.hpp"

namespace pleach {

/// Any strategy, compiled for subjects of the types `Sorts`. On a subject of another type it fails. Copies share it.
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
  // With make_shared, each type of strategy would cost the compiler dozens of functions.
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
