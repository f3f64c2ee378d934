#include "trs/analysis/dependency_pairs.hpp"

#include <numeric>

#include "support/graph.hpp"
#include "trs/analysis/rewriter.hpp"

namespace pleach::internal::trs::analysis {
namespace {

using Vertices = std::vector<Vertex>;

/// The strongly connected components that hold a cycle, in the subgraph on `vertices`. These and the results are
/// sorted.
std::vector<Vertices> cycles_among(const Vertices& vertices, const Graph& graph, Effort& effort) {
  Graph subgraph;  // On the positions in `vertices`.
  for (const Vertex vertex : vertices) {
    effort.spend(2 + 2 * graph[vertex].size());
    Vertices& successors = subgraph.emplace_back();
    for (const Vertex next : graph[vertex]) {
      const auto found = std::ranges::lower_bound(vertices, next);
      if (found != vertices.end() && *found == next)
        successors.push_back(static_cast<Vertex>(found - vertices.begin()));
    }
  }
  std::vector<Vertices> cycles;
  for (Vertices& component : Components(subgraph).members) {
    if (component.size() == 1 && std::ranges::count(subgraph[component[0]], component[0]) == 0) continue;
    for (Vertex& member : component) member = vertices[member];
    std::ranges::sort(component);
    cycles.push_back(std::move(component));
  }
  return cycles;
}

class ChainBreaker {
 public:
  ChainBreaker(const ir::RuleSystem& system, const Wording& wording, Effort& effort)
      : system_(system), by_symbol_(system.rules_by_symbol()), wording_(wording), effort_(effort) {}

  Chains run(std::span<const ir::Rule> calls) && {
    for (const ir::Rule& rule : system_.rules) add_pairs(rule);
    for (const ir::Rule& call : calls) add_pairs(call);
    const Graph graph = successions();
    Vertices all(pairs_.size());
    std::iota(all.begin(), all.end(), 0);
    Chains chains;
    std::vector<Vertices> cycles = cycles_among(all, graph, effort_);
    for (std::size_t next = 0; next < cycles.size(); ++next) {
      const Vertices members = std::move(cycles[next]);
      Cycle cycle;
      for (const std::uint32_t member : members) cycle.push_back(&pairs_[member]);
      const std::optional<Measure> measure = find_measure(cycle);
      if (!measure) {
        for (const ir::Rule* pair : cycle) chains.unbroken.push_back(*pair);
        continue;
      }
      Chains::Step& step = chains.steps.emplace_back(Chains::Step{{}, measure->description});
      Vertices rest;
      for (std::size_t i = 0; i < cycle.size(); ++i) {
        measure->shrinks[i] ? step.pairs.push_back(*cycle[i]) : rest.push_back(members[i]);
      }
      for (Vertices& smaller : cycles_among(rest, graph, effort_)) cycles.push_back(std::move(smaller));
    }
    return chains;
  }

 private:
  /// A call that is already part of the left side terminates, in a chain that is as small as can be.
  void add_pairs(const ir::Rule& rule) {
    TermSet seen;
    for (std::size_t at = 0; at < rule.right.size(); ++at) {
      if (!is_symbol(rule.right[at]) || by_symbol_[rule.right[at].value].empty()) continue;
      const FlatView call = subterm(rule.right, at);
      effort_.spend(16 + 4 * (rule.left.size() + call.size()));
      if (std::search(rule.left.begin() + 1, rule.left.end(), call.begin(), call.end()) != rule.left.end()) continue;
      FlatTerm right(call.begin(), call.end());
      if (seen.insert(right).second)
        pairs_.push_back({rule.left, std::move(right), {}, rule.variable_count, rule.span});
    }
  }

  /// One pair may follow another if rewriting the arguments of that one's call can give an instance of its left side.
  Graph successions() {
    Rewriter rewriter(system_.rules, effort_);
    const PatternIndex index(pairs_);
    Graph graph;
    for (const ir::Rule& pair : pairs_) {
      std::vector<FlatTerm> caps;
      for (const FlatView argument : arguments_of(pair.right)) caps.push_back(rewriter.cap(argument));
      const FlatTerm call = application(pair.right[0], std::vector<FlatView>(caps.begin(), caps.end()));
      // A cap is linear, so the index errs only on a left side that is not.
      std::erase_if(graph.emplace_back(index.unifying(call, effort_)), [&](RuleId id) {
        const FlatTerm& left = pairs_[id].left;
        return std::ranges::count_if(left, is_variable) > variable_limit(left) && !unifier(left, call, effort_);
      });
    }
    return graph;
  }

  std::optional<Measure> find_measure(const Cycle& cycle) {
    std::optional<Measure> measure;
    effort_.within(2'000'000, [&] { measure = find_shrinking_argument(cycle, wording_, effort_); });
    if (measure) return measure;
    effort_.within(20'000'000, [&] { measure = find_interpretation(cycle, system_, by_symbol_, wording_, effort_); });
    return measure;
  }

  const ir::RuleSystem& system_;
  std::vector<std::vector<RuleId>> by_symbol_;
  const Wording& wording_;
  Effort& effort_;
  std::vector<ir::Rule> pairs_;
};

}  // namespace

Chains break_chains(const ir::RuleSystem& system, std::span<const ir::Rule> calls, const Wording& wording,
                    Effort& effort) {
  return ChainBreaker(system, wording, effort).run(calls);
}

}  // namespace pleach::internal::trs::analysis
