// Making terms: a node from its children, a wrapper around a node, and a copy of what cannot be shared.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "../detail/deep_stack.hpp"
#include "node.hpp"

namespace pleach {
namespace detail {

/// A product like `old` with other fields.
template <class Node, class... F>
Node construct([[maybe_unused]] const Node& old, F... fields) {
  if constexpr (requires { Rewritable<Node>::rebuild(old, std::move(fields)...); }) {
    return Rewritable<Node>::rebuild(old, std::move(fields)...);
  } else if constexpr (sizeof...(F) == 0) {
    return old;
  } else if constexpr (DescribesFields<Node> && std::is_aggregate_v<Node>) {
    // Starting from a copy keeps the members that fields() leaves out.
    Node node = old;
    std::apply([&](auto&... places) { ((const_cast<F&>(places) = std::move(fields)), ...); },
               static_cast<std::tuple<const F&...>>(detail::described_fields(node)));
    static_assert(std::is_same_v<decltype(detail::described_fields(node)), std::tuple<const F&...>>,
                  "pleach: an aggregate's fields() must be a std::tie of its members, or come with a rebuild.");
    return node;
  } else if constexpr (!std::is_aggregate_v<Node>) {
    static_assert(std::is_constructible_v<Node, F...>,
                  "pleach: this class needs a constructor that takes its fields() in order, or Rewritable::rebuild.");
    return Node(std::move(fields)...);
  } else if constexpr (!TupleLike<Node> && StartsWithBase<Node, true>) {
    return Node{{}, std::move(fields)...};
  } else {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wconversion"  // For bit-fields.
    return Node{std::move(fields)...};
#pragma GCC diagnostic pop
  }
}

/// Where the children of a new sequence gather: a container like the old one, or a vector for `Rewritable::rebuild`.
template <class Node>
using Gathered = std::conditional_t<HasChildrenHook<Node>, std::vector<Element<Node>>, Node>;

template <class Node>
Gathered<Node> start_sequence(const Node& old) {
  if constexpr (HasChildrenHook<Node>) {
    return {};
  } else if constexpr (requires { Node(old.key_comp(), old.get_allocator()); }) {
    return Node(old.key_comp(), old.get_allocator());
  } else if constexpr (requires { Node(old.size(), old.hash_function(), old.key_eq(), old.get_allocator()); }) {
    return Node(old.size(), old.hash_function(), old.key_eq(), old.get_allocator());
  } else {
    Node items;
    if constexpr (requires { items.reserve(old.size()); }) items.reserve(old.size());
    return items;
  }
}

template <class Items, class T>
void append(Items& items, T item) {
  if constexpr (requires { items.push_back(std::move(item)); }) {
    items.push_back(std::move(item));
  } else if constexpr (requires { items.insert_or_assign(item.first, std::move(item.second)); }) {
    items.insert_or_assign(items.end(), item.first, std::move(item.second));  // Of two equal keys, the later wins.
  } else {
    items.insert(items.end(), std::move(item));
  }
}

template <class Node>
Node finish_sequence([[maybe_unused]] const Node& old, Gathered<Node> items) {
  if constexpr (HasChildrenHook<Node>) {
    return Rewritable<Node>::rebuild(old, std::move(items));
  } else {
    return items;
  }
}

template <class T, std::size_t Bytes>
struct Padded {
  [[no_unique_address]] T head;
  char tail[Bytes];
};

/// Whether a class adds members to its variant. They may hide in its tail padding, so sizeof alone cannot tell.
template <class U>
constexpr bool extends_variant() {
  if constexpr (!Variant<U> || is_a<U, std::variant>) {
    return false;
  } else {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return ((sizeof(Padded<U, I + 1>) != sizeof(Padded<VariantBase<U>, I + 1>)) || ...);
    }
    (std::make_index_sequence<alignof(U)>{});
  }
}

template <class U>
inline constexpr bool has_own_members = extends_variant<U>();
template <class U>
inline constexpr bool inherits_constructors =
    !std::is_aggregate_v<U> && std::is_constructible_v<U, std::in_place_index_t<0>, Nth<0, Cases<U>>>;

/// A `T` that is, or points to, a `U` made from the arguments.
template <class T, class U, class... A>
T emplace(A&&... arguments) {
  if constexpr (Pointer<T>) {
    return Rewritable<T>::template make<U>(static_cast<A&&>(arguments)...);
  } else {
    return T(static_cast<A&&>(arguments)...);
  }
}

/// A `T` whose case `I` is `node`.
template <class T, std::size_t I, class Node>
T wrap(Node&& node) {
  using U = Target<T>;
  if constexpr (!Variant<U>) {
    return detail::emplace<T, Node>(static_cast<Node&&>(node));
  } else if constexpr (inherits_constructors<U>) {
    return detail::emplace<T, U>(std::in_place_index<I>, static_cast<Node&&>(node));
  } else if constexpr (std::is_aggregate_v<U>) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
    return detail::emplace<T, U>(U{VariantBase<U>(std::in_place_index<I>, static_cast<Node&&>(node))});
#pragma GCC diagnostic pop
  } else {
    return detail::emplace<T, U>(static_cast<Node&&>(node));
  }
}

template <class T>
const Target<T>& target_of(const T& term) noexcept {
  if constexpr (Pointer<T>) {
    return *Rewritable<T>::get(term);
  } else {
    return term;
  }
}

