// How the library sees a user's types, and the one customisation point that changes it.
//
// Pointers, variants and base classes are *wrappers*: a strategy looks through them. What they hold is a *node*: a
// product of fields, a sequence of children of one type, or a leaf. Aggregates and the standard library's types need
// no description.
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
///   `fields()` does the same. It is rebuilt by its constructor, or by `static T rebuild(const T& old, Fields...)`.
/// - A class derived from a variant that has members of its own and cannot be copied: `static T rebuild(old, node)`.
/// - A node whose shape is known only at run time: `static auto children(const T&)`, a range, and
///   `static T rebuild(const T& old, std::vector<Child>)`. If it is a handle, `static std::uintptr_t identity(const
///   T&)`.
/// - A shared pointer: `using pointee`, `static const pointee* get(const T&)` and `make<Node>(arguments...)`.
/// - A value not to look into: `static constexpr bool leaf = true`.
///
/// Any of them may add `static std::string label(const T&)`, for `show`.
template <class T>
struct Rewritable {};

template <class U>
requires std::is_object_v<U>
struct Rewritable<std::shared_ptr<U>> {
  using pointee = std::remove_const_t<U>;
  static const U* get(const std::shared_ptr<U>& pointer) noexcept { return pointer.get(); }
  template <class Node, class... A>
  static std::shared_ptr<U> make(A&&... arguments) {
    return std::make_shared<Node>(static_cast<A&&>(arguments)...);
  }
};

template <class U>
struct Rewritable<std::unique_ptr<U>> {
  using pointee = std::remove_const_t<U>;
  static const U* get(const std::unique_ptr<U>& pointer) noexcept { return pointer.get(); }
  template <class Node, class... A>
  static std::unique_ptr<U> make(A&&... arguments) {
    return std::unique_ptr<U>(new Node(static_cast<A&&>(arguments)...));
  }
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

enum class Shape { leaf, pointer, variant, hierarchy, product, sequence };

template <class T>
constexpr Shape classify() {
  if constexpr (requires { requires Rewritable<T>::leaf; }) {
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
  } else {
    constexpr bool has_fields = std::is_class_v<T> && (std::is_aggregate_v<T> || TupleLike<T>);
    return Container<T> ? Shape::sequence : has_fields ? Shape::product : Shape::leaf;
  }
}

template <class T>
inline constexpr Shape shape_of = classify<T>();

template <class T>
concept Leaf = (shape_of<T> == Shape::leaf);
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
