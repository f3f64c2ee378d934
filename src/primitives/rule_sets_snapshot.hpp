// The dynamic rules of a program that has ended, with their scopes, in a form that another program can take over.
//
// This holds only their structure. Their terms go into one list, so that what they share stays shared in a copy.
#pragma once

#include "primitives/rule_sets.hpp"
#include "term/children.hpp"

namespace pleach::internal::primitives {

class RuleSetsSnapshot {
 public:
  /// Adds the terms to `terms`. `home` numbers the symbols for as long as the snapshot lives.
  RuleSetsSnapshot(Host& host, ListBuilder& terms, SymbolTable& home);

  /// For a program that has no dynamic rules yet. `terms` are its copies of the same terms.
  void restore(Host& host, Children terms, const SymbolTable& home) const;

  /// Whether any definition, undefinition or label is in force under this name.
  [[nodiscard]] bool holds(std::string_view name) const;

  void forget(const std::string& name) { names_.erase(name); }
  void forget_all() { names_.clear(); }

 private:
  using FrameIndex = std::size_t;

  struct Frame {
    std::optional<FrameIndex> parent;  // It comes earlier.
    bool is_change_set;
    std::vector<std::pair<std::uint64_t, RuleStore::Depth>> records;  // A form and a scope. Each has two terms.
  };

  struct Named {
    FrameIndex current;
    std::vector<FrameIndex> suspended;
  };

  std::vector<Frame> frames_;
  std::map<std::string, Named, std::less<>> names_;
  std::map<std::int64_t, FrameIndex> handles_;
  std::size_t shared_scopes_;
};

}  // namespace pleach::internal::primitives
