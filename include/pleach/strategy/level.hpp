// The one-level traversals: `all`, `one`, `some`, `child`, `map` and congruences.
//
// They share one loop over the children, and differ in a *step* object, which is called on each child and records
// whether the traversal has succeeded and whether it has finished. A node is rebuilt only if a child changed. To keep
// compilation fast, the loop is instantiated per list of field types and the rebuilding per node type, so each pair of
// a strategy and a node type adds only one call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../shape/make.hpp"
#include "callback.hpp"
#include "result.hpp"
#include "rule.hpp"

namespace pleach {
namespace detail {

template <class Fields>
struct ResultsOf;
template <class Indices, class... F>
struct ResultsOf<Pack<Indices, F...>> {
  using type = Pack<Indices, Result<Bare<F>>...>;
};
template <class Fields>
using Results = typename ResultsOf<Fields>::type;

template <class F>
F new_or_old(Result<F>& result, const F& old) {
  return result.changed() ? result.take() : duplicate(old);
}

template <class Base, class Node, std::size_t... I, class... F>
Node rebuild_node(const Node& node, [[maybe_unused]] const Pack<std::index_sequence<I...>, F...>& fields,
                  [[maybe_unused]] Pack<std::index_sequence<I...>, Result<Bare<F>>...>& results) {
  return detail::construct<Base>(
      node, detail::new_or_old(results.Slot<I, Result<Bare<F>>>::value, fields.Slot<I, F>::value)...);
}

template <class T, std::size_t Case, class Node>
Result<T> rebuild(const T& subject, const void* node, const FieldsOf<Node>& fields, Results<FieldsOf<Node>>& results) {
  const Node& old = *static_cast<const Node*>(node);
  return detail::replaced(subject,
                          detail::rewrap<Case>(subject, detail::rebuild_node<BaseOf<T>>(old, fields, results)));
}

/// A type-erased call of `rebuild`, which keeps the node's type out of the instantiation of `step_over_fields`.
template <class T, class Fields>
struct Rebuilder {
  Result<T> (*function)(const T&, const void*, const Fields&, Results<Fields>&);
  const void* node;

  Result<T> operator()(const T& subject, const Fields& fields, Results<Fields>& results) const {
    return function(subject, node, fields, results);
  }
};

/// Prefetches the node that `field` points to. Memory latency limits the traversal of a large tree, and this lets later
/// children load while the first is visited.
template <class F>
PLEACH_DETAIL_INLINE void prefetch([[maybe_unused]] const F& field) {
  if constexpr (Pointer<F>) {
    const auto address = reinterpret_cast<std::uintptr_t>(Rewritable<F>::get(field));
    __builtin_prefetch(reinterpret_cast<const void*>(address));
    if constexpr (Variant<Target<F>>) {  // The variant's index is stored at its end.
      __builtin_prefetch(reinterpret_cast<const void*>(address + sizeof(Target<F>) - 1));
    }
  }
}

template <class T, class Step, class Finish, std::size_t... I, class... F>
inline Result<T> step_over_fields(const T& subject, Step step, const Pack<std::index_sequence<I...>, F...>& fields,
                                  Finish finish) {
  (detail::prefetch(fields.Slot<I, F>::value), ...);
  Pack<std::index_sequence<I...>, Result<Bare<F>>...> results{{step(fields.Slot<I, F>::value)}...};
  if (!step.succeeded) return failed;
  if (!(results.Slot<I, Result<Bare<F>>>::value.changed() || ...)) return unchanged;
  return finish(subject, fields, results);
}

template <class Node, class Step>
Result<Node> step_over_sequence(const Node& node, Step step) {
  auto&& children = detail::elements(node);
  Result<Gathered<Node>> items = unchanged;
  const auto end = std::end(children);
  for (auto place = std::begin(children); place != end; ++place) {
    const Element<Node>& child = *place;
    Result<Element<Node>> result = step(child);
    if (result.changed() && !items.changed()) {
      items = detail::start_sequence(node);
      for (auto earlier = std::begin(children); earlier != place; ++earlier) {
        detail::append(items.value(), duplicate(static_cast<const Element<Node>&>(*earlier)));
      }
    }
    if (step.finished && !(step.succeeded && items.changed())) break;
    if (items.changed()) detail::append(items.value(), detail::new_or_old(result, child));
  }
  if (!step.succeeded) return failed;
  if (!items.changed()) return unchanged;
  return detail::finish_sequence(node, items.take());
}

template <class T, class Step>
struct Level {
  const T& subject;
  Step step;

