// How the library sees a user's types, and the one customisation point that changes it.
//
// Pointers, variants and base classes are *wrappers*: a strategy looks through them. What they hold is a *node*: a
// product of fields, a sequence of children of one type, or a leaf. Aggregates and the standard library's types need
// no description. A type that is none of these, and cannot be proved to have no children, is *opaque*: see visible.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "layout.hpp"

// The layers of a strategy have to melt into one function, but forcing that on a debug build only slows compiling it.
#ifdef __OPTIMIZE__
#define PLEACH_DETAIL_INLINE [[gnu::always_inline]] inline
#else
#define PLEACH_DETAIL_INLINE inline
#endif

namespace pleach {

template <class... T>
struct Types {};

/// Specialise this to describe a type. Give it one of these groups of members:
///
/// - A base class: `using subclasses = Types<A, B>`, the concrete ones. Without RTTI, add
///   `static std::size_t index(const T&)`, the place of an object's class in that list.
/// - A class with fixed children: `static auto fields(const T&)`, a tuple such as `std::tie` makes. A member
///   `fields()` does the same. It is rebuilt by `static T rebuild(const T& old, Fields...)` if there is one, and else
///   as rebuild_product.hpp says. `using bases = Types<A, B>` names the bases whose data it is to keep.
/// - A class with members beside its variant, its container or its subclasses, none of which holds a child:
///   `static constexpr bool leaf_members = true`. A variant that cannot be copied needs `static T rebuild(old, node)`.
/// - A node whose shape is known only at run time: `static auto children(const T&)`, a range, and
///   `static T rebuild(const T& old, std::vector<Child>)`. If it is a handle, `static std::uintptr_t identity(const
///   T&)`.
/// - A shared pointer: `using pointee`, `static const pointee* get(const T&)` and `make<Node>(arguments...)`.
/// - A raw pointer to a child: derive from `ArenaPointer`.
/// - A value not to look into: `static constexpr bool leaf = true`.
///
/// Any of them may add `static std::string label(const T&)`, for `show`.
template <class T>
struct Rewritable {};

template <class U>
requires(std::is_object_v<U> && !std::is_array_v<U>) struct Rewritable<std::shared_ptr<U>> {
  using pointee = std::remove_const_t<U>;
  static const U* get(const std::shared_ptr<U>& pointer) noexcept { return pointer.get(); }
  template <class Node, class... A>
  static std::shared_ptr<U> make(A&&... arguments) {
    return std::make_shared<Node>(static_cast<A&&>(arguments)...);
  }
};

template <class U, class Deleter>
requires(std::is_object_v<U> && !std::is_array_v<U>) struct Rewritable<std::unique_ptr<U, Deleter>> {
  using pointee = std::remove_const_t<U>;
  static const U* get(const std::unique_ptr<U, Deleter>& pointer) noexcept { return pointer.get(); }
  template <class Node, class... A>
  requires std::is_same_v<Deleter, std::default_delete<U>>
  static std::unique_ptr<U> make(A&&... arguments) {
    return std::unique_ptr<U>(new Node(static_cast<A&&>(arguments)...));
  }
};

/// Says that a `U*` is a child, which something else owns: `template <> struct pleach::Rewritable<U*> :
/// pleach::ArenaPointer<U> {};`. For the library to allocate nodes as well, add `make<Node>(arguments...)`.
template <class U>
struct ArenaPointer {
  using pointee = std::remove_const_t<U>;
  static const U* get(const U* pointer) noexcept { return pointer; }
};

template <class U>
struct Rewritable<std::optional<U>> {
  static std::span<const U> children(const std::optional<U>& option) noexcept {
    return option ? std::span<const U>(std::addressof(*option), 1) : std::span<const U>();
  }
  static std::optional<U> rebuild(const std::optional<U>& /*old*/, std::vector<U> children) {
    if (children.empty()) return std::nullopt;
    return std::optional<U>(std::in_place, std::move(children.front()));
  }
};

/// A link to a node that is not a child, such as from a use to its declaration. Nothing follows or clones it.
template <class T>
struct Bridge {
  T cross;
  friend bool operator==(const Bridge&, const Bridge&) = default;
};

template <class T>
struct Rewritable<Bridge<T>> {
  static constexpr bool leaf = true;
};

namespace detail {

template <class T>
using Bare = std::remove_cvref_t<T>;

template <std::size_t I>
using Index = std::integral_constant<std::size_t, I>;

template <class...>
inline constexpr bool never = false;

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... A>
inline constexpr bool is_a<Template<A...>, Template> = true;

/// Its address stands for the type, with or without RTTI. It is not const, so that no linker merges two.
template <class T>
inline char type_tag = 0;

template <class... A>
std::variant<A...> variant_base(const std::variant<A...>*);
template <class T>
using VariantBase = decltype(detail::variant_base(static_cast<const T*>(nullptr)));

template <class T>
concept TupleLike = requires {
  std::tuple_size<T>::value;
};
template <class T>
concept HasFieldsHook = requires(const T& node) {
  Rewritable<T>::fields(node);
};
template <class T>
concept HasFieldsMember = TupleLike<decltype(std::declval<const T&>().fields())>;
template <class T>
concept HasChildrenHook = requires(const T& node) {
  Rewritable<T>::children(node);
};
template <class T>
concept HasIdentityHook = requires(const T& node) {
  Rewritable<T>::identity(node);
};
template <class T>
concept Text = requires {
  typename T::traits_type;
};
template <class T>
concept Container = !Text<T> && requires(T & items, typename T::value_type&& item) {
  items.insert(items.end(), std::move(item));
};

// The elements of a filesystem path are paths again.
template <class T>
concept StandardRange =
    Standard<T> && !Text<T> && !std::is_same_v<Bare<decltype(*std::declval<const T&>().begin())>, T>;

template <class Member, class C>
C declaring_class(Member C::*);
/// The container or string that `T` is, or derives from.
template <class T>
using ContainerBase = decltype(detail::declaring_class(&T::max_size));
template <class T>
concept ExtendsStandard = !Standard<T> && Standard<ContainerBase<T>>;

template <class T>
concept DeclaredLeaf = requires {
  requires Rewritable<T>::leaf;
};

enum class Shape { leaf, opaque, pointer, variant, hierarchy, product, sequence };

template <class T>
constexpr Shape classify();
template <class A>
constexpr bool is_childless_argument();

template <class T>
inline constexpr bool has_childless_arguments = !qualified_name<T>().starts_with("std::any");
template <template <class...> class Template, class... A>
inline constexpr bool has_childless_arguments<Template<A...>> = (is_childless_argument<A>() && ...);
template <template <class, std::size_t> class Template, class A, std::size_t N>
inline constexpr bool has_childless_arguments<Template<A, N>> = is_childless_argument<A>();

/// Whether a standard template is childless if its argument `A` is.
template <class A>
constexpr bool is_childless_argument() {
  if constexpr (!std::is_object_v<A> || !requires { alignof(A); }) {  // An incomplete type may hold anything.
    return false;
  } else if constexpr (Standard<std::remove_cv_t<A>> && !Text<A> && !DeclaredLeaf<std::remove_cv_t<A>>) {
    return has_childless_arguments<std::remove_cv_t<A>>;
  } else {
    return classify<std::remove_cv_t<A>>() == Shape::leaf;
  }
}

/// Whether a type that nobody has described is sure to hold no child.
template <class T>
constexpr bool is_childless() {
  if constexpr (std::is_pointer_v<T>) {
    using U = std::remove_cv_t<std::remove_pointer_t<T>>;
    return std::is_arithmetic_v<U> || std::is_enum_v<U> || std::is_function_v<U> || Text<U> || DeclaredLeaf<U>;
  } else if constexpr (std::is_array_v<T>) {
    return is_childless_argument<std::remove_extent_t<T>>();
  } else if constexpr (Text<T> && ExtendsStandard<T>) {
    return !may_add_pointer<T, ContainerBase<T>>;
  } else if constexpr (std::is_scalar_v<T> || std::is_empty_v<T> || Text<T>) {
    return true;
  } else if constexpr (Standard<T>) {
    return has_childless_arguments<T>;
  } else {
    return std::is_trivially_copyable_v<T> && alignof(T) < alignof(void*);  // It has no pointer in it.
  }
}

template <class T>
constexpr Shape classify() {
  if constexpr (DeclaredLeaf<T>) {
    return Shape::leaf;
  } else if constexpr (requires { typename Rewritable<T>::pointee; }) {
    return Shape::pointer;
  } else if constexpr (requires { typename Rewritable<T>::subclasses; }) {
    return Shape::hierarchy;
  } else if constexpr (HasChildrenHook<T>) {
    return Shape::sequence;
  } else if constexpr (HasFieldsHook<T> || HasFieldsMember<T>) {
    return Shape::product;
  } else if constexpr (requires { typename VariantBase<T>; }) {
    return Shape::variant;
  } else if constexpr (Container<T> || (std::is_class_v<T> && (std::is_aggregate_v<T> || TupleLike<T>))) {
    return Container<T> ? Shape::sequence : Shape::product;
  } else {
    return StandardRange<T> ? Shape::sequence : is_childless<T>() ? Shape::leaf : Shape::opaque;
  }
}

template <class T>
inline constexpr Shape shape_of = classify<T>();

template <class T>
concept Leaf = (shape_of<T> == Shape::leaf);
template <class T>
concept Opaque = (shape_of<T> == Shape::opaque);
/// A value that the library does not take apart.
template <class T>
concept Atom = Leaf<T> || Opaque<T>;
template <class T>
concept Pointer = (shape_of<T> == Shape::pointer);
template <class T>
concept Variant = (shape_of<T> == Shape::variant);
template <class T>
concept Hierarchy = (shape_of<T> == Shape::hierarchy);
template <class T>
concept Product = (shape_of<T> == Shape::product);
template <class T>
concept Sequence = (shape_of<T> == Shape::sequence);
template <class T>
concept Wrapper = Pointer<T> || Variant<T> || Hierarchy<T>;

template <class T>
concept SharedPointer = Pointer<T> && is_a<T, std::shared_ptr>;
template <class T>
concept UniquePointer = Pointer<T> && is_a<T, std::unique_ptr>;
/// A copy of a handle is the same node.
template <class T>
concept Handle = (Pointer<T> && !UniquePointer<T>) || HasIdentityHook<T>;

/// A sequence of children that something else owns, such as a std::span.
template <class T>
concept View = Sequence<T> && !HasChildrenHook<T> && !Container<T> && std::is_trivially_destructible_v<T>;

template <class T>
concept ExtendsContainer = Sequence<T> && !HasChildrenHook<T> && ExtendsStandard<T>;

template <Sequence T>
decltype(auto) elements(const T& node) {
  if constexpr (HasChildrenHook<T>) {
    return Rewritable<T>::children(node);
  } else {
    return node;
  }
}

template <class T>
using Element = Bare<decltype(*std::begin(std::declval<decltype(detail::elements(std::declval<const T&>()))&>()))>;

}  // namespace detail
}  // namespace pleach
