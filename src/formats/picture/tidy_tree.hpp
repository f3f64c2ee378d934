// Where the nodes of a tree go: Walker's layout, in the linear form that Buchheim, Jünger and Leipert gave it.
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

/// `tree` has the root first and goes on level by level. Returns the centre of each box, with at least `gap` between
/// those of a level, and the leftmost edge at 0.
[[nodiscard]] std::vector<double> tidy_centres(std::span<const Box> tree, double gap);

}  // namespace pleach::internal::picture