/// As `wrap`, keeping whatever else the wrappers of `old` hold.
template <std::size_t I, class T, class Node>
T rewrap([[maybe_unused]] const T& old, Node&& node) {
  using U = Target<T>;
  if constexpr (Variant<U> && requires { Rewritable<U>::rebuild(detail::target_of(old), static_cast<Node&&>(node)); }) {
    return detail::emplace<T, U>(Rewritable<U>::rebuild(detail::target_of(old), static_cast<Node&&>(node)));
  } else if constexpr (has_own_members<U>) {
    U target = detail::target_of(old);
    static_cast<VariantBase<U>&>(target).template emplace<I>(static_cast<Node&&>(node));
    return detail::emplace<T, U>(std::move(target));
  } else {
    return detail::wrap<T, I>(static_cast<Node&&>(node));
  }
}

/// A new wrapper like `term` around `function(node)`.
template <class T, class F>
T map_node(const T& term, const F& function) {
  return detail::with_node<T>(term, [&]<std::size_t I, class Node>(Index<I>, [[maybe_unused]] const Node& node) -> T {
    if constexpr (std::is_same_v<Node, NullNode>) {
      return T{};
    } else {
      return detail::rewrap<I>(term, function(node));
    }
  });
}

/// A new node like `node`, with `function(child)` for each child.
template <class Node, class F>
Node map_children(const Node& node, [[maybe_unused]] const F& function) {
  if constexpr (Product<Node>) {
    return [&]<std::size_t... I, class... T>([[maybe_unused]] const Pack<std::index_sequence<I...>, T...>& fields) {
      [[maybe_unused]] PackOf<Bare<T>...> made{{function(fields.Slot<I, T>::value)}...};
      return detail::construct(node, std::move(made.Slot<I, Bare<T>>::value)...);
    }
    (detail::fields_of(node));
  } else if constexpr (Sequence<Node>) {
    Gathered<Node> items = detail::start_sequence(node);
    for (const Element<Node>& child : detail::elements(node)) detail::append(items, function(child));
    return detail::finish_sequence(node, std::move(items));
  } else {
    static_assert(std::is_copy_constructible_v<Node>,
                  "pleach: this field can be neither copied nor taken apart, so describe it with Rewritable.");
    return node;
  }
}

struct Duplicate {
  template <class T>
  T operator()(const T& term) const {
    if constexpr (Handle<T>) {
      return term;
    } else if constexpr (Wrapper<T>) {
      static_assert(!(Leaf<Target<T>> && std::is_polymorphic_v<Target<T>> && !std::is_final_v<Target<T>>),
                    "pleach: this base class must list its `subclasses` in Rewritable.");
      return deep([&] { return detail::map_node(term, *this); });
    } else if constexpr (Sequence<T>) {
      return deep([&] { return detail::map_children(term, *this); });
    } else {
      return detail::map_children(term, *this);
    }
  }
};

template <class T, class Node>
constexpr bool may_become();

template <class Node, class... A>
constexpr std::size_t case_for(Types<A...> /*cases*/) {
  constexpr std::size_t exact = first_true<std::is_same_v<A, Node>...>();
  if constexpr (exact < sizeof...(A)) {
    return exact;
  } else {
    return first_true<may_become<A, Node>()...>();
  }
}

// No arithmetic: an int that became a double would be a rule's mistake.
template <class T, class Node>
concept ConvertsTo = std::is_class_v<T> && std::is_convertible_v<Node, T> &&
    (Leaf<T> || Pointer<T> || (is_a<T, std::pair> && is_a<Node, std::pair>));

/// Whether `make<T>` accepts a `Node`.
template <class T, class Node>
constexpr bool may_become() {
  if constexpr (std::is_same_v<T, Node> || ConvertsTo<T, Node>) {
    return true;
  } else if constexpr (Pointer<T> && std::is_same_v<Target<T>, Node>) {
    return !Hierarchy<Node>;
  } else if constexpr (Wrapper<T>) {
    return detail::case_for<Node>(Cases<T>{}) < length<Cases<T>>;
  } else {
    return false;
  }
}

}  // namespace detail

/// A term to keep beside `term`: handles are shared, and whatever has one owner, such as a unique_ptr, is copied.
inline constexpr detail::Duplicate duplicate;

/// `node` in whatever pointers and variants make it a `T`: `make<Exp>(Num{1})`.
template <class T, class Node>
[[nodiscard]] T make(Node node) {
  if constexpr (std::is_same_v<T, Node> || detail::ConvertsTo<T, Node>) {
    return node;
  } else if constexpr (!detail::may_become<T, Node>()) {
    static_assert(detail::never<T, Node>, "pleach: make<T> was given a node that a T cannot hold.");
  } else if constexpr (std::is_same_v<detail::Target<T>, Node>) {
    return detail::emplace<T, Node>(std::move(node));
  } else {
    constexpr std::size_t place = detail::case_for<Node>(detail::Cases<T>{});
    using Case = detail::Nth<place, detail::Cases<T>>;
    if constexpr (std::is_same_v<Case, Node>) {
      return detail::wrap<T, place>(std::move(node));
    } else {
      return detail::wrap<T, place>(pleach::make<Case>(std::move(node)));
    }
  }
}

}  // namespace pleach
