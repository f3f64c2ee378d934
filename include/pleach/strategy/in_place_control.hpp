// The in-place implementations of sequence, choice and loops.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include "control.hpp"
#include "debug.hpp"
#include "in_place_level.hpp"
#include "in_place_traits.hpp"
#include "loops.hpp"

namespace pleach::detail {

template <class S>
struct InPlace<Borrowed<S>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<S, E...>;

  template <class T>
  PLEACH_DETAIL_INLINE static bool apply(const Borrowed<S>& s, T& subject) {
    return detail::apply_in_place(*s.strategy, subject);
  }
  PLEACH_DETAIL_INLINE static bool apply_at(const Borrowed<S>& s, auto& subject, const auto& node) {
    return InPlace<S>::apply_at(*s.strategy, subject, node);
  }
};

template <class P, class Q>
struct InPlace<Sequential<P, Q>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<P, E...> | in_place_effects<Q, E...>;

  template <class T>
  PLEACH_DETAIL_INLINE static bool apply(const Sequential<P, Q>& s, T& subject) {
    check_nothing_to_undo<P, Q>();
    if constexpr (is_a<P, All> && !in_place_effects<P>.fails) {
      return detail::children_then(subject, ApplyInPlace<decltype(s.first.strategy)>{s.first.strategy}, s.second);
    } else {
      return detail::apply_in_place(s.first, subject) && detail::apply_in_place(s.second, subject);
    }
  }
};

template <class P, class Q>
struct InPlace<Choice<P, Q>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<Sequential<P, Q>, E...>.failing(
      in_place_effects<P, E...>.fails&& in_place_effects<Q, E...>.fails);

  template <class T>
  PLEACH_DETAIL_INLINE static bool apply(const Choice<P, Q>& s, T& subject) {
    return detail::apply_in_place(s.first, subject) || detail::apply_in_place(s.second, subject);
  }
  PLEACH_DETAIL_INLINE static bool apply_at(const Choice<P, Q>& s, auto& subject, const auto& node) {
    return InPlace<P>::apply_at(s.first, subject, node) || InPlace<Q>::apply_at(s.second, subject, node);
  }
};

template <class S>
struct InPlace<Attempt<S>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<S, E...>.failing(false);

  template <class T>
  PLEACH_DETAIL_INLINE static bool apply(const Attempt<S>& s, T& subject) {
    detail::apply_in_place(s.strategy, subject);
    return true;
  }
  PLEACH_DETAIL_INLINE static bool apply_at(const Attempt<S>& s, auto& subject, const auto& node) {
    InPlace<S>::apply_at(s.strategy, subject, node);
    return true;
  }
};

template <class P, class Q, class R>
struct InPlace<Conditional<P, Q, R>> {
  template <class... E>
  static constexpr Effects may =
      in_place_effects<Attempt<P>, E...> | in_place_effects<Q, E...> | in_place_effects<R, E...>;

  template <class T>
  static bool apply(const Conditional<P, Q, R>& s, T& subject) {
    check_nothing_to_undo<P, Q>();
    if (detail::apply_in_place(s.condition, subject)) return detail::apply_in_place(s.then, subject);
    return detail::apply_in_place(s.otherwise, subject);
  }
};

template <class S>
struct InPlace<Where<S>> {
  template <class... E>
  static constexpr Effects may = {.fails = in_place_effects<S, E...>.fails};

  template <class T>
  static bool apply(const Where<S>& s, T& subject) {
    static_assert(
        !in_place_effects<S>.changes,
        "pleach: a test must not change its subject, but this one may when run in place. Test with query, or with "
        "a rule on a const reference that returns bool.");
    return detail::apply_in_place(s.strategy, subject);
  }
};

template <class Definition, class... S>
struct InPlace<Defined<Definition, S...>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<std::invoke_result_t<Definition, Borrowed<S>...>, E...>;

  template <class T>
  static bool apply(const Defined<Definition, S...>& s, T& subject) {
    return detail::apply_in_place(s.body(), subject);
  }
};

template <class S>
struct InPlace<Repeat<S>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<Attempt<S>, E...>;

  template <class T>
  static bool apply(const Repeat<S>& s, T& subject) {
    while (detail::apply_in_place(s.strategy, subject)) {
    }
    return true;
  }
};

template <class S, class Last>
struct InPlace<RepeatThen<S, Last>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<Attempt<S>, E...> | in_place_effects<Last, E...>;

  template <class T>
  static bool apply(const RepeatThen<S, Last>& s, T& subject) {
    check_nothing_to_undo<S, Last>();
    std::size_t rounds = 0;
    while (detail::apply_in_place(s.strategy, subject)) ++rounds;
    while (!detail::apply_in_place(s.last, subject)) {
      if (rounds-- == 0) return false;
    }
    return true;
  }
};

template <class Stop, class S>
struct InPlace<Until<Stop, S>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<Attempt<Stop>, E...> | in_place_effects<S, E...>;

  template <class T>
  static bool apply(const Until<Stop, S>& s, T& subject) {
    check_nothing_to_undo<S, S>();
    while (!detail::apply_in_place(s.stop, subject)) {
      if (!detail::apply_in_place(s.strategy, subject)) return false;
    }
    return true;
  }
};

template <class F>
struct InPlace<ForEachIndex<F>> {
  using S = Bare<std::invoke_result_t<const F&, int>>;

  template <class... E>
  static constexpr Effects may = in_place_effects<S, E...>;

  template <class T>
  static bool apply(const ForEachIndex<F>& s, T& subject) {
    check_nothing_to_undo<S, S>();
    for (long long i = s.low; i <= s.high; ++i) {
      if (!detail::apply_in_place(s.strategy_for(static_cast<int>(i)), subject)) return false;
    }
    return true;
  }
};

template <class S, class Stream>
struct InPlace<Log<S, Stream>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<S, E...>;

  template <class T>
  static bool apply(const Log<S, Stream>& s, T& subject) {
    const std::string before = s.logs_success ? pleach::show(subject) : std::string();
    const bool succeeded = detail::apply_in_place(s.strategy, subject);
    if (!succeeded) {
      s.write_failure(subject);
    } else if (s.logs_success) {
      s.write_success(before, subject);
    }
    return succeeded;
  }
};

}  // namespace pleach::detail
