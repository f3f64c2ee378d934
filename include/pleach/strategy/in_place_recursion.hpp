// The in-place implementations of the recursive strategies: traversals, `rec` and `innermost`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "../detail/deep_stack.hpp"
#include "in_place_control.hpp"
#include "in_place_level.hpp"
#include "in_place_rule.hpp"
#include "in_place_traits.hpp"
#include "innermost.hpp"
#include "recursion.hpp"

namespace pleach::detail {

/// Prefetches the memory a fixed distance past the current node. A parser allocates nodes in roughly the order in which
/// a traversal visits them, but the jumps between parents and children defeat the hardware prefetcher.
template <class T>
PLEACH_DETAIL_INLINE void prefetch_ahead([[maybe_unused]] const T& term) {
  if constexpr (Pointer<T>) {
    constexpr std::uintptr_t distance = 2048;
    __builtin_prefetch(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(Rewritable<T>::get(term)) + distance));
  }
}

template <class Self, class Body, class... Enclosing>
constexpr Effects recursive_effects() {
  if constexpr ((std::is_same_v<Self, Enclosing> || ...)) {
    return {};
  } else {
    return in_place_effects<Body, Self, Enclosing...>;
  }
}

/// The base of `InPlace<S>` for a recursive strategy `S`. The derived class provides `body(s)`, which returns the
/// strategy's definition. That has the type `Body`, and makes its recursive calls through a `Self`.
template <class S, class Body, class Self>
struct InPlaceRecursion {
  template <class... E>
  static constexpr Effects may = recursive_effects<S, Body, E...>();

  template <class T>
  PLEACH_DETAIL_INLINE static bool apply(const S& s, T& subject) {
    if (detail::can_skip_call<Body, Self>(subject)) return true;
    if constexpr (in_place_effects<S>.fails) {
      return enter<bool>(s, subject);
    } else {
      enter<void>(s, subject);  // Returning void lets the call for the last child be a tail call.
      return true;
    }
  }

 private:
  template <class R, class T>
  static R enter(const S& s, T& subject) {
    if (needs_more_stack()) return enter_with_more_stack<R>(s, subject);
    detail::prefetch_ahead(subject);
    return static_cast<R>(detail::apply_in_place(InPlace<S>::body(s), subject));
  }

  template <class R, class T>
  [[gnu::noinline, gnu::cold]] static R enter_with_more_stack(const S& s, T& subject) {
    return detail::with_more_stack([&] { return enter<R>(s, subject); });
  }
};

template <class S>
requires is_a<S, Traversal>
struct InPlace<S> : InPlaceRecursion<S, typename S::Body, typename S::Self> {
  static auto body(const S& s) { return s.unfold(typename S::Self{&s}); }
};

template <class F>
struct InPlace<SelfReference<F>> : InPlaceRecursion<SelfReference<F>, BodyOf<F>, SelfReference<F>> {
  static const auto& body(const SelfReference<F>& s) { return static_cast<const Unfolded<F>*>(s.unfolded)->body; }
};

template <class F>
struct InPlace<Recursive<F>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<SelfReference<F>, E...>;

  template <class T>
  static bool apply(const Recursive<F>& s, T& subject) {
    const Unfolded<F> unfolded(s.definition);
    return detail::apply_in_place(SelfReference<F>{&unfolded}, subject);
  }
};

/// One bottom-up pass of `innermost`.
///
/// There is no way to tell which parts of a redex a rule has modified, and traversing the rule's whole result again
/// would take quadratic time. So only the top levels of a result are normalised immediately. If that skips anything,
/// another pass follows.
template <class S>
class NormalisingPass {
 public:
  NormalisingPass(const S& strategy, std::size_t levels) : strategy_(strategy), levels_(levels) {}

  /// Runs the pass, and returns whether `term` is now certainly a normal form.
  template <class T>
  bool run(T& term) {
    walk(term, std::numeric_limits<std::size_t>::max());
    return saw_all_;
  }

 private:
  struct Below {
    NormalisingPass& pass;
    std::size_t levels;

    template <class T>
    PLEACH_DETAIL_INLINE bool operator()(T& child) const {
      if (detail::can_skip_call<Attempt<S>, NormalisingPass>(child)) return true;
      if constexpr (!is_level<std::remove_const_t<T>>()) {
        pass.walk(child, levels);
      } else if (levels > 0) {
        pass.walk(child, levels - 1);
      } else {
        pass.saw_all_ = false;
      }
      return true;
    }
  };

  /// Whether a `T` counts as a level of the tree: it is a pointer, or a container that holds nodes by value.
  template <class T>
  static constexpr bool is_level() {
    if constexpr (Sequence<T> && !is_a<T, std::optional>) {
      return !Pointer<Element<T>> && !Leaf<Element<T>>;
    } else {
      return Pointer<T>;
    }
  }

  template <class T>
  void walk(T& term, std::size_t levels) {
    if (!Leaf<std::remove_const_t<T>> && needs_more_stack()) return walk_with_more_stack(term, levels);
    detail::prefetch_ahead(term);
    while (detail::children_then(term, Below{*this, levels}, strategy_)) {
      if (detail::can_skip_call<Attempt<S>, NormalisingPass>(term)) return;
      levels = levels_;
    }
  }

  template <class T>
  [[gnu::noinline, gnu::cold]] void walk_with_more_stack(T& term, std::size_t levels) {
    detail::with_more_stack([&] { walk(term, levels); });
  }

  const S& strategy_;
  std::size_t levels_;  // How many levels below the root of a rule's result are normalised.
  bool saw_all_ = true;
};

template <class S>
struct InPlace<Innermost<S>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<S, E...>.failing(false);

  template <class T>
  static bool apply(const Innermost<S>& s, T& subject) {
    // `levels` is how deep each pass normalises the result of a rule. Doubling it bounds the number of passes by the
    // logarithm of the tree's height.
    for (std::size_t levels = 4; !NormalisingPass<S>(s.strategy, levels).run(subject); levels *= 2) {
    }
    return true;
  }
};

}  // namespace pleach::detail
