// Dispatches on the node inside a term's pointers, variants and base classes, and iterates over its children: `as`,
// `match`, `for_each_child`.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <variant>

#include "fields.hpp"
#include "rewritable.hpp"
#include "visible.hpp"

namespace pleach {
namespace detail {

/// The node that a null pointer is considered to hold.
class NullNode {
 public:
  explicit NullNode() = default;
};

template <class T>
struct TargetOf {
  using type = T;
};
template <Pointer T>
struct TargetOf<T> {
  using type = typename Rewritable<T>::pointee;
};
/// What `T` points to, or `T` itself.
template <class T>
using Target = typename TargetOf<T>::type;

/// The base class that `T` is or points to, if that class lists its `subclasses` in Rewritable; otherwise void.
template <class T>
using BaseOf = std::conditional_t<Hierarchy<Target<T>>, Target<T>, void>;

template <class... A>
Types<A...> alternatives(const std::variant<A...>*);

template <class U>
struct CasesOf {
  using type = Types<U>;
};
template <Variant U>
struct CasesOf<U> {
  using type = decltype(detail::alternatives(static_cast<const U*>(nullptr)));
};
template <Hierarchy U>
struct CasesOf<U> {
  using type = typename Rewritable<U>::subclasses;
};
/// The list of types that a `T` can hold, looking through at most one pointer and one variant or base class.
template <class T>
using Cases = typename CasesOf<Target<T>>::type;

/// Returns the list of types one level inside a `T`: the types that it can hold, its fields' types, or its element
/// type.
template <class T>
constexpr auto parts_of() {
  if constexpr (Wrapper<T>) {
    return Cases<T>{};
  } else if constexpr (Product<T>) {
    return FieldTypes<T>{};
  } else if constexpr (Sequence<T>) {
    return Types<Element<T>>{};
  } else {
    return Types<>{};
  }
}

template <class List>
inline constexpr std::size_t length = 0;
template <class... A>
inline constexpr std::size_t length<Types<A...>> = sizeof...(A);

template <std::size_t I, class... A>
std::tuple_element_t<I, std::tuple<A...>>* pointer_to_nth(Types<A...>);
template <std::size_t I, class List>
using Nth = std::remove_pointer_t<decltype(detail::pointer_to_nth<I>(List{}))>;

/// Returns the index of the first true value, or the number of values if none is true.
template <bool... Values>
constexpr std::size_t first_true() {
  constexpr bool values[] = {Values..., true};
  std::size_t place = 0;
  while (!values[place]) ++place;
  return place;
}

template <class Base, class... Subclass>
std::size_t subclass_index([[maybe_unused]] const Base& node, Types<Subclass...> /*subclasses*/) {
  static_assert(((std::is_base_of_v<Base, Subclass> && !std::is_same_v<Base, Subclass>)&&...),
                "pleach: every class in `subclasses` must derive from the base that lists it.");
  if constexpr (requires { Rewritable<Base>::index(node); }) {
    return Rewritable<Base>::index(node);
  } else {
#ifdef __cpp_rtti
    static_assert(std::is_polymorphic_v<Base>, "pleach: a base with no virtual function needs Rewritable::index.");
    const std::type_info& type = typeid(node);
    static constexpr const std::type_info* types[] = {&typeid(Subclass)...};
    // Comparing addresses nearly always suffices. The slower == is needed only across shared libraries.
    for (std::size_t i = 0; i < sizeof...(Subclass); ++i) {
      if (types[i] == &type) return i;
    }
    for (std::size_t i = 0; i < sizeof...(Subclass); ++i) {
      if (*types[i] == type) return i;
    }
#else
    static_assert(never<Base>, "pleach: without RTTI, a base class needs Rewritable::index.");
#endif
    return sizeof...(Subclass);
  }
}

template <class U>
std::size_t case_index(const U& target) {
  if constexpr (Variant<U>) {
    return static_cast<const VariantBase<U>&>(target).index();
  } else if constexpr (Hierarchy<U>) {
    return detail::subclass_index(target, Cases<U>{});
  } else {
    return 0;
  }
}

template <std::size_t I, class U>
const auto& case_at(const U& target) {
  if constexpr (Variant<U>) {
    const VariantBase<U>& variant = target;
    if (variant.index() != I) __builtin_unreachable();
    return std::get<I>(variant);
  } else if constexpr (Hierarchy<U>) {
    return static_cast<const Nth<I, Cases<U>>&>(target);
  } else {
    return target;
  }
}

template <bool... Chosen, std::size_t... I>
PLEACH_DETAIL_INLINE bool is_chosen(std::size_t index, std::index_sequence<I...> /*places*/) {
  return ((Chosen && index == I) || ...);
}

/// Whether the node in `term` has a chosen type. `Chosen` has one flag for each type in `Cases<T>`. The comparisons
/// compile to one range test or bit test.
template <bool... Chosen, class T>
PLEACH_DETAIL_INLINE bool holds_one_of([[maybe_unused]] const T& term) {
  if constexpr (Pointer<T> && (Chosen || ...)) {
    const Target<T>* target = Rewritable<T>::get(term);
    return target != nullptr && detail::holds_one_of<Chosen...>(*target);
  } else if constexpr ((Chosen || ...)) {
    return detail::is_chosen<Chosen...>(detail::case_index(term), std::make_index_sequence<sizeof...(Chosen)>{});
  } else {
    return false;
  }
}

[[noreturn, gnu::noinline]] inline void throw_unknown_case() {
  throw std::logic_error("pleach: a node's class is missing from `subclasses`, or its variant has no value");
}

/// Throws if the dynamic type of `node` is derived from `Node`, since its extra members would be skipped or sliced off.
template <class Node>
void check_is_whole([[maybe_unused]] const Node& node) {
#ifdef __cpp_rtti
  if constexpr (std::is_polymorphic_v<Node> && !std::is_final_v<Node> && !Wrapper<Node>) {
    if (typeid(node) != typeid(Node)) throw_unknown_case();
  }
#endif
}

// Calls `function` on the alternative or subclass number `index` of `target`. A switch, unlike std::visit's table of
// functions, lets the compiler inline the cases and drop the empty ones.
template <class R, std::size_t From, class U, class F>
PLEACH_DETAIL_INLINE R switch_on_case(std::size_t index, const U& target, F& function) {
  constexpr std::size_t count = length<typename CasesOf<U>::type>;
#define PLEACH_DETAIL_CASE(i)                                                                            \
  case From + (i):                                                                                       \
    if constexpr (From + (i) < count) return function(Index<From + (i)>{}, case_at<From + (i)>(target)); \
    break;
#define PLEACH_DETAIL_CASES(i) \
  PLEACH_DETAIL_CASE(i) PLEACH_DETAIL_CASE((i) + 1) PLEACH_DETAIL_CASE((i) + 2) PLEACH_DETAIL_CASE((i) + 3)
  switch (index) {
    PLEACH_DETAIL_CASES(0)  // NOLINT(bugprone-branch-clone)
    PLEACH_DETAIL_CASES(4)
    PLEACH_DETAIL_CASES(8)
    PLEACH_DETAIL_CASES(12)
    default:
      if constexpr (From + 16 < count) return detail::switch_on_case<R, From + 16>(index, target, function);
  }
#undef PLEACH_DETAIL_CASES
#undef PLEACH_DETAIL_CASE
  throw_unknown_case();
}

/// Returns `function(Index<I>{}, node)`, where `node` is what `term` holds, and I is the index of its type in
/// `Cases<T>`. That node may itself be a pointer or a variant.
template <class R, class T, class F>
PLEACH_DETAIL_INLINE R with_node(const T& term, F&& function) {
  if constexpr (Pointer<T>) {
    const Target<T>* target = Rewritable<T>::get(term);
    if (target == nullptr) [[unlikely]] {
      return function(Index<0>{}, NullNode{});
    }
    if constexpr (Variant<Target<T>> || Hierarchy<Target<T>>) {
      return detail::switch_on_case<R, 0>(detail::case_index(*target), *target, function);
    } else {
      if constexpr (!Atom<Target<T>>) detail::check_is_whole(*target);
      return function(Index<0>{}, *target);
    }
  } else if constexpr (Wrapper<T>) {
    return detail::switch_on_case<R, 0>(detail::case_index(term), term, function);
  } else {
    return function(Index<0>{}, term);
  }
}

template <class T, class Node>
constexpr bool may_hold();

template <class Node, class... A>
constexpr std::size_t first_holder(Types<A...> /*cases*/) {
  return first_true<may_hold<A, Node>()...>();
}

template <class T, class Node>
concept IsOrDerives = std::is_same_v<T, Node> || std::is_convertible_v<const T*, const Node*>;

/// Whether `as<Node>` can ever find something in a `T`.
template <class T, class Node>
constexpr bool may_hold() {
  if constexpr (IsOrDerives<T, Node>) {
    return true;
  } else if constexpr (Pointer<T>) {
    return may_hold<Target<T>, Node>();
  } else if constexpr (Wrapper<T>) {
    return detail::first_holder<Node>(Cases<T>{}) < length<Cases<T>>;
  } else {
    return false;
  }
}

template <class Node, class T>
const Node* find_node(const T& term);

/// Returns the `Node` that `target` holds, or null. `index` is the number of its active alternative or subclass, and is
/// compared only with those from `From` on that can hold a `Node`.
template <class Node, std::size_t From, class U, class... A, std::size_t... I>
const Node* find_in_cases(std::size_t index, const U& target, Types<A...> cases, std::index_sequence<I...> places) {
  constexpr std::size_t place = first_true<(I >= From && may_hold<A, Node>())...>();
  if constexpr (place == sizeof...(A)) {
    if (Hierarchy<U> && index >= place) throw_unknown_case();
    return nullptr;
  } else {
    if (index == place) return detail::find_node<Node>(detail::case_at<place>(target));
    return detail::find_in_cases<Node, place + 1>(index, target, cases, places);
  }
}

template <class Node, class T>
const Node* find_node([[maybe_unused]] const T& term) {
  if constexpr (IsOrDerives<T, Node>) {
    return std::addressof(term);
  } else if constexpr (!may_hold<T, Node>()) {
    return nullptr;
  } else if constexpr (Pointer<T>) {
    const Target<T>* target = Rewritable<T>::get(term);
    return target == nullptr ? nullptr : detail::find_node<Node>(*target);
  } else {
    return detail::find_in_cases<Node, 0>(detail::case_index(term), term, Cases<T>{},
                                          std::make_index_sequence<length<Cases<T>>>{});
  }
}

template <class F, std::size_t... I, class... T>
void each_field([[maybe_unused]] F& function, [[maybe_unused]] const Pack<std::index_sequence<I...>, T...>& fields) {
  (function(fields.Slot<I, T>::value), ...);
}

template <class Holder, class F>
struct EachChild {
  F& function;