  template <std::size_t Case, class Node>
  PLEACH_DETAIL_INLINE Result<T> operator()(Index<Case> /*case*/, [[maybe_unused]] const Node& node) const {
    if constexpr (is_leaf_in<Target<T>, Node>()) {
      return step.succeeded ? Result<T>(unchanged) : Result<T>(failed);
    } else if constexpr (Product<Node>) {
      const Rebuilder<T, FieldsOf<Node>> finish{rebuild<T, Case, Node>, std::addressof(node)};
      return detail::step_over_fields(subject, step, detail::fields_of(node), finish);
    } else if constexpr (Sequence<Node>) {
      return rewrapped<Case, Labelled<Node>>(detail::step_over_sequence(node, step));
    } else {
      return rewrapped<Case, true>(detail::with_node<Result<Node>>(node, Level<Node, Step>{node, step}));
    }
  }

  template <std::size_t Case, bool Reported, class Node>
  [[nodiscard]] Result<T> rewrapped(Result<Node> inner) const {
    if (!inner.changed()) return inner ? Result<T>(unchanged) : Result<T>(failed);
    if constexpr (Reported || Wrapper<T>) {
      return detail::replaced(subject, detail::rewrap<Case>(subject, inner.take()));
    } else {
      return inner.take();
    }
  }
};

template <class S>
struct AllStep {
  const S& strategy;
  bool succeeded = true;
  bool finished = false;

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> operator()(const T& child) {
    Result<T> result = finished ? Result<T>(unchanged) : strategy(child);
    if (!result) succeeded = false, finished = true;
    return result;
  }
};

template <class S, bool StopsAtFirst>
struct SomeStep {
  const S& strategy;
  bool succeeded = false;
  bool finished = false;

  template <class T>
  Result<T> operator()(const T& child) {
    Result<T> result = finished ? Result<T>(failed) : strategy(child);
    if (result) succeeded = true, finished = StopsAtFirst;
    return result;
  }
};

template <class S>
struct ChildStep {
  const S& strategy;
  std::size_t remaining;
  bool succeeded = false;
  bool finished = false;

  template <class T>
  Result<T> operator()(const T& child) {
    if (finished || remaining-- != 1) return unchanged;
    Result<T> result = strategy(child);
    succeeded = static_cast<bool>(result), finished = true;
    return result;
  }
};

template <class T, class Step>
PLEACH_DETAIL_INLINE Result<T> step_over(const T& subject, Step step) {
  return detail::with_node<Result<T>>(subject, Level<T, Step>{subject, step});
}

template <class S>
struct All {
  S strategy;

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> operator()(const T& subject) const {
    return detail::step_over(subject, AllStep<S>{strategy});
  }
};

template <class S, class StopsAtFirst>
struct Some {
  S strategy;

  template <class T>
  Result<T> operator()(const T& subject) const {
    return detail::step_over(subject, SomeStep<S, StopsAtFirst::value>{strategy});
  }
};

template <class S>
struct Child {
  std::size_t place;
  S strategy;

  template <class T>
  Result<T> operator()(const T& subject) const {
    return detail::step_over(subject, ChildStep<S>{strategy, place});
  }
};

/// Calls `strategy.at` on the node inside the pointers and variants of `subject`. If that changes the node, the result
/// gets the same pointers and variants.
template <class T, class S>
struct OnNode {
  const T& subject;
  const S& strategy;

  template <std::size_t Case, class Node>
  Result<T> operator()(Index<Case> /*case*/, [[maybe_unused]] const Node& node) const {
    if constexpr (Wrapper<Node>) {
      Result<Node> inner = strategy(node);
      if (!inner.changed()) return inner ? Result<T>(unchanged) : Result<T>(failed);
      return detail::replaced(subject, detail::rewrap<Case>(subject, inner.take()));
    } else {
      return strategy.template at<Case>(subject, node);
    }
  }
};

template <class S>
struct MapEach {
  S strategy;

  template <class T>
  Result<T> operator()(const T& subject) const {
    return detail::with_node<Result<T>>(subject, OnNode<T, MapEach>{subject, *this});
  }

  template <std::size_t Case, class T, class Node>
  Result<T> at([[maybe_unused]] const T& subject, [[maybe_unused]] const Node& node) const {
    if constexpr (Sequence<Node> && !HasChildrenHook<Node>) {
      return Level<T, AllStep<S>>{subject, {strategy}}(Index<Case>{}, node);
    } else {
      return failed;
    }
  }
};

/// Stands for the node type in `congruence(s...)` when none is given: any node with that many children then matches.
struct EveryNode {};

template <class Sought, class... S>
struct Congruence {
  PackOf<S...> strategies;

