// A discrimination tree: left sides in a trie, with all variables alike.
//
// It keeps a table of thousands of rules from costing the square of that. It gives candidates, since it does not see
// that a variable is repeated.
#pragma once

#include "trs/analysis/terms.hpp"

namespace pleach::internal::trs::analysis {

class PatternIndex {
 public:
  explicit PatternIndex(std::span<const ir::Rule> rules);

  // Both give rules in their order.

  /// Those whose left side may match `term`.
  [[nodiscard]] std::vector<RuleId> matching(FlatView term, Effort& effort) const { return find(term, false, effort); }

  /// Those whose left side may unify with `term`. None, if that is a variable.
  [[nodiscard]] std::vector<RuleId> unifying(FlatView term, Effort& effort) const { return find(term, true, effort); }

 private:
  struct Node {
    std::uint32_t arity = 0;  // Of the symbol that leads here.
    std::vector<std::uint32_t> children = {};
    std::vector<RuleId> rules = {};
  };

  /// 0, which is the root, if there is none.
  [[nodiscard]] std::uint32_t child(std::uint32_t parent, const FlatNode& node) const;
  [[nodiscard]] std::vector<RuleId> find(FlatView term, bool unifies, Effort& effort) const;

  std::vector<Node> nodes_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> edges_;
};

}  // namespace pleach::internal::trs::analysis
