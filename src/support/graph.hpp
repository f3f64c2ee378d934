// Directed graphs on numbered vertices, and the search for their cycles.
#pragma once

#include <cstdint>
#include <vector>

namespace pleach::internal {

using Vertex = std::uint32_t;

/// A directed graph: element `v` lists the successors of vertex `v`.
using Graph = std::vector<std::vector<Vertex>>;

/// The strongly connected components of a graph. In `members`, each comes after all the components that it reaches.
struct Components {
  std::vector<std::vector<Vertex>> members;
  std::vector<std::uint32_t> of;  // For each vertex, the index of its component.

  explicit Components(const Graph& graph);
  [[nodiscard]] bool together(Vertex a, Vertex b) const { return of[a] == of[b]; }
};

}  // namespace pleach::internal