  template <class T>
  Result<T> operator()(const T& subject) const {
    if constexpr (std::is_same_v<Sought, EveryNode> || may_hold<T, Sought>()) {
      return detail::with_node<Result<T>>(subject, OnNode<T, Congruence>{subject, *this});
    } else {
      return failed;
    }
  }

  template <std::size_t Case, class T, class Node>
  Result<T> at([[maybe_unused]] const T& subject, [[maybe_unused]] const Node& node) const {
    constexpr bool is_named = IsOrDerives<Node, Sought>;
    if constexpr (is_leaf_in<Target<T>, Node>() || !(is_named || std::is_same_v<Sought, EveryNode>)) {
      return failed;
    } else if constexpr (Sequence<Node>) {
      if (pleach::arity(node) != sizeof...(S)) return failed;
      return Level<T, InTurn>{subject, {strategies}}(Index<Case>{}, node);
    } else if constexpr (FieldsOf<Node>::size == sizeof...(S)) {
      return at_fields<Case>(subject, node, detail::fields_of(node));
    } else {
      static_assert(!is_named, "pleach: a congruence needs one strategy for each field of its node.");
      return failed;
    }
  }

  // Applies strategy I to field I of `node`. Each strategy is instantiated only for its own field, so it need not
  // compile for the other fields' types.
  template <std::size_t Case, class T, class Node, std::size_t... I, class... F>
  Result<T> at_fields(const T& subject, const Node& node, const Pack<std::index_sequence<I...>, F...>& fields) const {
    bool succeeded = true;
    [[maybe_unused]] const auto step = [&]<class Field>(const auto& strategy, const Field& field) {
      Result<Field> result = succeeded ? strategy(field) : Result<Field>(failed);
      succeeded = static_cast<bool>(result);
      return result;
    };
    Results<FieldsOf<Node>> results{{step(detail::slot<I>(strategies), fields.Slot<I, F>::value)}...};
    if (!succeeded) return failed;
    if (!(detail::slot<I>(results).changed() || ...)) return unchanged;
    return detail::rebuild<T, Case, Node>(subject, std::addressof(node), fields, results);
  }

  struct InTurn {
    const PackOf<S...>& strategies;
    std::size_t next = 0;
    bool succeeded = true;
    bool finished = false;

    template <class T>
    Result<T> operator()(const T& child) {
      Result<T> result = failed;
      [&]<std::size_t... I>(std::index_sequence<I...>) {
        ((I == next ? void(result = detail::slot<I>(strategies)(child)) : void()), ...);
      }
      (std::index_sequence_for<S...>{});
      ++next;
      if (!result) succeeded = false, finished = true;
      return result;
    }
  };
};

}  // namespace detail

/// Applies `s` to every child, from left to right. Fails if `s` fails on any child, so it succeeds on a leaf.
template <IsStrategy S>
constexpr auto all(S s) {
  return detail::All<S>{std::move(s)};
}

/// Applies `s` to the first child on which it succeeds, and fails if there is none.
template <IsStrategy S>
constexpr auto one(S s) {
  return detail::Some<S, std::true_type>{std::move(s)};
}

/// Applies `s` to every child, and keeps the children on which it fails. Fails unless `s` succeeds on at least one.
template <IsStrategy S>
constexpr auto some(S s) {
  return detail::Some<S, std::false_type>{std::move(s)};
}

/// Applies `s` to the child number `place`, counting from 1. Fails if there is no such child, or if `s` fails.
template <IsStrategy S>
constexpr auto child(std::size_t place, S s) {
  return detail::Child<S>{place, std::move(s)};
}

/// Applies `s` to every element of a container. Fails if the subject is not a container, or if `s` fails on any
/// element.
template <IsStrategy S>
constexpr auto map(S s) {
  return detail::MapEach<S>{std::move(s)};
}

/// Applies the first strategy to the first child, the second to the second, and so on. Fails if any of them fails, or
/// if the subject is not a `Node`. If `Node` is omitted, it accepts any non-leaf node with that many children.
template <class Node = detail::EveryNode, IsStrategy... S>
constexpr auto congruence(S... s) {
  return detail::Congruence<Node, S...>{{{std::move(s)}...}};
}

}  // namespace pleach
