// Binary relations. Nodes are told apart by identity and other values by ==, and everything keeps its order of arrival.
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

/// One direction of a relation.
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

template <class T, class U>
class Relation {
 public:
  [[nodiscard]] static Relation from_pairs(const std::vector<std::pair<T, U>>& pairs) {
    Relation relation;
    for (const auto& [from, to] : pairs) relation.put(from, to);
    return relation;
  }

  /// Relates each value that can be reached from `start` to those in the container `step(value)`.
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

  void put(T from, U to) {
    forward_.at(from).push_back(to);
    backward_.at(to).push_back(std::move(from));
  }

  /// `from` joins the domain even if there is nothing to relate it to.
  void put_all(T from, const std::vector<U>& image) {
    forward_.at(from);
    for (const U& to : image) put(from, to);
  }

  /// All that `from` is related to. A span lasts until the next change.
  [[nodiscard]] std::span<const U> operator()(const T& from) const {
    const auto found = forward_.of.find(from);
    return found == forward_.of.end() ? std::span<const U>() : found->second;
  }

  [[nodiscard]] bool contains_in_domain(const T& from) const { return forward_.of.contains(from); }
  [[nodiscard]] std::span<const T> domain() const { return forward_.keys; }
  [[nodiscard]] std::span<const U> range() const { return backward_.keys; }
  [[nodiscard]] bool empty() const { return forward_.keys.empty(); }

  [[nodiscard]] std::vector<std::pair<T, U>> pairs() const {
    std::vector<std::pair<T, U>> found;
    for (const T& from : domain()) {
      for (const U& to : (*this)(from)) found.emplace_back(from, to);
    }
    return found;
  }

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
