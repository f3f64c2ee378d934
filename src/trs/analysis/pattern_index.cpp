#include "trs/analysis/pattern_index.hpp"

namespace pleach::internal::trs::analysis {
namespace {

std::uint64_t label_of(const FlatNode& node) { return head_of(is_variable(node) ? variable_node(0) : node); }

}  // namespace

PatternIndex::PatternIndex(std::span<const ir::Rule> rules) : nodes_(1) {
  for (RuleId id = 0; id < rules.size(); ++id) {
    const FlatTerm& left = rules[id].left;
    std::uint32_t node = 0;
    for (std::size_t at = 0; at < left.size(); ++at) {
      const auto [edge, is_new] =
          edges_.try_emplace({node, label_of(left[at])}, static_cast<std::uint32_t>(nodes_.size()));
      if (is_new) {
        nodes_[node].children.push_back(edge->second);
        nodes_.push_back({static_cast<std::uint32_t>(arguments_of(subterm(left, at)).size())});
      }
      node = edge->second;
    }
    nodes_[node].rules.push_back(id);
  }
}

std::uint32_t PatternIndex::child(std::uint32_t parent, const FlatNode& node) const {
  const auto edge = edges_.find({parent, label_of(node)});
  return edge == edges_.end() ? 0 : edge->second;
}

std::vector<RuleId> PatternIndex::find(FlatView term, bool unifies, Fuel& fuel) const {
  struct Visit {
    std::uint32_t node;
    std::uint32_t at;
    std::uint32_t skipped;  // How many subterms of a left side must still be skipped, as they are opposite a variable.
  };
  fuel.spend();
  const std::uint32_t first = child(0, term[0]);
  if (first == 0) return {};
  std::vector<RuleId> found;
  std::vector<Visit> pending{{first, 1, 0}};
  while (!pending.empty()) {
    fuel.spend(2);
    const auto [node, at, skipped] = pending.back();
    pending.pop_back();
    if (skipped > 0) {
      for (const std::uint32_t next : nodes_[node].children)
        pending.push_back({next, at, skipped - 1 + nodes_[next].arity});
    } else if (at == term.size()) {
      fuel.spend(nodes_[node].rules.size());
      found.insert(found.end(), nodes_[node].rules.begin(), nodes_[node].rules.end());
    } else if (unifies && is_variable(term[at])) {
      pending.push_back({node, at + 1, 1});
    } else {
      if (const std::uint32_t next = child(node, variable_node(0))) pending.push_back({next, at + term[at].size, 0});
      if (const std::uint32_t next = is_variable(term[at]) ? 0 : child(node, term[at]))
        pending.push_back({next, at + 1, 0});
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace pleach::internal::trs::analysis