  template <std::size_t I, class Node>
  void operator()(Index<I> /*case*/, [[maybe_unused]] const Node& node) const {
    if constexpr (is_leaf_in<Holder, Node>()) {
      return;
    } else if constexpr (Wrapper<Node>) {
      detail::with_node<void>(node, EachChild<Target<Node>, F>{function});
    } else if constexpr (Product<Node>) {
      detail::each_field(function, detail::fields_of(node));
    } else {
      for (const Element<Node>& child : detail::elements(node)) function(child);
    }
  }
};

/// Calls `function` on the node that `term`, a pointer, variant or base class, holds. It skips a subclass that has no
/// fields() and adds no children: given that type without its base, `function` could not tell that it is a leaf.
template <class T, class F>
void look_through(const T& term, F& function) {
  detail::with_node<void>(term, [&]<class Node>(auto /*case*/, [[maybe_unused]] const Node& node) {
    if constexpr (!is_leaf_in<Target<T>, Node>() || Leaf<Node>) function(node);
  });
}

template <class R, class... A>
struct CallSignature {
  using Return = R;
  using Parameters = Types<Bare<A>...>;
  using Declared = Types<std::type_identity<A>...>;
};
template <class R, class... A>
CallSignature<R, A...> signature(R (*)(A...));
template <class R, class C, class... A>
CallSignature<R, A...> signature(R (C::*)(A...) const);
template <class R, class C, class... A>
CallSignature<R, A...> signature(R (C::*)(A...));
template <class F>
auto signature(const F&) -> decltype(detail::signature(&F::operator()));

/// The parameter and return types of a callable. It is ill-formed for a generic or overloaded one.
template <class F>
using Signature = decltype(detail::signature(std::declval<F>()));

template <class... F>
struct Overloaded : F... {
  using F::operator()...;
};

template <class R, class F>
struct Matcher {
  const F& function;

