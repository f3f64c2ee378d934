// The two ways in which terms can be alike: the same, and equal.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "node.hpp"
#include "other_data.hpp"

namespace pleach {
namespace detail {

// Unlike ==, this tells 0.0 from -0.0, and finds a NaN like a NaN.
template <class T>
bool same_number(T a, T b) noexcept {
  if (__builtin_isnan(a) || __builtin_isnan(b)) return __builtin_isnan(a) && __builtin_isnan(b);
  return a == b && (__builtin_signbit(a) != 0) == (__builtin_signbit(b) != 0);
}

/// Whether `a` and `b` hold the same case, and `alike` holds of their nodes; or else of each pair of their children.
template <class T, class F>
bool zip(const T& a, const T& b, F& alike) {
  if constexpr (Wrapper<T>) {
    if constexpr (Pointer<T>) {
      const auto* left = Rewritable<T>::get(a);
      const auto* right = Rewritable<T>::get(b);
      if (left == nullptr || right == nullptr) return left == right;
    }
    const auto* other = detail::find_node<Target<T>>(b);
    return detail::with_node<bool>(a, [&]<std::size_t I, class Node>(Index<I>, [[maybe_unused]] const Node& node) {
      if constexpr (std::is_same_v<Node, NullNode>) {
        return false;
      } else {
        return detail::case_index(*other) == I && alike(node, detail::case_at<I>(*other));
      }
    });
  } else if constexpr (Product<T>) {
    return [&]<std::size_t... I>([[maybe_unused]] const auto& left, [[maybe_unused]] const auto& right,
                                 std::index_sequence<I...>) {
      return (alike(detail::slot<I>(left), detail::slot<I>(right)) && ...);
    }
    (detail::fields_of(a), detail::fields_of(b), std::make_index_sequence<FieldsOf<T>::size>{});
  } else if constexpr (requires { a.hash_function(); }) {  // The order of a hash table's elements means nothing.
    if (a.size() != b.size()) return false;
    for (const Element<T>& left : a) {
      auto [right, end] = [&] {
        if constexpr (requires { typename T::mapped_type; }) {
          return b.equal_range(left.first);
        } else {
          return b.equal_range(left);
        }
      }();
      while (right != end && !alike(left, *right)) ++right;
      if (right == end) return false;
    }
    return true;
  } else {
    auto&& others = detail::elements(b);
    auto right = std::begin(others);
    for (const Element<T>& left : detail::elements(a)) {
      if (right == std::end(others) || !alike(left, static_cast<const Element<T>&>(*right))) return false;
      ++right;
    }
    return right == std::end(others);
  }
}

/// A user's own sequence, which has a label as well as children.
template <class T>
concept Labelled = HasChildrenHook<T> && !is_a<T, std::optional>;

struct Same {
  template <class T>
  bool operator()([[maybe_unused]] const T& a, [[maybe_unused]] const T& b) const {
    if constexpr (HasIdentityHook<T>) {
      return Rewritable<T>::identity(a) == Rewritable<T>::identity(b);
    } else if constexpr (Pointer<T>) {
      return Rewritable<T>::get(a) == Rewritable<T>::get(b);
    } else if constexpr (std::is_floating_point_v<T>) {
      return detail::same_number(a, b);
    } else if constexpr (std::is_scalar_v<T> || (Text<T> && std::equality_comparable<T>)) {
      return a == b;
    } else if constexpr (Atom<T> || Labelled<T> || DescribesFields<T> || HasOtherData<T> ||
                         (Wrapper<T> && !is_a<T, std::variant>)) {
      return false;  // It may differ in something that the library cannot see.
    } else {
      return deep([&] { return detail::zip(a, b, *this); });
    }
  }
};

/// With `Strict`, a node that has other data than its children is equal only to itself.
template <bool Strict>
struct Equal {
  template <class T>
  bool operator()([[maybe_unused]] const T& a, [[maybe_unused]] const T& b) const {
    if constexpr (Strict && HasOtherData<T>) {
      return false;
    } else if constexpr (std::is_floating_point_v<T>) {
      return detail::same_number(a, b);
    } else if constexpr (Atom<T> || Labelled<T>) {
      static_assert(std::equality_comparable<T>, "pleach: terms with this field cannot be compared until it has ==.");
      return a == b;
    } else {
      if constexpr (Pointer<T>) {
        if (Same{}(a, b)) return true;
        if constexpr (Strict && HasOtherData<Target<T>>) return false;
      }
      return deep([&] { return detail::zip(a, b, *this); });
    }
  }
};

}  // namespace detail

/// `same(a, b)`: pointers by address, numbers and strings by value, and other values by their parts.
inline constexpr detail::Same same;

/// `equal_terms(a, b)`: by structure, looking through pointers.
inline constexpr detail::Equal<false> equal_terms;

}  // namespace pleach
