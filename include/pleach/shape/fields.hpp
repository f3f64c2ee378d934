// Gives access to the fields of a struct, class or tuple as a `Pack`, whose type depends only on the types of the
// fields.
//
// Many node types have the same list of field types, so code that takes a `Pack` is compiled once per list instead of
// once per node type. An aggregate's fields are obtained with a structured binding, after counting them by trying
// longer and longer brace initialisers.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "rewritable.hpp"

namespace pleach::detail {

template <std::size_t I, class T>
struct Slot {
  T value;
};

/// A tuple that is an aggregate. It compiles much faster than std::tuple.
template <class Indices, class... T>
struct Pack;
template <std::size_t... I, class... T>
struct Pack<std::index_sequence<I...>, T...> : Slot<I, T>... {
  static constexpr std::size_t size = sizeof...(T);
};

template <class... T>
struct PackFor {
  using type = Pack<std::index_sequence_for<T...>, T...>;
};
template <class... T>
using PackOf = typename PackFor<T...>::type;

template <std::size_t I, class T>
constexpr const T& slot(const Slot<I, T>& pack) noexcept {
  return pack.value;
}

// How a Pack holds a field for reading: by const reference, except that a scalar is copied, because it may be a
// bit-field.
template <class T>
using FieldView = std::conditional_t<std::is_scalar_v<T>, T, const T&>;

template <class... T>
PackOf<FieldView<T>...> view_fields(const T&... fields) noexcept {
  return {{fields}...};
}

template <class... T>
// This does not compile for a bit-field. Give the aggregate a fields() that omits the bit-field.
PackOf<T&...> tie_fields(T&... fields) noexcept {
  return {{fields}...};
}

inline constexpr std::size_t max_fields = 24;

/// A probe that converts to any type except `Node` and its bases, and so can initialise any field.
template <class Node>
struct AnyField {
  template <class T>
  requires(!std::is_base_of_v<T, Node>) operator T() const;
};

template <class Node, bool Empty>
struct AnyBase {
  template <class T>
  requires(std::is_base_of_v<T, Node> && !std::is_same_v<T, Node> && std::is_empty_v<T> == Empty) operator T() const;
};

template <class Node, class... A>
concept BraceInitialises = requires {
  Node{A{}...};
};

/// Returns the length of the longest brace initialiser that `Node` accepts, among those that start with the types `A`.
/// A list can also be rejected for being too short, so the search stops only at a rejection after an acceptance.
/// `Accepted` says whether there has been one.
template <class Node, bool Accepted, class... A>
constexpr std::size_t count_initialisers() {
  if constexpr (sizeof...(A) > max_fields + 1) {
    return Accepted ? sizeof...(A) : 0;
  } else if constexpr (BraceInitialises<Node, A..., AnyField<Node>>) {
    return count_initialisers<Node, true, A..., AnyField<Node>>();
  } else if constexpr (Accepted) {
    return sizeof...(A);
  } else {
    return count_initialisers<Node, false, A..., AnyField<Node>>();
  }
}

// Whether the aggregate `Node` starts with a base class, which is empty or not as `Empty` says. A base accepts only one
// of AnyBase<Node, true> and AnyBase<Node, false>, whereas a first field such as std::any accepts both.
template <class Node, bool Empty>
concept StartsWithBase = BraceInitialises<Node, AnyBase<Node, Empty>> && !BraceInitialises<Node, AnyBase<Node, !Empty>>;

template <class Node>
constexpr std::size_t count_fields() {
  if constexpr (std::is_empty_v<Node>) {
    return 0;
  } else if constexpr (StartsWithBase<Node, true>) {
    return count_initialisers<Node, true, AnyBase<Node, true>>() - 1;
  } else if constexpr (StartsWithBase<Node, false> && BraceInitialises<Node, AnyBase<Node, false>, AnyField<Node>>) {
    static_assert(never<Node>, "pleach: this aggregate has data in both itself and a base, so give it a fields().");
    return 0;
  } else {
    constexpr std::size_t count = count_initialisers<Node, false>();
    static_assert(count > 0 && count <= max_fields,
                  "pleach: this aggregate has over 24 fields, or one that is a reference, so give it a fields().");
    return count <= max_fields ? count : 0;
  }
}

template <class Node>
PackOf<> bind_fields(Node& /*node*/, Index<0> /*count*/) noexcept {
  return {};
}

#define PLEACH_DETAIL_BIND(count, ...)                  \
  template <class Node>                                 \
  auto bind_fields(Node& node, Index<count>) noexcept { \
    auto& [__VA_ARGS__] = node;                         \
    if constexpr (std::is_const_v<Node>) {              \
      return detail::view_fields(__VA_ARGS__);          \
    } else {                                            \
      return detail::tie_fields(__VA_ARGS__);           \
    }                                                   \
  }
PLEACH_DETAIL_BIND(1, a)
PLEACH_DETAIL_BIND(2, a, b)
PLEACH_DETAIL_BIND(3, a, b, c)
PLEACH_DETAIL_BIND(4, a, b, c, d)
PLEACH_DETAIL_BIND(5, a, b, c, d, e)
PLEACH_DETAIL_BIND(6, a, b, c, d, e, f)
PLEACH_DETAIL_BIND(7, a, b, c, d, e, f, g)
PLEACH_DETAIL_BIND(8, a, b, c, d, e, f, g, h)
PLEACH_DETAIL_BIND(9, a, b, c, d, e, f, g, h, i)
PLEACH_DETAIL_BIND(10, a, b, c, d, e, f, g, h, i, j)
PLEACH_DETAIL_BIND(11, a, b, c, d, e, f, g, h, i, j, k)
PLEACH_DETAIL_BIND(12, a, b, c, d, e, f, g, h, i, j, k, l)
PLEACH_DETAIL_BIND(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
PLEACH_DETAIL_BIND(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
PLEACH_DETAIL_BIND(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
PLEACH_DETAIL_BIND(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
PLEACH_DETAIL_BIND(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
PLEACH_DETAIL_BIND(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
PLEACH_DETAIL_BIND(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
PLEACH_DETAIL_BIND(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
PLEACH_DETAIL_BIND(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
PLEACH_DETAIL_BIND(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
PLEACH_DETAIL_BIND(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
PLEACH_DETAIL_BIND(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
#undef PLEACH_DETAIL_BIND

template <class Node>
concept DescribesFields = HasFieldsHook<Node> || HasFieldsMember<Node>;

/// Returns the tuple from the user's fields() or, for a tuple-like type, a tuple of each get<I>().
template <class Node>
auto listed_fields(const Node& node) {
  if constexpr (HasFieldsHook<Node>) {
    return Rewritable<Node>::fields(node);
  } else if constexpr (HasFieldsMember<Node>) {
    return node.fields();
  } else {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      using std::get;
      return std::tuple<decltype(get<I>(node))...>(get<I>(node)...);
    }
    (std::make_index_sequence<std::tuple_size_v<Node>>{});
  }
}

template <class Node>
using ListedFields = decltype(detail::listed_fields(std::declval<const Node&>()));

template <class Tuple>
inline constexpr bool are_references = false;
template <template <class...> class Tuple, class... F>
inline constexpr bool are_references<Tuple<F...>> = (std::is_lvalue_reference_v<F> && ...);

// A field that a getter returns by value must be stored in the pack, since a reference would dangle.
template <class T>
using DescribedView = std::conditional_t<std::is_reference_v<T>, FieldView<Bare<T>>, Bare<T>>;

template <class Node>
auto fields_of(const Node& node) {
  if constexpr (DescribesFields<Node>) {
    using Tuple = ListedFields<Node>;
    return []<std::size_t... I>([[maybe_unused]] Tuple tuple, std::index_sequence<I...>) {
      // NOLINTNEXTLINE(bugprone-use-after-move): each element is moved once.
      return PackOf<DescribedView<std::tuple_element_t<I, Tuple>>...>{{std::get<I>(std::move(tuple))}...};
    }
    (detail::listed_fields(node), std::make_index_sequence<std::tuple_size_v<Tuple>>{});
  } else if constexpr (TupleLike<Node>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      using std::get;
      return detail::view_fields(get<I>(node)...);
    }
    (std::make_index_sequence<std::tuple_size_v<Node>>{});
  } else {
    return detail::bind_fields(node, Index<count_fields<Node>()>{});
  }
}

template <class Node>
using FieldsOf = decltype(detail::fields_of(std::declval<const Node&>()));

template <class Indices, class... F>
Types<Bare<F>...> field_types(const Pack<Indices, F...>*);
template <class Node>
using FieldTypes = decltype(detail::field_types(static_cast<FieldsOf<Node>*>(nullptr)));

}  // namespace pleach::detail
