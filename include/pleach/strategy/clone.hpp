// Copies nodes. Attributes are cached by node identity, so a shared subterm must be cloned to have different values in
// two places.
#pragma once

#include <stdexcept>
#include <type_traits>
#include <unordered_set>
#include <utility>

#include "../shape/identity.hpp"
#include "../shape/make.hpp"
#include "callback.hpp"
#include "level.hpp"
#include "recursion.hpp"
#include "rewrite.hpp"

namespace pleach {
namespace detail {

/// Returns a copy of the root node of `term`, in new pointers and variants, with each child replaced by
/// `function(child)`. The copy is reported to the callbacks of `with_callback` as a rebuilt node.
template <class Holder, class T, class F>
T remake(const T& term, const F& function) {
  if constexpr (!is_leaf_in<Holder, T>() && Wrapper<T>) {
    T fresh = detail::map_node(term, [&](const auto& node) { return detail::remake<Target<T>>(node, function); });
    return detail::replaced(term, std::move(fresh)).take();
  } else if constexpr (Labelled<T>) {
    return detail::replaced(term, detail::map_children<BaseOf<Holder>>(term, function)).take();
  } else {
    return detail::map_children<BaseOf<Holder>>(term, function);
  }
}

struct DeepClone {
  template <class T>
  T operator()(const T& term) const {
    return deep([&] { return detail::remake<T>(term, *this); });
  }
};

struct CloneRepeats {
  std::unordered_set<NodeId, NodeIdHash>* seen;

  template <class T>
  Result<T> operator()(const T& term) const {
    if constexpr (has_identity<T>) {
      const NodeId id = detail::identity_of(term);
      if (id.address != 0 && !seen->insert(id).second) return DeepClone{}(term);
    }
    return deep([&] { return All<CloneRepeats>{*this}(term); });
  }
};

template <class Base, class T, class... Child>
T with_children(const T& term, Child... children) {
  if constexpr (Wrapper<T>) {
    const auto fill = [&](const auto& node) { return detail::with_children<BaseOf<T>>(node, std::move(children)...); };
    return detail::replaced(term, detail::map_node(term, fill)).take();
  } else if constexpr (Product<T> && std::is_same_v<decltype(parts_of<T>()), Types<Child...>>) {
    return detail::construct<Base>(term, std::move(children)...);
  } else if constexpr (requires { requires(Sequence<T> && ... && std::is_same_v<Element<T>, Child>); }) {
    Gathered<T> items = detail::start_sequence(term);
    (detail::append(items, std::move(children)), ...);
    return detail::finish_sequence(term, std::move(items));
  } else {
    throw std::invalid_argument("pleach: dup was given children that do not fit the node");
  }
}

}  // namespace detail

/// `deepclone(term)` returns a copy that shares no node with `term`.
inline constexpr detail::DeepClone deepclone;

/// Returns `term` with the second and later occurrences of each shared subterm cloned. If no subterm occurs twice, it
/// returns `term` itself.
template <class T>
[[nodiscard]] T lazyclone(const T& term) {
  std::unordered_set<detail::NodeId, detail::NodeIdHash> seen;
  return pleach::rewrite(detail::CloneRepeats{&seen}, term);
}

/// Returns a new root node with the same children as `term`.
template <class T>
[[nodiscard]] T copy(const T& term) {
  return detail::remake<T>(term, duplicate);
}

/// Returns a new node like the root of `term`, but with the given children. Throws std::invalid_argument if their
/// number or types do not fit that node.
template <class T, class... Child>
[[nodiscard]] T dup(const T& term, Child... children) {
  return detail::with_children<void>(term, std::move(children)...);
}

}  // namespace pleach
