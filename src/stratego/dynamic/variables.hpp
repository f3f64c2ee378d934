// The variables that may be bound at a point in a definition.
//
// A variable counts as bound if some path to the point binds it, which includes a path through a strategy argument.
// Each binding remembers how many dynamic rules enclose it, so a use from within more of them is a capture.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace pleach::stratego::dynamic {

class Variables {
 public:
  using Bound = std::map<std::string, std::size_t>;

  [[nodiscard]] bool is_bound(const std::string& name) const { return bound_.contains(name); }
  [[nodiscard]] std::size_t rule_depth() const { return inherited_.size(); }

  void use(const std::string& name) {
    const auto found = bound_.find(name);
    if (found == bound_.end()) return;
    for (std::size_t depth = found->second; depth < inherited_.size(); ++depth) {
      if (std::ranges::count(inherited_[depth], name) == 0) inherited_[depth].push_back(name);
    }
  }

  /// A match binds a variable, or uses it if it is bound.
  void match(const std::string& name) {
    if (!bound_.emplace(name, rule_depth()).second) use(name);
  }

  [[nodiscard]] const Bound& bound() const { return bound_; }
  /// Goes back to an earlier point, and returns what was bound at the later one.
  Bound rewind(Bound earlier) { return std::exchange(bound_, std::move(earlier)); }
  /// Adds what another path binds.
  void merge(const Bound& other) { bound_.insert(other.begin(), other.end()); }

  /// Runs `body` with these names standing for new variables.
  template <typename Body>
  void with_fresh(const std::vector<std::string>& names, const Body& body) {
    Bound hidden;
    for (const std::string& name : names) hidden.insert(bound_.extract(name));
    body();
    for (const std::string& name : names) bound_.erase(name);
    bound_.merge(hidden);
  }

  /// Runs `body` for a dynamic rule, which binds nothing outside itself. Returns the variables that it inherits.
  template <typename Body>
  std::vector<std::string> in_rule(const Body& body) {
    Bound outside = bound_;
    inherited_.emplace_back();
    body();
    bound_ = std::move(outside);
    std::vector<std::string> inherited = std::move(inherited_.back());
    inherited_.pop_back();
    return inherited;
  }

 private:
  Bound bound_;
  std::vector<std::vector<std::string>> inherited_;  // For each enclosing dynamic rule, outermost first.
};

}  // namespace pleach::stratego::dynamic
