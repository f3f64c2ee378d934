// The cache of one attribute: its values, and the evaluations of it that are in progress.
//
// The lock is never held while a definition runs, so two threads may compute the same value; the first result is kept.
// A value that depends on an approximation of a circular attribute is valid only during that round of the iteration.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "../shape/identity.hpp"
#include "../strategy/result.hpp"
#include "evaluation.hpp"

namespace pleach::detail {

/// Hashes an attribute's arguments, skipping those that std::hash does not support. Only == distinguishes those.
struct ArgumentHash {
  template <class... A>
  std::size_t operator()(const std::tuple<A...>& arguments) const {
    std::size_t hash = 0;
    const auto mix = [&]<class T>([[maybe_unused]] const T& argument) {
      if constexpr (std::is_default_constructible_v<std::hash<T>>) hash = hash * 31 + std::hash<T>{}(argument);
    };
    std::apply([&](const A&... each) { (mix(each), ...); }, arguments);
    return hash;
  }
};

template <class V>
struct AttributeCell {
  std::optional<V> value;
  std::uint64_t round = 0;  // The round of fixed-point iteration in which `value` is valid; 0 if it is final.
  Demand* demands = nullptr;

  AttributeCell() = default;
  AttributeCell(AttributeCell&&) noexcept(std::is_nothrow_move_constructible_v<V>) = default;
  ~AttributeCell() { forget(); }

  void forget() noexcept {
    // The value may be a deep tree that only the cache owns, and Result's destructor frees that without overflowing the
    // stack.
    if constexpr (is_a<V, std::shared_ptr>) {
      if constexpr (Variant<Target<V>> || Hierarchy<Target<V>>) {
        if (value) const Result<V> disposed = std::move(*value);
      }
    }
    value.reset();
  }
  [[nodiscard]] bool is_final() const noexcept { return value && round == 0; }
};

template <class V, class Node, class... Args>
class AttributeCache {
 public:
  AttributeCache(std::string name, bool keeps_values) : name_(std::move(name)), keeps_values_(keeps_values) {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

  template <class Definition>
  V get(const Definition& definition, const Node& node, const Args&... args) {
    Demand demand(name_, node, false);
    std::unique_lock lock(mutex_);
    Cell& cell = cell_for(node, args...);
    if (cell.value && (cell.round == 0 || cell.round == evaluation.round)) {
      if (cell.round != 0) ++evaluation.approximations_read;
      return *cell.value;
    }
    for (const Demand* other = cell.demands; other != nullptr; other = other->next_for_cell) {
      if (demand.repeats(*other)) demand.throw_cycle(*other);
    }

    demand.next_for_cell = std::exchange(cell.demands, &demand);
    const OnExit withdraw{[&] {
      if (!lock) lock.lock();
      Demand** link = &cell.demands;
      while (*link != &demand) link = &(*link)->next_for_cell;
      *link = demand.next_for_cell;
      if (!cell.value && cell.demands == nullptr) remove_cell(node, args...);
    }};
    const std::uint64_t resets = resets_;
    const std::uint64_t approximations = evaluation.approximations_read;
    lock.unlock();
    V value = deep([&] { return definition(node, args...); });
    lock.lock();

    if (!keeps_values_ || resets != resets_) return value;
    if (cell.is_final()) return *cell.value;
    cell.value.emplace(value);
    cell.round = approximations == evaluation.approximations_read ? 0 : evaluation.round;
    return value;
  }

  [[nodiscard]] bool has_value(const Node& node, const Args&... args) {
    const std::lock_guard lock(mutex_);
    const Cell* cell = find_cell(node, args...);
    return cell != nullptr && cell->is_final();
  }

  void reset_at(const Node& node, const Args&... args) {
    const std::lock_guard lock(mutex_);
    Cell* cell = find_cell(node, args...);
    if (cell != nullptr && forget(*cell)) remove_cell(node, args...);
  }

  void reset() {
    const std::lock_guard lock(mutex_);
    ++resets_;
    cells_.erase_if([](NodeId /*id*/, const NodeWatch& /*watch*/, Cells& cells) {
      if constexpr (sizeof...(Args) == 0) {
        return forget(cells);
      } else {
        std::erase_if(cells, [](auto& entry) { return forget(const_cast<Cell&>(entry.second)); });
        return cells.empty();
      }
    });
  }

 private:
  using Cell = AttributeCell<V>;
  using Cells =
      std::conditional_t<sizeof...(Args) == 0, Cell, std::unordered_map<std::tuple<Args...>, Cell, ArgumentHash>>;

  /// Clears the cached value in `cell`. Returns whether `cell` can be erased, which it cannot while an evaluation of
  /// that value is in progress.
  static bool forget(Cell& cell) {
    cell.forget();
    return cell.demands == nullptr;
  }

  Cell& cell_for(const Node& node, const Args&... args) {
    if constexpr (sizeof...(Args) == 0) {
      return cells_.at(node);
    } else {
      return cells_.at(node)[std::tuple<Args...>(args...)];
    }
  }

  Cell* find_cell(const Node& node, const Args&... args) {
    Cells* cells = cells_.find(detail::identity_of(node));
    if constexpr (sizeof...(Args) == 0) {
      return cells;
    } else {
      if (cells == nullptr) return nullptr;
      const auto found = cells->find(std::tuple<Args...>(args...));
      return found == cells->end() ? nullptr : &found->second;
    }
  }

  void remove_cell(const Node& node, const Args&... args) {
    if constexpr (sizeof...(Args) > 0) {
      Cells& cells = cells_.at(node);
      cells.erase(std::tuple<Args...>(args...));
      if (!cells.empty()) return;
    }
    cells_.erase(detail::identity_of(node));
  }

  std::string name_;
  bool keeps_values_;
  std::mutex mutex_;
  NodeMap<Cells> cells_;
  std::uint64_t resets_ = 0;  // Counts resets, so that a value whose evaluation began before one is not cached.
};

}  // namespace pleach::detail
