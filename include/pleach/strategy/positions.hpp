// Keeps source positions in a side table, and propagates them through rewriting.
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

/// Maps shared nodes of any type to a position of type `Place`. It does not keep a shared_ptr's node alive.
template <class Place>
class Positions {
 public:
  /// Sets the position of `node`. Throws std::invalid_argument if `node` is null.
  template <class T>
  void set(const T& node, Place place) {
    places_.at(node) = std::move(place);
  }

  /// Returns the position of `node`, or nullopt if it has none.
  template <class T>
  [[nodiscard]] std::optional<Place> get(const T& node) const {
    const std::optional<Place>* place = places_.find(detail::identity_of(node));
    return place == nullptr ? std::nullopt : *place;
  }

  /// Removes all positions.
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
    const Listener listener(copy_position, this);
    return strategy(subject);
  }

  static void copy_position(const void* self, const RewriteEvent& event) {
    if (event.watch_fresh == nullptr) return;
    auto& places = static_cast<const Positioned*>(self)->positions->places_;
    if (const auto* place = places.find(event.old_id)) {
      places.insert(event.fresh_id, event.watch_fresh(event.fresh), *place);
    }
  }
};

/// Applies `s`. Each rule result and each rebuilt node gets the position of the node that it replaces, unless it
/// already has one. Fails if `s` fails.
template <class Place, IsStrategy S>
constexpr auto positioned(Positions<Place>& positions, S s) {
  return detail::Positioned<Positions<Place>, S>{&positions, std::move(s)};
}

}  // namespace pleach
