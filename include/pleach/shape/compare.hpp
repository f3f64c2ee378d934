// Compares terms, either by identity (`same`) or by structure (`equal_terms`).
#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "../detail/deep_stack.hpp"
#include "node.hpp"
#include "other_data.hpp"

namespace pleach {
namespace detail {

// Compares floating-point numbers. Unlike ==, it distinguishes 0.0 from -0.0, and treats any two NaNs as equal.
template <class T>
bool same_number(T a, T b) noexcept {
  if (__builtin_isnan(a) || __builtin_isnan(b)) return __builtin_isnan(a) && __builtin_isnan(b);
  return a == b && (__builtin_signbit(a) != 0) == (__builtin_signbit(b) != 0);
}

template <class Table>
const auto& key_of(const Element<Table>& element) {
  if constexpr (requires { typename Table::mapped_type; }) {
    return element.first;
  } else {
    return element;
  }
}

/// Whether the elements of two hash tables can be paired, in any order, so that `alike` holds for each pair.
template <class T, class F>
bool zip_unordered(const T& a, const T& b, F& alike) {
  if (a.size() != b.size()) return false;
  std::vector<const Element<T>*> unpaired;  // The elements of `b` with the current key. A multiset may have several.
  for (auto left = a.begin(); left != a.end();) {
    const auto& key = detail::key_of<T>(*left);
    for (auto [right, end] = b.equal_range(key); right != end; ++right) unpaired.push_back(std::addressof(*right));
    // A NaN key is not found even in its own table.
    if (unpaired.empty() || unpaired.size() != a.count(key)) return false;
    for (; !unpaired.empty(); ++left) {
      std::size_t i = 0;
      while (!alike(*left, *unpaired[i])) {
        if (++i == unpaired.size()) return false;
      }
      unpaired[i] = unpaired.back();
      unpaired.pop_back();
    }
  }
  return true;
}

/// A set or a map whose keys are pointers. It orders or hashes them by address, so two such containers may hold equal
/// terms in different positions.
template <class T>
concept KeyedByPointers = Sequence<T> && Pointer<typename T::key_type>;

/// Whether the elements of `a` and `b` can be paired, in any order, so that `alike` holds for each pair. It does not
/// use the container's lookup, and takes linear time if the two orders happen to agree.
template <class T, class F>
bool zip_in_any_order(const T& a, const T& b, F& alike) {
  if (a.size() != b.size()) return false;
  std::vector<const Element<T>*> others;
  others.reserve(b.size());
  for (const Element<T>& element : b) others.push_back(std::addressof(element));
  std::size_t paired = 0;
  for (const Element<T>& element : a) {
    std::size_t i = paired;
    while (!alike(element, *others[i])) {
      if (++i == others.size()) return false;
    }
    std::swap(others[i], others[paired++]);
  }
  return true;
}

/// Compares one level of `a` and `b`, calling `alike` on their parts. Two pointers, variants or base classes must hold
/// the same type of node, and `alike` compares those nodes. Otherwise it compares the children pairwise.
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
  } else if constexpr (requires { a.hash_function(); }) {
    return detail::zip_unordered(a, b, alike);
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

/// A sequence that the user describes with Rewritable::children. It may carry other members besides its children, such
/// as a label.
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
      return false;  // Conservative: the values may differ in data that the library cannot see.
    } else {
      return deep([&] { return detail::zip(a, b, *this); });
    }
  }
};

/// Structural equality. If `Strict`, a node that may have data besides its children is equal only to the very same
/// node.
template <bool Strict>
struct Equal {
  template <class T>
  bool operator()([[maybe_unused]] const T& a, [[maybe_unused]] const T& b) const {
    if constexpr (Strict && HasOtherData<T>) {
      return false;
    } else if constexpr (std::is_floating_point_v<T>) {
      return detail::same_number(a, b);
    } else if constexpr (Atom<T> || Labelled<T>) {
      static_assert(std::equality_comparable<T>,
                    "pleach: to compare these terms, give the type of this field an operator==.");
      return a == b;
    } else {
      if constexpr (Pointer<T>) {
        if (Same{}(a, b)) return true;
        if constexpr (Strict && HasOtherData<Target<T>>) return false;
      }
      if constexpr (KeyedByPointers<T> && !Strict) {
        return deep([&] { return detail::zip_in_any_order(a, b, *this); });
      } else {
        return deep([&] { return detail::zip(a, b, *this); });
      }
    }
  }
};

}  // namespace detail

/// `same(a, b)` returns whether one value can stand for the other without rebuilding its parent. It compares pointers
/// by address, numbers and strings by value, and other values field by field. It returns false for a value that may
/// hold data that the library cannot see, even when compared with itself.
inline constexpr detail::Same same;

/// `equal_terms(a, b)` returns whether two terms have the same structure, following pointers. It ignores data that is
/// not a child, such as members that fields() omits. It does not compile if a leaf has no ==.
inline constexpr detail::Equal<false> equal_terms;

}  // namespace pleach
