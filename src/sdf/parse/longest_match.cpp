#include "sdf/parse/longest_match.hpp"

namespace pleach::internal::sdf {

std::partial_ordering compare_longest_matches(const Forest& forest, const Grammar& grammar, NodeId one, NodeId other) {
  using Stack = std::vector<NodeId>;
  const auto is_marked = [&](NodeId node) {
    return forest.kind(node) == Forest::Kind::production && grammar[forest.production(node)].is_longest_match;
  };
  const auto descend = [&](Stack& stack) {
    const NodeId node = stack.back();
    stack.pop_back();
    if (forest.kind(node) == Forest::Kind::ambiguity) return stack.clear();  // Its readings may disagree: give up.
    for (std::size_t count = forest.child_count(node); count > 0;) stack.push_back(forest.child(node, --count));
  };
  for (Stack left{one}, right{other}; !left.empty() && !right.empty();) {
    const Extent mine = forest.extent(left.back());
    const Extent theirs = forest.extent(right.back());
    if (left.back() == right.back()) {
      left.pop_back();
      right.pop_back();
    } else if (is_marked(left.back()) != is_marked(right.back())) {
      descend(is_marked(left.back()) ? right : left);
    } else if (!is_marked(left.back())) {
      // Opening the earlier or longer one first lets the walks meet at the nodes that the readings share.
      descend(std::pair(mine.begin, theirs.end) < std::pair(theirs.begin, mine.end) ? left : right);
    } else if (mine != theirs) {
      return mine.begin == theirs.begin ? mine.end <=> theirs.end : std::partial_ordering::unordered;
    } else {
      descend(left);
      descend(right);
    }
  }
  return std::partial_ordering::unordered;
}

}  // namespace pleach::internal::sdf
