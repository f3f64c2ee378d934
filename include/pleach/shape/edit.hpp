// Write access to the node in a term and to its children, for rewriting in place.
//
// Users describe their types through const references, so this file casts const away. It does so only where the whole
// path from the root is mutable. A child that is behind a pointer to const, in a set, or returned by value stays const,
// and so does everything below it. A `T` in this file may be const-qualified.
#pragma once

#include <cstddef>
#include <iterator>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "node.hpp"

namespace pleach {
namespace detail {

/// Whether a `T` is mutable: it is not const and, if it is a pointer, its pointee is not const either.
template <class T>
concept HoldsMutable =
    !std::is_const_v<T> && (!Pointer<T> || std::is_same_v<decltype(*std::declval<T&>()), Target<T>&>);

template <bool Mutable, class T>
std::conditional_t<Mutable, T, const T>& mutable_if(const T& value) noexcept {
  return const_cast<T&>(value);
}

/// Whether the `Node` that `as<Node>` finds in a `T` is always mutable, with no const on the way to it.
template <class T, class Node>
constexpr bool may_edit() {
  if constexpr (std::is_const_v<T> || IsOrDerives<T, Node>) {
    return !std::is_const_v<T>;
  } else if constexpr (!may_hold<T, Node>()) {
    return true;
  } else if constexpr (Pointer<T>) {
    return HoldsMutable<T> && may_edit<Target<T>, Node>();
  } else {
    return []<class... A>(Types<A...>) { return (may_edit<A, Node>() && ...); }(Cases<T>{});
  }
}

/// The type in which to store a field that an accessor returns as `R`. A field returned by value is made const, since
/// changes to that copy would be lost.
template <class R>
using Place = std::conditional_t<std::is_lvalue_reference_v<R>, R, const Bare<R>>;

template <class R>
using Unconst = std::conditional_t<std::is_lvalue_reference_v<R>, Bare<R>&, Bare<R>&&>;

/// Returns the fields of `node` as a Pack, like `fields_of`, but with a mutable reference for each field that can be
/// modified.
template <class Node>
auto places_of(Node& node) {
  using Plain = std::remove_const_t<Node>;
  if constexpr (std::is_const_v<Node>) {
    return detail::fields_of(node);
  } else if constexpr (DescribesFields<Plain>) {
    using Tuple = ListedFields<Plain>;
    return []<std::size_t... I>([[maybe_unused]] Tuple tuple, std::index_sequence<I...>) {
      return PackOf<Place<Unconst<std::tuple_element_t<I, Tuple>>>...>{
          {const_cast<Unconst<std::tuple_element_t<I, Tuple>>>(std::get<I>(tuple))}...};
    }
    (detail::listed_fields(node), std::make_index_sequence<std::tuple_size_v<Tuple>>{});
  } else if constexpr (TupleLike<Plain>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      using std::get;
      return PackOf<Place<decltype(get<I>(node))>...>{{get<I>(node)}...};
    }
    (std::make_index_sequence<std::tuple_size_v<Plain>>{});
  } else {
    return detail::bind_fields(node, Index<count_fields<Plain>()>{});
  }
}

template <class Node>
decltype(auto) element_places(Node& node) {
  using Plain = std::remove_const_t<Node>;
  if constexpr (is_a<Plain, std::optional>) {
    return std::span(node ? std::addressof(*node) : nullptr, node ? 1 : 0);
  } else if constexpr (HasChildrenHook<Plain>) {
    return Rewritable<Plain>::children(node);
  } else {
    return node;
  }
}

/// Calls `step` on each element of the sequence `node`, until a call returns false. Returns whether all returned true.
template <class Node, class Step>
bool while_elements(Node& node, const Step& step) {
  using Range = decltype(detail::element_places(node));
  using Reference = decltype(*std::begin(std::declval<Range&>()));
  using Child = Element<std::remove_const_t<Node>>;
  constexpr bool is_in_node = std::is_lvalue_reference_v<Range> || std::ranges::enable_borrowed_range<Range>;
  constexpr bool is_mutable = !std::is_const_v<Node> && is_in_node && std::is_same_v<Reference, Child&>;
  for (auto&& element : detail::element_places(node)) {
    std::conditional_t<is_mutable, Child, const Child>& child = element;
    if (!step(child)) return false;
  }
  return true;
}

template <class T, class F>
PLEACH_DETAIL_INLINE bool with_inner_node(T& term, const F& function, bool at_leaf);

template <class T, class F>
struct InnerNode {
  const F& function;
  bool at_leaf;

  template <std::size_t I, class Node>
  PLEACH_DETAIL_INLINE bool operator()(Index<I> /*case*/, [[maybe_unused]] const Node& node) const {
    if constexpr (is_leaf_in<Target<std::remove_const_t<T>>, Node>()) {
      return at_leaf;
    } else if constexpr (Wrapper<Node>) {
      return detail::with_inner_node(detail::mutable_if<HoldsMutable<T>>(node), function, at_leaf);
    } else {
      return function(detail::mutable_if<HoldsMutable<T>>(node));
    }
  }
};

/// Looks through the pointers, variants and base classes of `term`, and returns `function(node)` for the node inside.
/// If that node is a leaf, returns `at_leaf` instead.
template <class T, class F>
PLEACH_DETAIL_INLINE bool with_inner_node(T& term, const F& function, bool at_leaf) {
  return detail::with_node<bool>(term, InnerNode<T, F>{function, at_leaf});
}

}  // namespace detail

/// Returns a mutable pointer to the `Node` that `term` is or holds, or null if it holds something else. This overload
/// applies when no pointer to const lies between `term` and the node.
template <class Node, class T>
requires(detail::may_hold<std::remove_const_t<T>, Node>() && detail::may_edit<T, Node>())
    [[nodiscard]] Node* as(T& term) {
  return const_cast<Node*>(detail::find_node<Node>(term));
}

}  // namespace pleach
