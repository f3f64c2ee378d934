// Binary relations. Nodes are compared by identity, and other values with ==. Elements keep their insertion order.
#pragma once

#include <cstddef>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "../shape/identity.hpp"

namespace pleach {
namespace detail {

template <class T>
struct KeyHash : std::hash<T> {};
template <class T>
requires has_identity<T>
struct KeyHash<T> {
  std::size_t operator()(const T& node) const { return NodeIdHash{}(detail::identity_of(node)); }
};

struct SameKey {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (has_identity<T>) {
      return detail::identity_of(a) == detail::identity_of(b);
    } else {
      return a == b;
    }
  }
};

/// One direction of a relation: `of` maps each key to its related values, and `keys` lists the keys in insertion order.
template <class T, class U>
struct Images {
  std::vector<T> keys;
  std::unordered_map<T, std::vector<U>, KeyHash<T>, SameKey> of;

  std::vector<U>& at(const T& key) {
    const auto [entry, is_new] = of.try_emplace(key);
    if (is_new) keys.push_back(key);
    return entry->second;
  }
};

}  // namespace detail

/// A binary relation between `T` and `U`. A pair that is added twice is stored twice.
template <class T, class U>
class Relation {
 public:
  /// Returns the relation that consists of `pairs`.
  [[nodiscard]] static Relation from_pairs(const std::vector<std::pair<T, U>>& pairs) {
    Relation relation;
    for (const auto& [from, to] : pairs) relation.put(from, to);
    return relation;
  }

  /// Returns the relation that maps `start`, and each value reachable from it, to the elements of the container
  /// `step(value)`.
  template <class F>
  [[nodiscard]] static Relation from_one_step(const T& start, const F& step) {
    Relation relation;
    std::vector<T> reached{start};
    std::unordered_set<T, detail::KeyHash<T>, detail::SameKey> seen{start};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const T from = reached[i];
      for (const T& to : step(from)) {
        relation.put(from, to);
        if (seen.insert(to).second) reached.push_back(to);
      }
    }
    return relation;
  }

  /// Relates `from` to `to`.
  void put(T from, U to) {
    forward_.at(from).push_back(to);
    backward_.at(to).push_back(std::move(from));
  }

  /// Relates `from` to each element of `image`. `from` is added to the domain even if `image` is empty.
  void put_all(T from, const std::vector<U>& image) {
    forward_.at(from);
    for (const U& to : image) put(from, to);
  }

  /// Returns the values that `from` is related to. The span is valid until the relation changes.
  [[nodiscard]] std::span<const U> operator()(const T& from) const {
    const auto found = forward_.of.find(from);
    return found == forward_.of.end() ? std::span<const U>() : found->second;
  }

  [[nodiscard]] bool contains_in_domain(const T& from) const { return forward_.of.contains(from); }
  /// Returns the distinct values on the left side of the relation.
  [[nodiscard]] std::span<const T> domain() const { return forward_.keys; }
  /// Returns the distinct values on the right side of the relation.
  [[nodiscard]] std::span<const U> range() const { return backward_.keys; }
  [[nodiscard]] bool empty() const { return forward_.keys.empty(); }

  /// Returns all pairs, grouped by their first element.
  [[nodiscard]] std::vector<std::pair<T, U>> pairs() const {
    std::vector<std::pair<T, U>> found;
    for (const T& from : domain()) {
      for (const U& to : (*this)(from)) found.emplace_back(from, to);
    }
    return found;
  }

  /// Returns a copy in which every pair is reversed.
  [[nodiscard]] Relation<U, T> inverse() const {
    Relation<U, T> relation;
    relation.forward_ = backward_;
    relation.backward_ = forward_;
    return relation;
  }

 private:
  template <class, class>
  friend class Relation;

  detail::Images<T, U> forward_;
  detail::Images<U, T> backward_;
};

}  // namespace pleach