  template <std::size_t I, class Node>
  R operator()(Index<I> /*case*/, [[maybe_unused]] const Node& node) const {
    if constexpr (std::is_same_v<Node, NullNode>) {
      throw std::invalid_argument("pleach: match was given a null pointer");
    } else if constexpr (Wrapper<Node>) {
      return detail::with_node<R>(node, *this);
    } else {
      static_assert(std::is_invocable_v<const F&, const Node&>, "pleach: match has no case for this kind of node.");
      return function(node);
    }
  }
};

}  // namespace detail

/// Returns a pointer to the `Node` that `term` is or holds, looking through pointers, variants and base classes.
/// Returns null if it holds something else, or is null. It is a compile error if a `T` can never hold a `Node`.
template <class Node, class T>
[[nodiscard]] const Node* as(const T& term) {
  static_assert(detail::may_hold<T, Node>(), "pleach: as<Node> was given a term that can never hold that Node.");
  return detail::find_node<Node>(term);
}

/// Calls the lambda that overload resolution selects for the node in `term`, and returns its result. The first lambda
/// must not be generic; its return type is used for all. A node type with no lambda is a compile error, and a null
/// pointer throws std::invalid_argument.
template <class T, class First, class... Rest>
decltype(auto) match(const T& term, First first, Rest... rest) {
  using R = typename detail::Signature<First>::Return;
  using Cases = detail::Overloaded<First, Rest...>;
  const Cases cases{std::move(first), std::move(rest)...};
  return detail::with_node<R>(term, detail::Matcher<R, Cases>{cases});
}

/// Calls `function`, which must accept the type of every child, on each child of `term`, from left to right.
template <class T, class F>
void for_each_child(const T& term, F&& function) {
  detail::with_node<void>(term, detail::EachChild<detail::Target<T>, std::remove_reference_t<F>>{function});
}

/// Returns the number of children of `term`.
template <class T>
[[nodiscard]] std::size_t arity(const T& term) {
  std::size_t count = 0;
  pleach::for_each_child(term, [&](const auto& /*child*/) { ++count; });
  return count;
}

}  // namespace pleach
