// The in-place implementations of `all`, `one`, `some`, `child`, `map` and congruences.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "../shape/edit.hpp"
#include "in_place_traits.hpp"
#include "level.hpp"

namespace pleach::detail {

template <class Step, std::size_t... I, class... F>
PLEACH_DETAIL_INLINE bool while_fields([[maybe_unused]] const Pack<std::index_sequence<I...>, F...>& places,
                                       [[maybe_unused]] const Step& step) {
  return (step(places.Slot<I, F>::value) && ...);
}

/// Calls `step` on each child of a node, until a call returns false. Returns whether all returned true.
template <class Step>
struct WhileChildren {
  Step step;

  template <class Node>
  PLEACH_DETAIL_INLINE bool operator()(Node& node) const {
    if constexpr (Product<std::remove_const_t<Node>>) {
      return detail::while_fields(detail::places_of(node), step);
    } else {
      return detail::while_elements(node, step);
    }
  }
};

template <class T, class Step>
PLEACH_DETAIL_INLINE bool while_children(T& subject, Step step) {
  return detail::with_inner_node(subject, WhileChildren<Step>{step}, true);
}

template <class S>
struct ApplyInPlace {
  const S& strategy;

  template <class T>
  PLEACH_DETAIL_INLINE bool operator()(T& child) const {
    return detail::apply_in_place(strategy, child) || !in_place_effects<S>.fails;
  }
};

template <class S>
struct InPlace<All<S>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<S, E...>;

  template <class T>
  PLEACH_DETAIL_INLINE static bool apply(const All<S>& s, T& subject) {
    check_nothing_to_undo<S, S>();
    return detail::while_children(subject, ApplyInPlace<S>{s.strategy});
  }
};

/// Calls a `Step`, which cannot fail, on each child of a node, and then tries `rules` on that node. The node's type is
/// already known, so the rules need not test it again.
template <class T, class Step, class Rules>
struct ChildrenThenRules {
  T& subject;
  WhileChildren<Step> children;
  const Rules& rules;

  template <std::size_t I, class Node>
  PLEACH_DETAIL_INLINE bool operator()(Index<I> place, const Node& node) const {
    InnerNode<T, WhileChildren<Step>>{children, true}(place, node);
    if constexpr (Wrapper<Node>) {
      return detail::apply_in_place(rules, subject);
    } else {
      return InPlace<Rules>::apply_at(rules, subject, node);
    }
  }
};

/// Runs `all(step) >> s` in place, for a step that cannot fail. If `s` consists only of rules on structs or classes,
/// the node's type is tested once for both parts, as a visitor would.
template <class T, class Step, class S>
PLEACH_DETAIL_INLINE bool children_then(T& subject, Step step, const S& s) {
  if constexpr (matches_only_cases<S, std::remove_const_t<T>>) {
    return detail::with_node<bool>(subject, ChildrenThenRules<T, Step, S>{subject, {step}, s});
  } else {
    detail::while_children(subject, step);
    return detail::apply_in_place(s, subject);
  }
}

template <class S, class StopsAtFirst>
struct InPlace<Some<S, StopsAtFirst>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<S, E...>.failing(true);

  template <class T>
  static bool apply(const Some<S, StopsAtFirst>& s, T& subject) {
    bool succeeded = false;
    detail::while_children(subject, [&](auto& child) {
      if (detail::apply_in_place(s.strategy, child)) succeeded = true;
      return !(succeeded && StopsAtFirst::value);
    });
    return succeeded;
  }
};

template <class S>
struct InPlace<Child<S>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<S, E...>.failing(true);

  template <class T>
  static bool apply(const Child<S>& s, T& subject) {
    bool succeeded = false;
    std::size_t place = 0;
    detail::while_children(subject, [&](auto& child) {
      if (++place == s.place) succeeded = detail::apply_in_place(s.strategy, child);
      return place < s.place;
    });
    return succeeded;
  }
};

template <class S>
struct InPlace<MapEach<S>> {
  template <class... E>
  static constexpr Effects may = in_place_effects<S, E...>.failing(true);

  template <class T>
  static bool apply(const MapEach<S>& s, T& subject) {
    check_nothing_to_undo<S, S>();
    const auto at_node = [&]<class Node>([[maybe_unused]] Node& node) {
      if constexpr (Sequence<Bare<Node>> && !HasChildrenHook<Bare<Node>>) {
        return detail::while_elements(node, ApplyInPlace<S>{s.strategy});
      } else {
        return false;
      }
    };
    return detail::with_inner_node(subject, at_node, false);
  }
};

template <class First, class... Later>
constexpr void check_nothing_to_undo_in_turn() {
  (check_nothing_to_undo<First, Later>(), ...);
  if constexpr (sizeof...(Later) > 0) check_nothing_to_undo_in_turn<Later...>();
}

template <class Sought, class... S>
struct InPlace<Congruence<Sought, S...>> {
  template <class... E>
  static constexpr Effects may = (Effects{.fails = true} | ... | in_place_effects<S, E...>);

  template <class T>
  static bool apply([[maybe_unused]] const Congruence<Sought, S...>& s, [[maybe_unused]] T& subject) {
    if constexpr (sizeof...(S) > 0) check_nothing_to_undo_in_turn<S...>();
    if constexpr (std::is_same_v<Sought, EveryNode> || may_hold<std::remove_const_t<T>, Sought>()) {
      const auto at_node = [&](auto& node) { return at(s.strategies, node, std::index_sequence_for<S...>{}); };
      return detail::with_inner_node(subject, at_node, false);
    } else {
      return false;
    }
  }

 private:
  template <class Node, std::size_t... I>
  static bool at([[maybe_unused]] const PackOf<S...>& strategies, [[maybe_unused]] Node& node,
                 std::index_sequence<I...> /*places*/) {
    constexpr bool is_named = IsOrDerives<Bare<Node>, Sought>;
    if constexpr (!is_named && !std::is_same_v<Sought, EveryNode>) {
      return false;
    } else if constexpr (Sequence<Bare<Node>>) {
      std::size_t place = 0;
      return pleach::arity(node) == sizeof...(S) && detail::while_elements(node, [&]([[maybe_unused]] auto& child) {
               ++place;
               return ((I + 1 == place && detail::apply_in_place(detail::slot<I>(strategies), child)) || ...);
             });
    } else if constexpr (FieldsOf<Bare<Node>>::size == sizeof...(S)) {
      return [&]<class... F>([[maybe_unused]] const Pack<std::index_sequence<I...>, F...>& places) {
        return (detail::apply_in_place(detail::slot<I>(strategies), places.Slot<I, F>::value) && ...);
      }(detail::places_of(node));
    } else {
      static_assert(!is_named, "pleach: a congruence needs one strategy for each field of its node.");
      return false;
    }
  }
};

}  // namespace pleach::detail
