// How the library classifies a user's types, and `Rewritable`, the customisation point for that.
//
// Pointers, variants and base classes are *wrappers*, which strategies look through. A wrapper holds a *node*: a
// *product* of fields, a *sequence* of children of one type, or a *leaf*. Aggregates and standard library types need no
// description. Any other type that might have children is *opaque*, and visible.hpp rejects a walk into it.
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

// Forces the nested combinators of a strategy to be inlined into one function. In a debug build that would only slow
// compilation.
#ifdef __OPTIMIZE__
#define PLEACH_DETAIL_INLINE [[gnu::always_inline]] inline
#else
#define PLEACH_DETAIL_INLINE inline
#endif

namespace pleach {

/// A list of types, for `subclasses` and `bases` in Rewritable.
template <class... T>
struct Types {};

/// Specialise this to describe a type to the library. Provide the members for one of these kinds of type:
///
/// - A base class: `using subclasses = Types<A, B>` lists the concrete subclasses. Without RTTI, also provide
///   `static std::size_t index(const T&)`, which returns the index of an object's class in that list.
/// - A class with a fixed set of children: `static auto fields(const T&)` returns them as a tuple, such as `std::tie`
///   makes. A member function `fields()` works too. If there is a `static T rebuild(const T& old, Fields...)`, it is
///   used to make a node with new children; otherwise see rebuild_product.hpp. `using bases = Types<A, B>` names the
///   base classes whose data a rebuilt node must keep.
/// - A base class, or a class derived from a variant or a container, whose own members hold no children:
///   `static constexpr bool leaf_members = true`. If it is a move-only variant, it may also need
///   `static T rebuild(old, node)`.
/// - A node whose number of children is known only at run time: `static auto children(const T&)` returns a range, and
///   `static T rebuild(const T& old, std::vector<Child>)` makes a new node. If copies of a `T` are the same node, also
///   provide `static std::uintptr_t identity(const T&)`.
/// - A shared pointer: `using pointee`, `static const pointee* get(const T&)` and `make<Node>(arguments...)`.
/// - A raw pointer to a child: derive the specialisation from `ArenaPointer`.
/// - A value that the library should not look into: `static constexpr bool leaf = true`.
///
/// Any specialisation may add `static std::string label(const T&)`, which `show` prints instead of the type's name.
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

/// Declares that a `U*` points to a child that something else, such as an arena, owns:
///
///   template <> struct pleach::Rewritable<U*> : pleach::ArenaPointer<U> {};
///
/// If the library has to allocate nodes, also give the specialisation `make<Node>(arguments...)`.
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

/// A link to a node that is not a child, such as from a use to its declaration. Traversals and clones treat it as a
/// leaf.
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

/// The address of this variable identifies `T`, even without RTTI. It is not const, so that no linker merges two of
/// them.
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

// A standard library range that is not a string. The last test excludes std::filesystem::path, whose elements are paths
// again.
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

/// Whether `A`, as an argument of a standard template such as std::atomic<A>, is certain to contribute no children.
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

/// Whether a type that has no specialisation of Rewritable is certain to hold no children.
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
    return std::is_trivially_copyable_v<T> && alignof(T) < alignof(void*);  // It cannot contain a pointer.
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
/// A type that the library does not take apart: a leaf, or one whose children it cannot see.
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
/// A type whose copies all refer to the same node, such as a shared_ptr.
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
