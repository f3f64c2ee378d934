// The strategies that are in scope within a definition: its parameters, and those of `let` and `rec`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "stratego/core/core.hpp"

namespace pleach::internal::stratego::resolve {

class Locals {
 public:
  [[nodiscard]] std::size_t size() const { return order_.size(); }

  void add(const std::string& name, core::DefinitionId id) {
    order_.push_back(by_name_.try_emplace(name).first);
    order_.back()->second.push_back(id);
  }

  /// Removes all but the first `count` strategies that were added.
  void truncate(std::size_t count) {
    for (; order_.size() > count; order_.pop_back()) order_.back()->second.pop_back();
  }

  /// Returns the strategies with this name, innermost first.
  [[nodiscard]] std::vector<core::DefinitionId> named(const std::string& name) const {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return {};
    return {found->second.rbegin(), found->second.rend()};
  }

  [[nodiscard]] std::vector<std::string_view> names() const {
    std::vector<std::string_view> all;
    for (const auto& each : order_) all.emplace_back(each->first);
    return all;
  }

 private:
  using ByName = std::map<std::string, std::vector<core::DefinitionId>>;

  ByName by_name_;
  std::vector<ByName::iterator> order_;
};

}  // namespace pleach::internal::stratego::resolve
