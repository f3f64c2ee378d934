// What the checker knows at one point of a definition: the type of each variable that is bound, and what the matches so
// far have narrowed each type variable down to. Changes are logged, so a branch costs only as much as it binds.
#pragma once

#include "stratego/names/names.hpp"
#include "stratego/types/relations.hpp"

namespace pleach::internal::stratego::types {

struct Binding {
  TypeRef type = nullptr;  // Null if the variable is not bound.
  bool is_sure = false;    // It is bound on every path.
  const Node* place = nullptr;
};

class Bindings {
 public:
  /// Variables of terms get the even keys, and variables of types the odd ones.
  using Key = std::uint32_t;
  using Changes = std::vector<std::pair<Key, Binding>>;

  [[nodiscard]] static Key key(const names::Variable& variable) { return 2 * variable.index; }
  [[nodiscard]] static Key key(const Type& variable) { return 2 * variable.number + 1; }

  [[nodiscard]] Binding operator[](Key key) const { return key < values_.size() ? values_[key] : Binding(); }

  void set(Key key, Binding binding) {
    if (key >= values_.size()) values_.resize(key + 1);
    log_.emplace_back(key, std::exchange(values_[key], binding));
  }

  [[nodiscard]] std::size_t mark() const { return log_.size(); }

  /// Undoes the changes since `mark`, and returns the last value of each variable that was changed.
  Changes undo(std::size_t mark) {
    Changes changes;
    for (; log_.size() > mark; log_.pop_back()) {
      const auto& [key, before] = log_.back();
      changes.emplace_back(key, std::exchange(values_[key], before));
    }
    std::ranges::stable_sort(changes, {}, &Changes::value_type::first);
    const auto has_same_key = [](const auto& a, const auto& b) { return a.first == b.first; };
    changes.erase(std::unique(changes.begin(), changes.end(), has_same_key), changes.end());
    return changes;
  }

  /// Goes on after a choice of `branches` that can succeed. `changes` has those of each of them.
  void merge(Changes changes, std::size_t branches, TypeTable& types, Relations& relations) {
    std::ranges::stable_sort(changes, {}, &Changes::value_type::first);
    for (auto first = changes.begin(); first != changes.end();) {
      auto [key, merged] = *first;
      std::size_t count = 0;
      for (; first != changes.end() && first->first == key; ++first, ++count) {
        merged.type = relations.join(merged.type, first->second.type);
        merged.is_sure &= first->second.is_sure;
      }
      const Binding before = (*this)[key];
      // If only some branches have narrowed a bound variable down, it keeps its type.
      if (count == branches && merged.is_sure) {
        set(key, merged);
      } else if (key % 2 == 0 && !before.is_sure) {
        if (before.type != nullptr) merged.type = relations.join(merged.type, before.type);
        set(key, {types.likely(merged.type), false, merged.place});
      }
    }
  }

 private:
  std::vector<Binding> values_;
  Changes log_;
};

}  // namespace pleach::internal::stratego::types
