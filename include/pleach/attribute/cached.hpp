// Attribute, which computes its value once per node and arguments, and UncachedAttribute, which recomputes it.
//
// An attribute cannot be copied or moved, so definitions can safely capture attributes by reference.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "cache.hpp"
#include "cases.hpp"

namespace pleach {
namespace detail {

/// A definition that also receives the attribute that it defines: `function(attribute, node)`.
template <class F>
struct Decorated {
  F function;
};

template <bool Cached, class V, class Node, class... Args>
class AttributeBase {
 public:
  using Value = V;

  /// Defines an attribute by cases. The first function that applies to `(node, args...)` computes the value.
  template <class... F>
  AttributeBase(std::string name, F... functions)
      : cache_(std::move(name), Cached),
        definition_([this, list = pleach::cases(std::move(functions)...)](const Node& node, const Args&... args) -> V {
          std::optional<V> value = list.template apply<V>(node, args...);
          if (!value) detail::throw_undefined(this->name(), node);
          return std::move(*value);
        }) {}

  template <class F>
  AttributeBase(std::string name, Decorated<F> decorated)
      : cache_(std::move(name), Cached),
        definition_([this, function = std::move(decorated.function)](const Node& node) -> V {
          return function(*this, node);
        }) {}

  /// Returns the value at `node`. Throws AttributeCycle if that value depends on itself, and UndefinedAttribute if no
  /// case applies.
  V operator()(const Node& node, const Args&... args) const { return cache_.get(definition_, node, args...); }

  [[nodiscard]] const std::string& name() const noexcept { return cache_.name(); }
  /// Whether a final value for this node and these arguments is cached.
  [[nodiscard]] bool has_been_computed_at(const Node& node, const Args&... args) const {
    return cache_.has_value(node, args...);
  }
  /// Empties the cache.
  void reset() const { cache_.reset(); }
  /// Removes the cached value for this node and these arguments.
  void reset_at(const Node& node, const Args&... args) const { cache_.reset_at(node, args...); }

 private:
  mutable AttributeCache<V, Node, Args...> cache_;
  std::function<V(const Node&, const Args&...)> definition_;
};

}  // namespace detail

template <class Signature>
class Attribute;

/// `Attribute<Value(Node, Arguments...)>{name, cases...}` is a function of a node whose results are cached. Nodes are
/// compared by identity, and arguments with ==. Its members are in detail::AttributeBase.
template <class V, class Node, class... Args>
class Attribute<V(Node, Args...)> : public detail::AttributeBase<true, V, detail::Bare<Node>, detail::Bare<Args>...> {
 public:
  using Attribute::AttributeBase::AttributeBase;
};

template <class Signature>
class UncachedAttribute;

/// Like Attribute, but caches nothing. It still detects cycles, and can recurse to any depth.
template <class V, class Node, class... Args>
class UncachedAttribute<V(Node, Args...)>
    : public detail::AttributeBase<false, V, detail::Bare<Node>, detail::Bare<Args>...> {
 public:
  using UncachedAttribute::AttributeBase::AttributeBase;
};

/// Returns a definition with the same value at every node: `Attribute<int(E)> zero{"zero", constant(0)}`.
template <class V>
constexpr auto constant(V value) {
  return [value = std::move(value)](const auto&... /*node and arguments*/) { return value; };
}

}  // namespace pleach
