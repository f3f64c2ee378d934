// The dynamic rules of a program that has ended, with their scopes, in a form that another program can take over.
//
// A snapshot holds no terms. They go into one list that the caller keeps, so that copying it preserves their sharing.
#pragma once

#include "primitives/rule_sets.hpp"
#include "term/children.hpp"

namespace pleach::internal::primitives {

class RuleSetsSnapshot {
 public:
  /// Saves the dynamic rules of `host`, and appends their terms to `terms`. The snapshot's symbol ids refer to `home`,
  /// which must outlive it.
  RuleSetsSnapshot(Host& host, ListBuilder& terms, SymbolTable& home);

  /// Gives the saved rules to `host`, which has none yet. `terms` are copies, in the heap of `host`, of the terms that
  /// the constructor appended, and `home` is the table that it was given.
  void restore(Host& host, Children terms, const SymbolTable& home) const;

  /// Whether the dynamic rule `name` has anything in force: a definition, an undefinition (`R :- t`) or a scope label.
  [[nodiscard]] bool holds(std::string_view name) const;

  void forget(const std::string& name) { names_.erase(name); }
  void forget_all() { names_.clear(); }

 private:
  using FrameIndex = std::size_t;

  struct Frame {
    std::optional<FrameIndex> parent;  // A parent comes before its children in `frames_`.
    bool is_change_set;
    /// The RuleKey::form and the scope of each RuleStore::Record. Its key's content and its list are saved as terms.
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
