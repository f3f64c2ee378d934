// Source positions in a table beside the tree, and rewriting that hands them on.
#pragma once

#include <optional>
#include <utility>

#include "../shape/identity.hpp"
#include "callback.hpp"

namespace pleach {
namespace detail {
template <class Table, class S>
struct Positioned;
}  // namespace detail

/// A `Place`, of any type, for some nodes, of any types. It keeps no shared_ptr's node alive.
template <class Place>
class Positions {
 public:
  template <class T>
  void set(const T& node, Place place) {
    places_.at(node) = std::move(place);
  }

  template <class T>
  [[nodiscard]] std::optional<Place> get(const T& node) const {
    const std::optional<Place>* place = places_.find(detail::identity_of(node));
    return place == nullptr ? std::nullopt : *place;
  }

  void reset() { places_.clear(); }

 private:
  template <class, class>
  friend struct detail::Positioned;

  detail::NodeMap<std::optional<Place>> places_;
};

template <class Table, class S>
struct detail::Positioned {
  Table* positions;
  S strategy;

  template <class T>
  Result<T> operator()(const T& subject) const {
    const Listener listener(hand_on, this);
    return strategy(subject);
  }

  static void hand_on(const void* self, const Rewriting& event) {
    if (event.watch_fresh == nullptr) return;
    auto& places = static_cast<const Positioned*>(self)->positions->places_;
    if (const auto* place = places.find(event.old_id)) {
      places.insert(event.fresh_id, event.watch_fresh(event.fresh), *place);
    }
  }
};

/// Runs `s`. A rule's result, or a rebuilt node, gets the position of the old node unless it has one of its own.
template <class Place, IsStrategy S>
constexpr auto positioned(Positions<Place>& positions, S s) {
  return detail::Positioned<Positions<Place>, S>{&positions, std::move(s)};
}

}  // namespace pleach
