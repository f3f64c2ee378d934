// The graph-structured stack of a GLR parser: many stacks that share their common parts.
//
// The nodes are in one array, in the order in which they were made. A link nearly always leads to an earlier node, so
// when one stack is left, all that lies above its top is garbage, and the array serves as a plain stack.
#pragma once

#include "sdf/parse/forest.hpp"
#include "sdf/parse/table.hpp"

namespace pleach::internal::sdf {

/// One symbol on a stack.
struct Link {
  std::uint32_t below;  // The index of a node.
  NodeId tree;          // `none` for layout.
  Edges edges;
};

struct StackNode {
  State* state;
  std::uint32_t offset;  // How much of the text has been read.
  Link link;
  // Any further links, as lists in GraphStack::extra_links: those to nodes of an earlier round, and those to nodes of
  // the node's own, which stand for empty symbols.
  std::uint32_t more_links = 0;
  std::uint32_t more_empty_links = 0;

  [[nodiscard]] bool has_one_link() const { return (more_links | more_empty_links) == 0; }
};

struct GraphStack {
  struct ExtraLink {
    Link link;
    std::uint32_t next;
  };

  std::vector<StackNode> nodes;
  std::vector<ExtraLink> extra_links{{}};
  std::uint32_t pinned = 0;  // This many nodes must stay, since one of them has a link to a later one.

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(nodes.size()); }

  void push(State& state, std::uint32_t offset, Link link) {
    // The node is filled in where it lies. Copying it there would read back small stores as wide ones, which stalls.
    StackNode& node = nodes.emplace_back();
    node.state = &state;
    node.offset = offset;
    node.link.below = link.below;
    node.link.tree = link.tree;
    node.link.edges = link.edges;
  }

  /// Pushes a node when no stack is alive but the one that `link` continues.
  void push_alone(State& state, std::uint32_t offset, Link link) {
    nodes.erase(nodes.begin() + std::max(link.below + 1, pinned), nodes.end());
    push(state, offset, link);
  }

  [[nodiscard]] std::size_t bytes() const {
    return nodes.size() * sizeof(StackNode) + extra_links.size() * sizeof(ExtraLink);
  }
};

}  // namespace pleach::internal::sdf
