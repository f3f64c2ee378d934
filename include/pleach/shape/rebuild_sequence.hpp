// Rebuilds a container with new elements, keeping its allocator, comparator, hash function and any added members.
#pragma once

#include <iterator>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "other_data.hpp"

namespace pleach::detail {

template <class Node>
concept RebuildsSequence = requires(const Node& old, std::vector<Element<Node>> children) {
  Rewritable<Node>::rebuild(old, std::move(children));
};

/// The container that collects the elements of a new sequence: one of the same type if possible, otherwise a vector.
template <class Node>
using Gathered = std::conditional_t<Container<Node> && !RebuildsSequence<Node>, Node, std::vector<Element<Node>>>;

template <class Node>
Gathered<Node> start_sequence([[maybe_unused]] const Node& old) {
  if constexpr (!Container<Node> || RebuildsSequence<Node>) {
    return {};
  } else if constexpr (!PlainContainer<Node>) {
    static_assert(
        is_copyable<Node>(),
        "pleach: this container cannot be copied, and may have data besides its elements. Give its Rewritable "
        "`rebuild(old, vector)`, or use rewrite_in_place.");
    Node items = old;
    items.clear();
    return items;
  } else if constexpr (requires { Node(old.key_comp(), old.get_allocator()); }) {
    return Node(old.key_comp(), old.get_allocator());
  } else if constexpr (requires { Node(old.size(), old.hash_function(), old.key_eq(), old.get_allocator()); }) {
    return Node(old.size(), old.hash_function(), old.key_eq(), old.get_allocator());
  } else {
    Node items = [&] {
      if constexpr (requires { Node(old.get_allocator()); } && Standard<Node>) {
        return Node(old.get_allocator());
      } else {
        return Node();
      }
    }();
    if constexpr (requires { items.reserve(old.size()); }) items.reserve(old.size());
    return items;
  }
}

template <class Items, class T>
void append(Items& items, T item) {
  if constexpr (requires { items.push_back(std::move(item)); }) {
    items.push_back(std::move(item));
  } else if constexpr (requires { items.insert_or_assign(item.first, std::move(item.second)); }) {
    items.insert_or_assign(items.end(), item.first, std::move(item.second));  // If two keys are equal, the later wins.
  } else {
    items.insert(items.end(), std::move(item));
  }
}

template <class Node>
concept ViewOfLeaves = View<Node> && Leaf<Element<Node>>;

template <class Node>
Node finish_sequence([[maybe_unused]] const Node& old, [[maybe_unused]] Gathered<Node> items) {
  if constexpr (RebuildsSequence<Node>) {
    return Rewritable<Node>::rebuild(old, std::move(items));
  } else if constexpr (Container<Node>) {
    return items;
  } else if constexpr (!View<Node> && !HasChildrenHook<Node>) {
    return Node(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
  } else {
    // A std::span or other view cannot be rebuilt. If its elements are leaves, that is an error only at run time,
    // because most rules never change a leaf and should still compile.
    static_assert(
        ViewOfLeaves<Node>,
        "pleach: this range can be read but not rebuilt. Use a std::vector, give its Rewritable `rebuild(old, "
        "vector)`, or use rewrite_in_place.");
    throw std::logic_error("pleach: a rule changed an element of a span, which cannot be rebuilt; use a std::vector");
  }
}

}  // namespace pleach::detail
