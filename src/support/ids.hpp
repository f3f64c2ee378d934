// Ids that are indices with a type of their own, declared as `enum class Id : std::uint32_t {}`.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace pleach::internal {

template <typename Id>
requires std::is_enum_v<Id>
[[nodiscard]] constexpr std::uint32_t index_of(Id id) { return static_cast<std::uint32_t>(id); }

/// The id that comes `count` after `id`.
template <typename Id>
[[nodiscard]] constexpr Id after(Id id, std::uint32_t count = 1) {
  return Id{index_of(id) + count};
}

/// Consecutive ids, for a range-based `for`.
template <typename Id>
class IdRange {
 public:
  struct Iterator {
    std::uint32_t index;
    std::uint32_t step;

    Id operator*() const { return Id{index}; }
    void operator++() { index += step; }
    bool operator!=(Iterator other) const { return index != other.index; }
  };

  /// The first `count` ids.
  explicit IdRange(std::size_t count) : IdRange(0, static_cast<std::uint32_t>(count), 1) {}

  [[nodiscard]] Iterator begin() const { return {first_, step_}; }
  [[nodiscard]] Iterator end() const { return {end_, step_}; }
  [[nodiscard]] IdRange reversed() const { return {end_ - step_, first_ - step_, 0 - step_}; }

  /// Returns the range without its first id. The range must not be empty.
  [[nodiscard]] IdRange without_first() const { return {first_ + step_, end_, step_}; }

 private:
  IdRange(std::uint32_t first, std::uint32_t end, std::uint32_t step) : first_(first), end_(end), step_(step) {}

  std::uint32_t first_;
  std::uint32_t end_;
  std::uint32_t step_;  // 1, or -1 modulo 2^32.
};

/// A vector that only an `Id` can index.
template <typename Id, typename Value>
class IdVector : public std::vector<Value> {
 public:
  using std::vector<Value>::vector;

  decltype(auto) operator[](Id id) { return std::vector<Value>::operator[](index_of(id)); }
  decltype(auto) operator[](Id id) const { return std::vector<Value>::operator[](index_of(id)); }

  [[nodiscard]] bool contains(Id id) const { return index_of(id) < this->size(); }
  [[nodiscard]] IdRange<Id> ids() const { return IdRange<Id>(this->size()); }

  /// The id that the next value to be added will get.
  [[nodiscard]] Id next_id() const { return static_cast<Id>(this->size()); }

  Id add(Value value) {
    const Id id = next_id();
    this->push_back(std::move(value));
    return id;
  }
};

}  // namespace pleach::internal
