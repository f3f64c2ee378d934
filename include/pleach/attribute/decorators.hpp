// Common patterns for propagating a value through a tree. Each function here returns a definition for an Attribute:
//
//   Attribute<int(E)> depth{"depth", down(tree, 0, [&](const Let& let) { ... })};
#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "cached.hpp"
#include "cases.hpp"
#include "tree.hpp"

namespace pleach {
namespace detail {

/// Returns the definition of an inherited attribute. Its value at a node comes from the first case in `list` that
/// applies, or else from the parent. At the root, it falls back on `at_root(attribute, root)`.
template <class AnyTree, class List, class AtTheRoot>
auto inherit(AnyTree tree, List list, AtTheRoot at_root) {
  auto definition = [tree = std::move(tree), list = std::move(list), at_root = std::move(at_root)]<class Self>(
                        const Self& self, const typename AnyTree::Node& node) -> typename Self::Value {
    if (auto value = list.template apply<typename Self::Value>(node)) return std::move(*value);
    if (const auto parent = tree.parent(node)) return self(*parent);
    return at_root(self, node);
  };
  return Decorated<decltype(definition)>{std::move(definition)};
}

}  // namespace detail

/// Defines an inherited attribute. Its value comes from the nearest ancestor, including the node itself, to which a
/// case applies. If there is no such ancestor, the value is `fallback(root)` if that is callable, and otherwise
/// `fallback`.
template <class... Sorts, class Fallback, class... F>
auto down(const Tree<Sorts...>& tree, Fallback fallback, F... functions) {
  auto at_root = [fallback = std::move(fallback)]<class Node>(const auto& /*self*/, [[maybe_unused]] const Node& root) {
    if constexpr (std::is_invocable_v<const Fallback&, const Node&>) {
      return fallback(root);
    } else {
      return fallback;
    }
  };
  return detail::inherit(tree, pleach::cases(std::move(functions)...), std::move(at_root));
}

/// Defines an attribute whose value at every node is `function(root)`.
template <class... Sorts, class F>
auto at_root(const Tree<Sorts...>& tree, F function) {
  return pleach::down(tree, std::move(function));
}

/// Like `down`, but the attribute throws UndefinedAttribute if no case applies at any ancestor.
template <class... Sorts, class... F>
auto down_err(const Tree<Sorts...>& tree, F... functions) {
  const auto refuse = []<class Self>(const Self& self, const auto& root) ->
      typename Self::Value { detail::throw_undefined(self.name(), root); };
  return detail::inherit(tree, pleach::cases(std::move(functions)...), refuse);
}

/// Like `down`, for an attribute of type std::optional. The value is nullopt if no case applies at any ancestor.
template <class... Sorts, class... F>
auto down_opt(const Tree<Sorts...>& tree, F... functions) {
  auto definition = [tree, list = pleach::cases(std::move(functions)...)]<class Self>(
                        const Self& self, const typename Tree<Sorts...>::Node& node) -> typename Self::Value {
    if (auto value = list.template apply<typename Self::Value::value_type>(node)) return value;
    if (const auto parent = tree.parent(node)) return self(*parent);
    return std::nullopt;
  };
  return detail::Decorated<decltype(definition)>{std::move(definition)};
}

template <class Signature>
class Chain;

/// A value that is threaded through a tree in depth-first order. The attribute `in` is its value on entering a node,
/// and `out` its value on leaving.
template <class V, class N>
class Chain<V(N)> {
  using Node = detail::Bare<N>;

 public:
  /// `entering` and `leaving` are `cases(...)` that update the value. Where no case applies, the value passes through
  /// unchanged. A case with a second parameter receives that incoming value. The root has no incoming value, so
  /// `entering` needs a one-parameter case for the root; otherwise `in` throws UndefinedAttribute.
  template <class AnyTree, class Entering, class Leaving = detail::CaseList<>>
  Chain(const std::string& name, const AnyTree& tree, Entering entering, Leaving leaving = {})
      : in(name + ".in", updated(std::move(entering),
                                 [this, tree](const Node& node) {
                                   if (const auto before = tree.prev(node)) return out(*before);
                                   if (const auto parent = tree.parent(node)) return in(*parent);
                                   detail::throw_undefined(in.name(), node);
                                 })),
        out(name + ".out", updated(std::move(leaving), [this, tree](const Node& node) {
              const auto last = tree.last_child(node);
              return last ? out(*last) : in(node);
            })) {}

  /// Returns `out(node)`.
  V operator()(const Node& node) const { return out(node); }

  /// Empties the caches of `in` and `out`.
  void reset() const {
    in.reset();
    out.reset();
  }

  const Attribute<V(N)> in;
  const Attribute<V(N)> out;

 private:
  template <class List, class Passing>
  static auto updated(List updates, Passing passing) {
    return [updates = std::move(updates), passing = std::move(passing)](const Node& node) -> V {
      std::optional<V> value = updates.template first<V>(node, [&](const auto& update, const auto& matched) {
        if constexpr (requires { update(matched); }) {
          return update(matched);
        } else {
          return update(matched, passing(node));
        }
      });
      return value ? std::move(*value) : passing(node);
    };
  }
};

}  // namespace pleach
