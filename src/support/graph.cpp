#include "support/graph.hpp"

#include <algorithm>

namespace pleach::internal {

// Tarjan's algorithm, with `path` as an explicit stack in place of recursion.
Components::Components(const Graph& graph) {
  constexpr std::uint32_t unknown = ~std::uint32_t{0};
  struct Visit {
    Vertex node;
    std::size_t position;  // The node's index in `open`.
    std::size_t next_edge;
  };
  of.assign(graph.size(), unknown);
  std::vector<std::size_t> low(graph.size(), unknown);
  std::vector<Vertex> open;
  std::vector<Visit> path;
  const auto enter = [&](Vertex node) {
    low[node] = open.size();
    path.push_back({node, open.size(), 0});
    open.push_back(node);
  };
  for (Vertex start = 0; start < graph.size(); ++start) {
    if (low[start] == unknown) enter(start);
    while (!path.empty()) {
      auto& [node, position, next_edge] = path.back();
      if (next_edge < graph[node].size()) {
        const Vertex next = graph[node][next_edge];
        if (low[next] == unknown) {
          enter(next);
          continue;
        }
        if (of[next] == unknown) low[node] = std::min(low[node], low[next]);
        ++next_edge;
        continue;
      }
      if (low[node] == position) {
        members.emplace_back(open.begin() + static_cast<std::ptrdiff_t>(position), open.end());
        for (const Vertex member : members.back()) of[member] = static_cast<std::uint32_t>(members.size() - 1);
        open.resize(position);
      }
      path.pop_back();
    }
  }
}

}  // namespace pleach::internal
