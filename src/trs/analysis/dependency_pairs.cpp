#include "trs/analysis/dependency_pairs.hpp"

#include <numeric>

#include "support/graph.hpp"
#include "trs/analysis/rewriter.hpp"

namespace pleach::internal::trs::analysis {
namespace {

using Vertices = std::vector<Vertex>;

/// Returns the strongly connected components that contain a cycle, in the subgraph induced by `vertices`. `vertices`
/// must be sorted, and so is each component.
std::vector<Vertices> cycles_among(const Vertices& vertices, const Graph& graph, Fuel& fuel) {
  Graph subgraph;  // Its vertices are indices into `vertices`.
  for (const Vertex vertex : vertices) {
    fuel.spend(2 + 2 * graph[vertex].size());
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

class DependencyPairProver {
 public:
  DependencyPairProver(const ir::RuleSystem& system, const Formatter& formatter, Fuel& fuel)
      : system_(system), by_symbol_(system.rules_by_symbol()), formatter_(formatter), fuel_(fuel) {}

  DependencyPairProof run(std::span<const ir::Rule> calls) && {
    for (const ir::Rule& rule : system_.rules) add_pairs(rule);
    for (const ir::Rule& call : calls) add_pairs(call);
    const Graph graph = dependency_graph();
    Vertices all(pairs_.size());
    std::iota(all.begin(), all.end(), 0);
    DependencyPairProof proof;
    std::vector<Vertices> cycles = cycles_among(all, graph, fuel_);
    for (std::size_t next = 0; next < cycles.size(); ++next) {
      const Vertices members = std::move(cycles[next]);
      Cycle cycle;
      for (const std::uint32_t member : members) cycle.push_back(&pairs_[member]);
      const std::optional<Measure> measure = find_measure(cycle);
      if (!measure) {
        for (const ir::Rule* pair : cycle) proof.remaining.push_back(*pair);
        continue;
      }
      DependencyPairProof::Step& step = proof.steps.emplace_back(DependencyPairProof::Step{{}, measure->description});
      Vertices rest;
      for (std::size_t i = 0; i < cycle.size(); ++i) {
        measure->decreases[i] ? step.pairs.push_back(*cycle[i]) : rest.push_back(members[i]);
      }
      for (Vertices& smaller : cycles_among(rest, graph, fuel_)) cycles.push_back(std::move(smaller));
    }
    return proof;
  }

 private:
  /// Adds a dependency pair for each call in the right side of `rule`. A call that is a proper subterm of the left side
  /// is skipped, because it terminates in any minimal chain (Dershowitz).
  void add_pairs(const ir::Rule& rule) {
    TermSet seen;
    for (std::size_t at = 0; at < rule.right.size(); ++at) {
      if (!is_symbol(rule.right[at]) || by_symbol_[rule.right[at].value].empty()) continue;
      const FlatView call = subterm(rule.right, at);
      fuel_.spend(16 + 4 * (rule.left.size() + call.size()));
      if (std::search(rule.left.begin() + 1, rule.left.end(), call.begin(), call.end()) != rule.left.end()) continue;
      FlatTerm right(call.begin(), call.end());
      if (seen.insert(right).second)
        pairs_.push_back({rule.left, std::move(right), {}, rule.variable_count, rule.span});
    }
  }

  /// Estimates the dependency graph. It has an edge from s -> t to u -> v if rewriting the arguments of t may yield an
  /// instance of u.
  Graph dependency_graph() {
    Rewriter rewriter(system_.rules, fuel_);
    const PatternIndex index(pairs_);
    Graph graph;
    for (const ir::Rule& pair : pairs_) {
      std::vector<FlatTerm> caps;
      for (const FlatView argument : arguments_of(pair.right)) caps.push_back(rewriter.cap(argument));
      const FlatTerm call = application(pair.right[0], std::vector<FlatView>(caps.begin(), caps.end()));
      // The index ignores repeated variables. `call` has none, so only a non-linear left side needs a real unification.
      std::erase_if(graph.emplace_back(index.unifying(call, fuel_)), [&](RuleId id) {
        const FlatTerm& left = pairs_[id].left;
        return std::ranges::count_if(left, is_variable) > variable_limit(left) && !unifier(left, call, fuel_);
      });
    }
    return graph;
  }

  std::optional<Measure> find_measure(const Cycle& cycle) {
    std::optional<Measure> measure;
    fuel_.within(2'000'000, [&] { measure = find_subterm_projection(cycle, formatter_, fuel_); });
    if (measure) return measure;
    fuel_.within(20'000'000, [&] { measure = find_interpretation(cycle, system_, by_symbol_, formatter_, fuel_); });
    return measure;
  }

  const ir::RuleSystem& system_;
  std::vector<std::vector<RuleId>> by_symbol_;
  const Formatter& formatter_;
  Fuel& fuel_;
  std::vector<ir::Rule> pairs_;
};

}  // namespace

DependencyPairProof prove_by_dependency_pairs(const ir::RuleSystem& system, std::span<const ir::Rule> calls,
                                              const Formatter& formatter, Fuel& fuel) {
  return DependencyPairProver(system, formatter, fuel).run(calls);
}

}  // namespace pleach::internal::trs::analysis
