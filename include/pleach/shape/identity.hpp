// Node identity, and a map that is keyed by it.
//
// Invariant: a map entry is found only for the node that it was made for, even though addresses are reused. For a
// shared_ptr, the entry holds a weak reference, so the map keeps no tree alive. For any other `Handle`
// (rewritable.hpp), the entry owns a copy of the handle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <unordered_map>
#include <utility>
#include <variant>

#include "node.hpp"

namespace pleach::detail {

template <class T>
inline constexpr bool has_identity = Handle<T>;
template <class... A>
inline constexpr bool has_identity<std::variant<A...>> = (has_identity<A> && ...);

struct NodeId {
  std::uintptr_t address = 0;
  const void* sort = nullptr;  // A type tag, which separates different nodes with the same address.
  friend bool operator==(const NodeId&, const NodeId&) = default;
};

struct NodeIdHash {
  std::size_t operator()(const NodeId& id) const noexcept { return id.address; }
};

template <class T>
NodeId identity_of(const T& node) {
  static_assert(has_identity<T>,
                "pleach: only a shared handle has an identity, so give a tree of unique_ptr to share() and Tree.");
  if constexpr (HasIdentityHook<T>) {
    return {static_cast<std::uintptr_t>(Rewritable<T>::identity(node)), &type_tag<T>};
  } else if constexpr (Pointer<T>) {
    return {reinterpret_cast<std::uintptr_t>(Rewritable<T>::get(node)), nullptr};
  } else if constexpr (has_identity<T>) {
    return detail::with_node<NodeId>(node, [](auto /*case*/, const auto& held) { return detail::identity_of(held); });
  } else {
    return {};
  }
}

/// Returns the identity of `node` combined with the type `T` that refers to it. It is the key for data that depends on
/// that type, such as a strategy's result.
template <class T>
NodeId typed_identity_of(const T& node) {
  return {detail::identity_of(node).address, &type_tag<T>};
}

/// Tracks whether a node is still alive: `life` expires when the node dies. If the node is not held by a shared_ptr,
/// `copy` owns a copy of its handle, and `life` refers to that copy.
struct NodeWatch {
  std::weak_ptr<const void> life;  // Expired from the start if the pointer is null, or owns nothing.
  std::shared_ptr<const void> copy;
};

template <class T>
NodeWatch watch(const T& node) {
  if constexpr (SharedPointer<T>) {
    return {node, nullptr};
  } else if constexpr (Handle<T>) {
    std::shared_ptr<const void> copy = std::make_shared<T>(node);
    return {copy, copy};
  } else if constexpr (has_identity<T>) {
    return detail::with_node<NodeWatch>(node, [](auto /*case*/, const auto& held) { return detail::watch(held); });
  } else {
    return {};
  }
}

/// A map from nodes to values. A value's address is stable for as long as its node lives.
template <class Value>
class NodeMap {
 public:
  [[nodiscard]] const Value* find(NodeId id) const {
    const auto found = entries_.find(id);
    return found == entries_.end() || found->second.watch.life.expired() ? nullptr : &found->second.value;
  }
  [[nodiscard]] Value* find(NodeId id) { return const_cast<Value*>(std::as_const(*this).find(id)); }

  /// Stores `value` for the node `id` unless that node already has a value, and returns the stored value. Returns null
  /// if `watch` has expired.
  Value* insert(NodeId id, NodeWatch watch, Value value) {
    if (watch.life.expired()) return nullptr;
    if (entries_.size() >= sweep_at_) sweep();
    auto found = entries_.find(id);
    if (found != entries_.end()) {
      if (!found->second.watch.life.expired()) return &found->second.value;
      entries_.erase(found);
    }
    return &entries_.emplace(id, Entry{std::move(watch), std::move(value)}).first->second.value;
  }

  /// Returns the value of `node`, default-constructing it if there is none. Throws std::invalid_argument for a null
  /// node.
  template <class T>
  Value& at(const T& node) {
    const NodeId id = detail::identity_of(node);
    Value* value = find(id);
    if (value == nullptr) value = insert(id, detail::watch(node), Value{});
    if (value == nullptr) throw std::invalid_argument("pleach: a null or non-owning pointer cannot be used as a node");
    return *value;
  }

  /// Calls `drop(id, watch, value)` on each entry, and removes the entries for which it returns true.
  template <class F>
  void erase_if(F drop) {
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      entry = drop(entry->first, entry->second.watch, entry->second.value) ? entries_.erase(entry) : std::next(entry);
    }
  }

  void erase(NodeId id) { entries_.erase(id); }
  void clear() { entries_.clear(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

 private:
  struct Entry {
    NodeWatch watch;
    Value value;
  };

  void sweep() {
    erase_if([](NodeId /*id*/, const NodeWatch& watch, Value& /*value*/) { return watch.life.expired(); });
    sweep_at_ = 2 * entries_.size() + first_sweep;
  }

  static constexpr std::size_t first_sweep = 64;
  std::unordered_map<NodeId, Entry, NodeIdHash> entries_;
  std::size_t sweep_at_ = first_sweep;
};

}  // namespace pleach::detail
