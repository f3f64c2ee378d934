// The dynamic rules of a program that has ended, with their scopes, in a form that another program can take over.
//
// A snapshot holds only the structure. The terms go into one list, so that copying the list preserves their sharing.
#pragma once

#include "primitives/rule_sets.hpp"
#include "term/children.hpp"

namespace pleach::internal::primitives {

class RuleSetsSnapshot {
 public:
  /// Appends the terms of the rules to `terms`. The snapshot numbers symbols by `home`, which must outlive it.
  RuleSetsSnapshot(Host& host, ListBuilder& terms, SymbolTable& home);

  /// Gives the rules to a program that has none yet. `terms` are that program's copies of the saved terms.
  void restore(Host& host, Children terms, const SymbolTable& home) const;

  /// Whether any definition, undefinition or label is in force under this name.
  [[nodiscard]] bool holds(std::string_view name) const;

  void forget(const std::string& name) { names_.erase(name); }
  void forget_all() { names_.clear(); }

 private:
  using FrameIndex = std::size_t;

  struct Frame {
    std::optional<FrameIndex> parent;  // A parent comes before its children in `frames_`.
    bool is_change_set;
    /// The form and scope of each record. Its key's content and its list are in the terms.
    std::vector<std::pair<std::uint64_t, RuleStore::Depth>> records;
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
