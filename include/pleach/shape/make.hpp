// Builds terms: wraps a node in pointers and variants (`make`), and copies a term (`duplicate`).
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <variant>

#include "../detail/deep_stack.hpp"
#include "node.hpp"
#include "rebuild_product.hpp"
#include "rebuild_sequence.hpp"

namespace pleach {
namespace detail {

template <class U>
inline constexpr bool inherits_constructors =
    !std::is_aggregate_v<U> && std::is_constructible_v<U, std::in_place_index_t<0>, Nth<0, Cases<U>>>;

/// Whether the library can allocate a `U` for the pointer `T`.
template <class T, class U = Target<T>>
concept Allocates = requires(U&& node) {
  Rewritable<T>::template make<U>(std::move(node));
};

/// Constructs a `U` from the arguments, and returns it as a `T`, which is either `U` or a pointer type.
template <class T, class U, class... A>
T emplace(A&&... arguments) {
  if constexpr (Pointer<T> && !Allocates<T, U>) {
    static_assert(never<T>,
                  "pleach: the library cannot allocate a node for this pointer. Give its Rewritable "
                  "`make<Node>(arguments...)`, or use rewrite_in_place with rules that return pointers.");
    __builtin_unreachable();
  } else if constexpr (Pointer<T>) {
    return Rewritable<T>::template make<U>(static_cast<A&&>(arguments)...);
  } else {
    return T(static_cast<A&&>(arguments)...);
  }
}

/// Returns a `T`, such as a pointer to a variant, that holds `node`. `I` is the index of the node's type in `Cases<T>`.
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

/// Returns a copy of `old`, whose class derives from a variant. The copy holds `node` as alternative `I`, and keeps the
/// members that the class adds.
template <std::size_t I, class U, class Node>
U with_case(const U& old, Node&& node) {
  if constexpr (is_copyable<U>()) {
    U target = old;
    static_cast<VariantBase<U>&>(target).template emplace<I>(static_cast<Node&&>(node));
    return target;
  } else {
    static_assert(!may_add_pointer<U, VariantBase<U>>,
                  "pleach: this class cannot be copied, and has members besides its variant. Give its Rewritable "
                  "`rebuild(old, node)`, or use rewrite_in_place.");
    U target = detail::wrap<U, I>(static_cast<Node&&>(node));
    detail::copy_gaps(old, target, static_cast<const VariantBase<U>&>(old));
    return target;
  }
}

/// Returns a `T` like `old` that holds `node` as type number `I` of `Cases<T>`. Unlike `wrap`, it keeps any members
/// that `old` adds to its variant.
template <std::size_t I, class T, class Node>
T rewrap([[maybe_unused]] const T& old, Node&& node) {
  using U = Target<T>;
  if constexpr (!Variant<U>) detail::check_is_whole(detail::case_at<I>(detail::target_of(old)));
  if constexpr (Variant<U> && requires { Rewritable<U>::rebuild(detail::target_of(old), static_cast<Node&&>(node)); }) {
    return detail::emplace<T, U>(Rewritable<U>::rebuild(detail::target_of(old), static_cast<Node&&>(node)));
  } else if constexpr (ExtendsVariant<U>) {
    return detail::emplace<T, U>(detail::with_case<I>(detail::target_of(old), static_cast<Node&&>(node)));
  } else {
    return detail::wrap<T, I>(static_cast<Node&&>(node));
  }
}

/// Returns a new pointer or variant like `term`, in which the node that `term` holds is replaced by `function(node)`.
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

/// Returns a new node like `node`, with each child replaced by `function(child)`. `Base` is the base class through
/// which `node` was reached, or void.
template <class Base, class Node, class F>
Node map_children(const Node& node, [[maybe_unused]] const F& function) {
  if constexpr (Product<Node>) {
    return [&]<std::size_t... I, class... T>([[maybe_unused]] const Pack<std::index_sequence<I...>, T...>& fields) {
      [[maybe_unused]] PackOf<Bare<T>...> made{{function(fields.Slot<I, T>::value)}...};
      return detail::construct<Base>(node, std::move(made.Slot<I, Bare<T>>::value)...);
    }
    (detail::fields_of(node));
  } else if constexpr (Sequence<Node> && !ViewOfLeaves<Node>) {
    Gathered<Node> items = detail::start_sequence(node);
    for (const Element<Node>& child : detail::elements(node)) detail::append(items, function(child));
    return detail::finish_sequence(node, std::move(items));
  } else {
    static_assert(std::is_copy_constructible_v<Node>,
                  "pleach: this field cannot be copied and its children are unknown, so describe it with Rewritable.");
    return node;
  }
}

struct Duplicate {
  template <class T>
  T operator()(const T& term) const {
    return of<void>(term);
  }

  template <class Base, class T>
  [[nodiscard]] T of(const T& term) const {
    if constexpr (Handle<T> || View<T>) {
      return term;
    } else if constexpr (Wrapper<T>) {
      static_assert(!(Atom<Target<T>> && std::is_polymorphic_v<Target<T>> && !std::is_final_v<Target<T>>),
                    "pleach: this base class must list its `subclasses` in Rewritable.");
      return deep(
          [&] { return detail::map_node(term, [this](const auto& node) { return this->of<BaseOf<T>>(node); }); });
    } else if constexpr (Sequence<T>) {
      return deep([&] { return detail::map_children<Base>(term, *this); });
    } else {
      return detail::map_children<Base>(term, *this);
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

// Arithmetic conversions are excluded on purpose: a rule that returns an int for a double is probably a bug.
template <class T, class Node>
concept ConvertsTo = std::is_convertible_v<Node, T> &&
    ((std::is_class_v<T> && Atom<T>) || Pointer<T> || (is_a<T, std::pair> && is_a<Node, std::pair>));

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

/// `duplicate(term)` returns a second term with the same value. Shared pointers are copied, so their nodes are shared,
/// whereas uniquely owned parts, such as a unique_ptr, are copied deeply.
inline constexpr detail::Duplicate duplicate;

/// Wraps `node` in whatever pointers and variants make it a `T`: `make<Exp>(Num{1})`. It is a compile error if a `T`
/// cannot hold that node.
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

namespace detail {

/// Whether `make<T>` puts a `Node` into a new variant.
template <class T, class Node>
concept BecomesCase =
    Variant<Target<T>> && !std::is_same_v<Target<T>, Node> && !std::is_same_v<T, Node> && !ConvertsTo<T, Node>;

template <class T, class Node>
inline constexpr std::size_t case_of = detail::case_for<Node>(Cases<T>{});

/// Like `make<T>(node)`, for a node that replaces the one in `old`. If the class of `old` adds members to its variant,
/// the result keeps their values.
template <class T, class Node>
T make_instead_of([[maybe_unused]] const T& old, Node&& node) {
  if constexpr (ExtendsVariant<Target<T>> && BecomesCase<T, Node>) {
    if (detail::find_node<Target<T>>(old) != nullptr) {
      return detail::rewrap<case_of<T, Node>>(old,
                                              pleach::make<Nth<case_of<T, Node>, Cases<T>>>(static_cast<Node&&>(node)));
    }
  }
  return pleach::make<T>(static_cast<Node&&>(node));
}

}  // namespace detail
}  // namespace pleach
