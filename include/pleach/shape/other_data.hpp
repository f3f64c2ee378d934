// Whether a node holds data besides its children, and whether it can be copied.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <variant>

#include "layout.hpp"
#include "node.hpp"

namespace pleach::detail {

/// Whether a `T` can really be copied. Unlike std::is_copy_constructible, this is false for a vector of unique_ptr, and
/// for a node that holds such a vector.
template <class T, class... Enclosing>
constexpr bool is_copyable() {
  if constexpr ((std::is_same_v<T, Enclosing> || ...)) {
    return true;
  } else if constexpr (!std::is_copy_constructible_v<T> || Pointer<T> || Handle<T>) {
    return std::is_copy_constructible_v<T>;
  } else {
    return []<class... P>(Types<P...>) { return (is_copyable<P, T, Enclosing...>() && ...); }(parts_of<T>());
  }
}

/// Whether a `T` contains a `Node` by value, at any depth, so that copying the `T` copies a whole subtree.
template <class Node, class T = Node, class... Enclosing>
constexpr bool holds_by_value() {
  if constexpr ((std::is_same_v<T, Enclosing> || ...) || Pointer<T> || Handle<T> || View<T>) {
    return std::is_same_v<T, Node>;
  } else {
    return []<class... P>(Types<P...>) { return (holds_by_value<Node, P, T, Enclosing...>() || ...); }(parts_of<T>());
  }
}

/// A class whose fields the user has listed, with fields() or get<I>(). It may have unlisted members too.
template <class Node>
concept ListsFields = Product<Node> &&(DescribesFields<Node> || (TupleLike<Node> && !Standard<Node>));

/// Whether all the fields that the user lists for `Node` are references, as from std::tie, so that their offsets are
/// known.
template <class Node>
concept TiesFields = ListsFields<Node> && are_references<ListedFields<Node>>;

/// Returns how many bytes of a `Node` the given bases and fields occupy: first without padding, and second with the
/// padding that they would need if laid out in the given order.
template <class Node, class... Base, class... F>
constexpr std::pair<std::size_t, std::size_t> known_bytes(Types<Base...> /*bases*/, Types<F...> /*fields*/) {
  std::size_t packed = (std::is_polymorphic_v<Base> || ...) ? 0 : vtable_bytes<Node>;
  std::size_t padded = packed;
  ((packed += data_bytes<Base>, padded = round_up(padded, alignof(Base)) + data_bytes<Base>), ...);
  ((packed += member_bytes<F>, padded = round_up(padded, alignof(F)) + member_bytes<F>), ...);
  return {packed, padded};
}

template <class Node, class Bases = Types<>>
inline constexpr bool has_no_gaps = known_bytes<Node>(Bases{}, FieldTypes<Node>{}).first == data_bytes<Node>;

/// A container that is known to hold nothing but its elements.
template <class Node>
concept PlainContainer = Standard<Node> ||
    (ExtendsContainer<Node>&& data_bytes<Node> == data_bytes<ContainerBase<Node>>);

/// Whether `U` derives from a std::variant and adds data members, such as a source position.
template <class U>
concept ExtendsVariant = Variant<U> && !is_a<U, std::variant> && data_bytes<U> != data_bytes<VariantBase<U>>;

/// Whether a `T` may have members that are not children, such as a source position that fields() omits, and that no
/// user-defined == compares.
template <class T>
concept HasOtherData = ExtendsVariant<T> ||(Hierarchy<T>&& data_bytes<T> > vtable_bytes<T>) ||
                       (ListsFields<T> && !has_no_gaps<T>) ||
                       (Sequence<T> && !HasChildrenHook<T> && !PlainContainer<T>);

}  // namespace pleach::detail
