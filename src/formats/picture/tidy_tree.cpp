#include "formats/picture/tidy_tree.hpp"

#include <algorithm>

namespace pleach::internal::picture {
namespace {

class TidyTree {
 public:
  TidyTree(std::span<const Box> boxes, double gap) : boxes_(boxes), gap_(gap), nodes_(boxes.size()) {
    Index next = 1;
    for (Index i = 0; i < nodes_.size(); ++i) {
      if (boxes[i].children == 0) continue;
      nodes_[i].left = next;
      next += boxes[i].children;
      nodes_[i].right = next - 1;
    }
  }

  std::vector<double> centres() {
    // The nodes are in breadth-first order, so going backwards arranges each subtree before its parent.
    for (auto i = static_cast<Index>(nodes_.size()); i-- > 0;) {
      if (boxes_[i].children > 0) arrange_children(i);
    }
    std::vector<double> result(nodes_.size());
    double leftmost = 0;
    for (Index i = 0; i < nodes_.size(); ++i) {
      const double inherited = result[i];
      std::fill_n(result.begin() + nodes_[i].left, boxes_[i].children, inherited + nodes_[i].offset);
      result[i] += nodes_[i].x;
      if (i == 0 || result[i] - boxes_[i].width / 2 < leftmost) leftmost = result[i] - boxes_[i].width / 2;
    }
    for (double& centre : result) centre -= leftmost;
    return result;
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index none = 0;  // Index 0 is the root, to which no `left` or `right` ever points.

  struct Node {
    // The next node down the subtree's left and right outline. These are the node's first and last child. In a leaf
    // they may be a "thread": a link to the node of a deeper neighbouring subtree at which the outline goes on.
    Index left = none;
    Index right = none;
    Index owner = none;  // The root of the latest subtree whose right outline included this node (Walker's "ancestor").
    double x = 0;
    double offset = 0;  // Is added to the x of all descendants (Walker's "mod").
    // A move of the earlier siblings that arrange_children() has yet to apply: how far the nearest one moves, and how
    // that distance changes from one sibling to the next.
    double shift = 0;
    double change = 0;
  };

  /// A position in a walk down the left or right edge of one or more subtrees.
  struct Outline {
    Index at;
    double offset = 0;  // The sum of the offsets of the nodes above `at`.
  };

  [[nodiscard]] double distance(Index a, Index b) const { return (boxes_[a].width + boxes_[b].width) / 2 + gap_; }
  [[nodiscard]] double x_of(Outline outline) const { return nodes_[outline.at].x + outline.offset; }

  [[nodiscard]] Outline below(Outline outline, Index Node::*side) const {
    return {nodes_[outline.at].*side, outline.offset + nodes_[outline.at].offset};
  }

  void move(Index subtree, double by) {
    nodes_[subtree].x += by;
    nodes_[subtree].offset += by;
  }

  void arrange_children(Index parent) {
    const Index first = nodes_[parent].left;
    const Index last = nodes_[parent].right;
    Index deepest = first;
    for (Index child = first + 1; child <= last; ++child) {
      move(child, nodes_[child - 1].x + distance(child - 1, child) - nodes_[child].x);
      clear_earlier_siblings(first, child, deepest);
    }
    double shift = 0;
    double change = 0;
    for (Index child = last; child >= first; --child) {
      move(child, shift);
      change += nodes_[child].change;
      shift += nodes_[child].shift + change;
    }
    nodes_[parent].x = (nodes_[first].x + nodes_[last].x) / 2;
  }

  /// Moves the subtree `child` right until it overlaps none of its earlier siblings, which start at `first`. Then joins
  /// their outlines.
  void clear_earlier_siblings(Index first, Index child, Index& deepest) {
    Outline far_left{first};
    Outline near_left{child - 1};
    Outline near_right{child};
    Outline far_right{child};
    for (;;) {
      near_left = below(near_left, &Node::right);
      near_right = below(near_right, &Node::left);
      if (near_left.at == none || near_right.at == none) break;
      far_left = below(far_left, &Node::left);
      far_right = below(far_right, &Node::right);
      nodes_[far_right.at].owner = child;
      const double overlap = x_of(near_left) + distance(near_left.at, near_right.at) - x_of(near_right);
      if (overlap <= 0) continue;
      const Index owner = nodes_[near_left.at].owner;
      const Index obstacle = owner >= first && owner < child ? owner : deepest;
      const double share = overlap / (child - obstacle);
      nodes_[obstacle].change += share;
      nodes_[child].change -= share;
      nodes_[child].shift += overlap;
      move(child, overlap);
      near_right.offset += overlap;
      far_right.offset += overlap;
    }
    if (near_left.at != none) thread(far_right, near_left);
    if (near_right.at != none) {
      thread(far_left, near_right);
      deepest = child;
    }
  }

  void thread(Outline leaf, Outline next) {
    Node& node = nodes_[leaf.at];
    node.left = node.right = next.at;
    node.offset = next.offset - leaf.offset;
  }

  std::span<const Box> boxes_;
  double gap_;
  std::vector<Node> nodes_;
};

}  // namespace

std::vector<double> tidy_centres(std::span<const Box> tree, double gap) { return TidyTree(tree, gap).centres(); }

}  // namespace pleach::internal::picture
