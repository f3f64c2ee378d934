// One level of a term in place: `all`, `one`, `some`, `child`, `map` and congruences.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "../../shape/edit.hpp"
#include "../level.hpp"
#include "meaning.hpp"

namespace pleach::detail {

template <class Step, std::size_t... I, class... F>
PLEACH_DETAIL_INLINE bool while_fields([[maybe_unused]] const Pack<std::index_sequence<I...>, F...>& places,
                                       [[maybe_unused]] const Step& step) {
  ((I > first_true<Pointer<Bare<F>>...>() ? detail::prefetch(places.Slot<I, F>::value) : void()), ...);
  return (step(places.Slot<I, F>::value) && ...);
}

/// Calls `step` on each child of a node for as long as it returns true, and says whether it always did.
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

/// False only for rules of which none matches a `T` that holds `Node`.
template <class S, class T, class Node>
inline constexpr bool may_match = true;
template <class F, bool IsQuery, class T, class Node>
inline constexpr bool may_match<Rule<F, IsQuery>, T, Node> = effects_of<Rule<F, IsQuery>, At<void, T, Node>>.calls;
template <class S, class T, class Node>
inline constexpr bool may_match<Borrowed<S>, T, Node> = may_match<S, T, Node>;
template <class S, class T, class Node>
inline constexpr bool may_match<Attempt<S>, T, Node> = may_match<S, T, Node>;
template <class P, class Q, class T, class Node>
inline constexpr bool may_match<Choice<P, Q>, T, Node> = may_match<P, T, Node> || may_match<Q, T, Node>;

/// Takes a step that cannot fail on each child, and says whether `Rules` are then worth trying on the subject. So a
/// bottom-up pass branches on the kind of a node once, as a visitor does, and is mispredicted no more often.
template <class Rules, class T, class Step>
struct ChildrenBeforeRules {
  WhileChildren<Step> children;

  template <std::size_t I, class Node>
  PLEACH_DETAIL_INLINE bool operator()(Index<I> place, const Node& node) const {
    InnerNode<T, WhileChildren<Step>>{children, true}(place, node);
    return Wrapper<Node> || may_match<Rules, std::remove_const_t<T>, Node>;
  }
};

template <class Rules, class T, class Step>
PLEACH_DETAIL_INLINE bool children_before_rules(T& subject, Step step) {
  return detail::with_node<bool>(subject, ChildrenBeforeRules<Rules, T, Step>{{step}});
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
