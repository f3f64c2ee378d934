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

namespace pleach::internal::stratego::dynamic {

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
    if (!bind(name, rule_depth())) use(name);
  }

  /// Runs `body`, and then unbinds what it has bound, which it returns.
  template <typename Body>
  Bound tentatively(const Body& body) {
    const std::size_t mark = log_.size();
    body();
    Bound added;
    for (; log_.size() > mark; log_.pop_back()) added.insert(bound_.extract(log_.back()));
    return added;
  }

  /// Adds what another path binds.
  void merge(const Bound& other) {
    for (const auto& [name, depth] : other) bind(name, depth);
  }

  /// Runs `body` with these names standing for new variables.
  template <typename Body>
  void with_fresh(const std::vector<std::string>& names, const Body& body) {
    Bound hidden;
    for (const std::string& name : names) hidden.insert(bound_.extract(name));
    Bound added = tentatively(body);
    for (const std::string& name : names) added.erase(name);
    bound_.merge(hidden);
    merge(added);
  }

  /// Likewise, for all names.
  template <typename Body>
  void with_all_fresh(const Body& body) {
    Bound hidden = std::exchange(bound_, {});
    tentatively(body);
    bound_ = std::move(hidden);
  }

  /// Runs `body` for a dynamic rule, which binds nothing outside itself. Returns the variables that it inherits.
  template <typename Body>
  std::vector<std::string> in_rule(const Body& body) {
    inherited_.emplace_back();
    tentatively(body);
    std::vector<std::string> inherited = std::move(inherited_.back());
    inherited_.pop_back();
    return inherited;
  }

 private:
  /// False if it is bound already.
  bool bind(const std::string& name, std::size_t depth) {
    const bool is_new = bound_.emplace(name, depth).second;
    if (is_new) log_.push_back(name);
    return is_new;
  }

  Bound bound_;
  std::vector<std::string> log_;                     // The names, in the order in which they were bound.
  std::vector<std::vector<std::string>> inherited_;  // For each enclosing dynamic rule, outermost first.
};

}  // namespace pleach::internal::stratego::dynamic
