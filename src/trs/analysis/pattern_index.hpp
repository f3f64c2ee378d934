// A discrimination tree: a trie of left sides, in which all variables are treated as the same wildcard.
//
// It avoids quadratic time on systems with thousands of rules. Its results are only candidates, because it ignores
// repeated variables.
#pragma once

#include "trs/analysis/terms.hpp"

namespace pleach::internal::trs::analysis {

class PatternIndex {
 public:
  explicit PatternIndex(std::span<const ir::Rule> rules);

  /// Returns the rules whose left side may match `term`, in source order.
  [[nodiscard]] std::vector<RuleId> matching(FlatView term, Fuel& fuel) const { return find(term, false, fuel); }

  /// Returns the rules whose left side may unify with `term`, in source order. Returns none if `term` is a variable.
  [[nodiscard]] std::vector<RuleId> unifying(FlatView term, Fuel& fuel) const { return find(term, true, fuel); }

 private:
  struct Node {
    std::uint32_t arity = 0;  // The arity of the symbol on the edge from the parent.
    std::vector<std::uint32_t> children = {};
    std::vector<RuleId> rules = {};
  };

  /// Returns the child of `parent` along the edge labelled `node`, or 0 if there is no such edge.
  [[nodiscard]] std::uint32_t child(std::uint32_t parent, const FlatNode& node) const;
  [[nodiscard]] std::vector<RuleId> find(FlatView term, bool unifies, Fuel& fuel) const;

  std::vector<Node> nodes_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> edges_;
};

}  // namespace pleach::internal::trs::analysis
