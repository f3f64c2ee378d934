// Lays out a tree with Walker's algorithm, in the linear-time version by Buchheim, Jünger and Leipert.
//
// A parent is centred over its children, subtrees are as close as their outlines allow, and small subtrees are spread
// evenly between large ones. A subtree has the same shape wherever it stands.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pleach::internal::picture {

struct Box {
  double width;
  std::uint32_t children;
};

/// `tree` lists the nodes in breadth-first order. Returns the x of each box's centre. Boxes on one level are at least
/// `gap` apart, and the leftmost edge is at 0.
[[nodiscard]] std::vector<double> tidy_centres(std::span<const Box> tree, double gap);

}  // namespace pleach::internal::picture
