// Compile-time checks that a traversal cannot silently skip children that the library does not know about.
//
// All code that looks for the children of a node calls `is_leaf_in` first. Code that only prints, compares, copies or
// destroys a value does not, and treats a value whose children are unknown as a whole.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "fields.hpp"
#include "layout.hpp"
#include "rewritable.hpp"

namespace pleach::detail {

/// Whether a `T` consists only of leaves. `Depth` bounds the search, so the answer for a recursive type is false.
template <class T, int Depth = 4>
constexpr bool has_only_leaves() {
  if constexpr (Depth > 0 && Sequence<T>) {
    return has_only_leaves<Element<T>, Depth - 1>();
  } else if constexpr (Depth > 0 && Product<T>) {
    return []<class... F>(Types<F...>) { return (has_only_leaves<F, Depth - 1>() && ...); }(FieldTypes<T>{});
  } else {
    return Leaf<T>;
  }
}

template <class Node>
struct LeafField {
  template <class T>
  requires(!std::is_base_of_v<T, Node> && has_only_leaves<T>()) operator T() const;
  template <class T>
  requires(!std::is_base_of_v<T, Node> && !has_only_leaves<T>()) operator T() const = delete;
};

/// Whether every member of an aggregate, after the first members, whose initialisers have the types `A`, consists only
/// of leaves.
template <class Node, class... A>
constexpr bool rest_are_leaves() {
  if constexpr (!BraceInitialises<Node, A..., AnyField<Node>>) {
    return BraceInitialises<Node, A...>;
  } else if constexpr (BraceInitialises<Node, A..., LeafField<Node>>) {
    return rest_are_leaves<Node, A..., LeafField<Node>>();
  } else {
    return false;
  }
}

template <class T>
concept DeclaresLeafMembers = requires {
  requires Rewritable<T>::leaf_members;
};

/// Rejects a class that derives from a variant or a container if its own members may hold children.
template <class Node, class Base>
constexpr void check_added_members() {
  if constexpr (may_add_pointer<Node, Base> && !DeclaresLeafMembers<Node>) {
    static_assert(
        requires { requires std::is_aggregate_v<Node> && rest_are_leaves<Node, AnyBase<Node, false>>(); },
        "pleach: the members that this class adds to its variant or container may hold children. If they do, give it a "
        "fields(); if not, give its Rewritable `static constexpr bool leaf_members = true`.");
  }
}

/// Rejects a class that inherits its fields() from a base, if the members that the class adds may hold children.
template <class Node>
constexpr void check_inherited_fields() {
  if constexpr (requires {
                  requires !HasFieldsHook<Node> && HasFieldsMember<Node>;
                  detail::declaring_class(&Node::fields);
                }) {
    static_assert(!may_add_pointer<Node, decltype(detail::declaring_class(&Node::fields))>,
                  "pleach: this class inherits its fields(), but adds members that may hold children. Give it a "
                  "fields() of its own.");
  }
}

/// Rejects a subclass whose fields() list no member of its base class, if that base may hold children. A base with no
/// fields() is assumed to hold children if it cannot be copied.
template <class Base, class Node>
constexpr void check_inherited_members() {
  if constexpr (has_room_for_pointer(vtable_bytes<Base>, data_bytes<Base>) && !DeclaresLeafMembers<Base>) {
    constexpr bool may_have_children = [] {
      if constexpr (DescribesFields<Base>) {
        return []<class... F>(Types<F...>) { return !(has_only_leaves<F>() && ...); }(FieldTypes<Base>{});
      } else {
        return !std::is_copy_assignable_v<Base>;
      }
    }();
    constexpr std::size_t listed_bytes = [] {
      if constexpr (Product<Node>) {
        return []<class... F>(Types<F...>) { return (std::size_t{0} + ... + member_bytes<F>); }(FieldTypes<Node>{});
      } else {
        return std::size_t{0};
      }
    }();
    static_assert(!may_have_children || data_bytes<Base> + listed_bytes > data_bytes<Node>,
                  "pleach: this node's base class may hold children. If it does, list them in the node's fields(); if "
                  "not, give the base's Rewritable `static constexpr bool leaf_members = true`.");
  }
}

/// Whether `Node` is a leaf. `Holder` is the variant or base class that holds the node, or else `Node` itself. It is a
/// compile error if `Node` may have children that the library cannot see.
template <class Holder, class Node>
constexpr bool is_leaf_in() {
  constexpr bool is_subclass = Hierarchy<Holder> && std::is_base_of_v<Holder, Node>;
  if constexpr (Variant<Holder> && !is_a<Holder, std::variant>) check_added_members<Holder, VariantBase<Holder>>();
  if constexpr (ExtendsContainer<Node>) check_added_members<Node, ContainerBase<Node>>();
  if constexpr (Product<Node>) check_inherited_fields<Node>();
  if constexpr (is_subclass && (Product<Node> || Opaque<Node>)) check_inherited_members<Holder, Node>();

  if constexpr (Opaque<Node> && is_subclass) {
    static_assert(!may_add_pointer<Node, Holder>,
                  "pleach: this subclass may hold children. Give it a fields(), which may be an empty std::tuple.");
  } else if constexpr (Opaque<Node> && std::is_pointer_v<Node>) {
    static_assert(never<Node>,
                  "pleach: a raw pointer may be a child or a link. For a child, derive Rewritable<T*> from "
                  "ArenaPointer<T>; for a link, use Bridge<T*>, or give Rewritable<T*> `static constexpr bool leaf = "
                  "true`.");
  } else {
    static_assert(!Opaque<Node>,
                  "pleach: this type may hold children that the library cannot see. Give it a fields(), or give its "
                  "Rewritable `children`, `subclasses`, or `static constexpr bool leaf = true`.");
  }
  return Atom<Node>;
}

}  // namespace pleach::detail
