// Attributes whose cases can be added and removed at run time.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cached.hpp"
#include "cases.hpp"

namespace pleach {

/// Identifies a case of a DynamicAttribute. `+=` returns one, and `-=` takes it.
enum class CaseId : std::size_t {};

template <class Signature>
class DynamicAttribute;

/// A cached attribute that tries its most recently added case first. Adding or removing a case empties the cache.
template <class V, class N>
class DynamicAttribute<V(N)> : public Attribute<V(N)> {
  using Node = detail::Bare<N>;

 public:
  template <class... F>
  explicit DynamicAttribute(std::string name, F... functions)
      : Attribute<V(N)>(std::move(name), [this](const Node& node) { return newest_value(node); }) {
    add(pleach::cases(std::move(functions)...));
  }

  /// Adds a case that takes priority over all existing ones, and returns its id.
  template <class F>
  CaseId operator+=(F function) {
    return add(pleach::cases(std::move(function)));
  }

  /// Removes a case. Does nothing if it has already been removed.
  void operator-=(CaseId removed) {
    change([&](Cases& list) { std::erase_if(list, [&](const Case& each) { return each.id == removed; }); });
  }

  /// Returns `action()`, and then restores the cases that the attribute had before, even if `action` throws.
  template <class F>
  decltype(auto) block(F action) {
    const detail::OnExit restore{[this, before = snapshot()] {
      const std::lock_guard lock(mutex_);
      cases_ = before;
      this->reset();
    }};
    return action();
  }

 private:
  struct Case {
    CaseId id;
    std::function<std::optional<V>(const Node&)> function;
  };
  using Cases = std::vector<Case>;

  template <class List>
  CaseId add(List functions) {
    CaseId added{};
    change([&](Cases& list) {
      added = CaseId{++cases_added_};
      list.push_back({added, [all = std::move(functions)](const Node& node) { return all.template apply<V>(node); }});
    });
    return added;
  }

  // Applies `edit` to a copy of the list of cases, and installs the copy. Copying lets a running case add or remove
  // cases.
  template <class F>
  void change(F edit) {
    const std::lock_guard lock(mutex_);
    Cases list = *cases_;
    edit(list);
    cases_ = std::make_shared<const Cases>(std::move(list));
    this->reset();
  }

  std::shared_ptr<const Cases> snapshot() const {
    const std::lock_guard lock(mutex_);
    return cases_;
  }

  std::optional<V> newest_value(const Node& node) const {
    const std::shared_ptr<const Cases> list = snapshot();
    for (auto each = list->rbegin(); each != list->rend(); ++each) {
      if (std::optional<V> value = each->function(node)) return value;
    }
    return std::nullopt;
  }

  mutable std::mutex mutex_;
  std::shared_ptr<const Cases> cases_ = std::make_shared<const Cases>();
  std::size_t cases_added_ = 0;
};

}  // namespace pleach
