// Ground terms: a part of a right side without variables has the same normal form every time.
//
// It becomes data, so a large literal costs the C++ compiler nothing. The runtime reduces it on first use and no
// sooner, since a rule that never fires may hold a term whose reduction does not terminate.
#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

struct FlatTermHash {
  std::size_t operator()(const FlatTerm& term) const {
    std::size_t hash = 0;
    for (const FlatNode& node : term) boost::hash_combine(hash, node.value);
    return hash;
  }
};

}  // namespace

std::vector<FlatTerm> extract_ground_terms(RuleSystem& system) {
  const Program program = system.program();
  boost::unordered_flat_map<FlatTerm, std::uint32_t, FlatTermHash> indices;
  const auto extract = [&](FlatTerm& term, bool is_pattern) {
    if (is_pattern) return;
    const std::vector<bool> closed = closed_subterms(term);
    FlatTerm rest;
    for (std::size_t at = 0; at < term.size();) {
      const FlatNode& node = term[at];
      const bool is_immediate = node.size == 1 && !(node.kind == FlatNode::Kind::symbol && program.defines(node.value));
      if (!closed[at] || is_immediate) {
        rest.push_back(term[at++]);
        continue;
      }
      const FlatView ground = subterm(term, at);
      const auto next = static_cast<std::uint32_t>(indices.size());
      const std::uint32_t index = indices.try_emplace(FlatTerm(ground.begin(), ground.end()), next).first->second;
      rest.push_back({.kind = FlatNode::Kind::ground, .value = index});
      at += node.size;
    }
    measure(rest, system.symbols);
    term = std::move(rest);
  };
  for (Rule& rule : system.rules) for_each_term(rule, extract);

  std::vector<FlatTerm> grounds(indices.size());
  for (const auto& [term, index] : indices) grounds[index] = term;
  return grounds;
}

}  // namespace pleach::internal::ir
