// The variables that may be bound at a point in a definition.
//
// A variable counts as bound if any path to the point binds it, including a path through a strategy argument. Each
// binding records how many dynamic rules enclose it. A use that is inside more rules than that is a capture.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace pleach::internal::stratego::dynamic {

class Variables {
 public:
  /// Maps each variable to the number of dynamic rules that enclose its binding.
  using Bound = std::map<std::string, std::size_t>;

  [[nodiscard]] bool is_bound(const std::string& name) const { return bound_.contains(name); }
  [[nodiscard]] std::size_t rule_depth() const { return inherited_.size(); }

  /// Records a use, so that each dynamic rule between the binding and the use captures the variable.
  void use(const std::string& name) {
    const auto found = bound_.find(name);
    if (found == bound_.end()) return;
    for (std::size_t depth = found->second; depth < inherited_.size(); ++depth) {
      if (std::ranges::count(inherited_[depth], name) == 0) inherited_[depth].push_back(name);
    }
  }

  /// Records a match of the variable, which binds it or, if it is already bound, uses it.
  void match(const std::string& name) {
    if (!bind(name, rule_depth())) use(name);
  }

  /// Runs `body`, and then undoes and returns the bindings that it made.
  template <typename Body>
  Bound tentatively(const Body& body) {
    const std::size_t mark = log_.size();
    body();
    Bound added;
    for (; log_.size() > mark; log_.pop_back()) added.insert(bound_.extract(log_.back()));
    return added;
  }

  /// Adds the bindings `other`, which were made on another path through the strategy.
  void merge(const Bound& other) {
    for (const auto& [name, depth] : other) bind(name, depth);
  }

  /// Runs `body` with `names` standing for new, unbound variables. Its bindings of other variables are kept.
  template <typename Body>
  void with_fresh(const std::vector<std::string>& names, const Body& body) {
    Bound hidden;
    for (const std::string& name : names) hidden.insert(bound_.extract(name));
    Bound added = tentatively(body);
    for (const std::string& name : names) added.erase(name);
    bound_.merge(hidden);
    merge(added);
  }

  /// Runs `body` with every name standing for a new, unbound variable, and then restores the bindings.
  template <typename Body>
  void with_all_fresh(const Body& body) {
    Bound hidden = std::exchange(bound_, {});
    tentatively(body);
    bound_ = std::move(hidden);
  }

  /// Runs `body`, which walks a dynamic rule, and undoes its bindings. Returns the outer variables that the rule
  /// captures.
  template <typename Body>
  std::vector<std::string> in_rule(const Body& body) {
    inherited_.emplace_back();
    tentatively(body);
    std::vector<std::string> inherited = std::move(inherited_.back());
    inherited_.pop_back();
    return inherited;
  }

 private:
  /// Binds a variable inside `depth` dynamic rules. Returns false if it is already bound.
  bool bind(const std::string& name, std::size_t depth) {
    const bool is_new = bound_.emplace(name, depth).second;
    if (is_new) log_.push_back(name);
    return is_new;
  }

  Bound bound_;
  std::vector<std::string> log_;                     // The names, in the order in which they were bound.
  std::vector<std::vector<std::string>> inherited_;  // The captures of each enclosing dynamic rule, outermost first.
};

}  // namespace pleach::internal::stratego::dynamic
