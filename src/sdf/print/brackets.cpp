#include "sdf/print/brackets.hpp"

namespace pleach::internal::sdf {
namespace {

/// What the ancestors of a node demand of it.
struct Surroundings {
  ProductionSet left_edge = {};
  ProductionSet right_edge = {};
  std::optional<ProductionId> before = {};  // The operator whose text ends just before the node, and takes it.
  std::optional<ProductionId> after = {};   // The same for the one whose text starts just after it.

  [[nodiscard]] bool concern_left() const { return !left_edge.empty() || before; }
  [[nodiscard]] bool concern_right() const { return !right_edge.empty() || after; }
};

class BracketPlacer {
 public:
  BracketPlacer(Tree& tree, const Grammar& grammar, Routes& routes, const BracketOptions& options)
      : forest_(tree.forest), grammar_(grammar), routes_(routes), options_(options) {}

  std::vector<NodeId> run(NodeId root) && {
    for (waiting_.emplace_back(root, Surroundings()); !waiting_.empty();) {
      const auto [node, around] = std::move(waiting_.back());
      waiting_.pop_back();
      for (std::uint32_t child = 0; child < forest_.child_count(node); ++child) {
        if (forest_.kind(forest_.child(node, child)) == Forest::Kind::production) place(node, child, around);
      }
    }
    return std::move(bracketed_);
  }

 private:
  [[nodiscard]] const Production& production_of(NodeId node) const { return grammar_[forest_.production(node)]; }

  [[nodiscard]] Surroundings of_child(NodeId parent, std::uint32_t child, const Surroundings& around) const {
    const Production& production = production_of(parent);
    Surroundings inner{production.bars[child].left_edge, production.bars[child].right_edge};
    const bool is_first = child == 0;
    const bool is_last = child + 1 == production.children.size();
    if (is_first) {
      for (const ProductionId id : around.left_edge) inner.left_edge.add(id);
      inner.before = around.before;
    } else if (child == production.right_recursive) {
      inner.before = forest_.production(parent);
    }
    if (is_last) {
      for (const ProductionId id : around.right_edge) inner.right_edge.add(id);
      inner.after = around.after;
    } else if (child == production.left_recursive) {
      inner.after = forest_.production(parent);
    }
    return inner;
  }

  void place(NodeId parent, std::uint32_t child, const Surroundings& around) {
    const SymbolId symbol = production_of(parent).children[child];
    const Surroundings inner = of_child(parent, child, around);
    const NodeId old = forest_.child(parent, child);
    const Unwrapped unwrapped(grammar_, forest_, old);
    NodeId node = old;
    if (!unwrapped.has_bracket) {
      if (is_exposed(parent, child, old, inner, options_.level, unwrapped.core < options_.first_changeable)) {
        node = routes_.wrap_in_bracket(forest_, symbol, unwrapped.core);
        if (node != NodeId::none) bracketed_.push_back(unwrapped.core);
      }
    } else if (options_.may_remove && routes_.injects(symbol, routes_.symbol_of(forest_, unwrapped.core)) &&
               options_.may_remove(old, unwrapped.core)) {
      node = routes_.wrap(forest_, symbol, unwrapped.core);
      if (is_exposed(parent, child, node, inner, Bracketing::undecided, true)) node = old;
    }
    if (node == NodeId::none) node = old;
    forest_.set_child(parent, child, node);

    // The wrappers above the first bracket are settled, and what is within it is placed afresh.
    Surroundings below = inner;
    for (; is_wrapper(grammar_, forest_, node) && !production_of(node).is_bracket; node = forest_.child(node, 0))
      below = of_child(node, 0, below);
    if (node >= options_.first_changeable) waiting_.emplace_back(node, std::move(below));
  }

  /// Whether `node` would be misread as that child of `parent`. With `looks_deeper`, so is all of its edges.
  bool is_exposed(NodeId parent, std::uint32_t child, NodeId node, Surroundings around, Bracketing level,
                  bool looks_deeper) {
    for (; forest_.kind(node) == Forest::Kind::production; parent = node, child = 0, node = forest_.child(node, 0)) {
      const Production& outer = production_of(parent);
      const ProductionId id = forest_.production(node);
      const bool is_at_end = child == 0 || child + 1 == outer.children.size();
      if (outer.bars[child].root.contains(id) || (child == 0 && outer.non_associative.contains(id)) ||
          (is_at_end && outer.non_nested.contains(id)) || clashes(id, around, level, true) ||
          clashes(id, around, level, false)) {
        return true;
      }
      if (!is_wrapper(grammar_, forest_, node)) {
        return looks_deeper && ((around.concern_left() && edge_clashes(node, around, level, true)) ||
                                (around.concern_right() && edge_clashes(node, around, level, false)));
      }
      around = of_child(node, 0, around);
    }
    return false;
  }

  bool edge_clashes(NodeId node, const Surroundings& around, Bracketing level, bool is_left) {
    while (forest_.child_count(node) > 0) {
      node = forest_.child(node, is_left ? 0 : forest_.child_count(node) - 1);
      if (forest_.kind(node) == Forest::Kind::production && clashes(forest_.production(node), around, level, is_left))
        return true;
    }
    return false;
  }

  /// Whether a node of production `id`, on the left or the right edge of an operand, conflicts with that side.
  bool clashes(ProductionId id, const Surroundings& around, Bracketing level, bool is_left) {
    if ((is_left ? around.left_edge : around.right_edge).contains(id)) return true;
    const Production& production = grammar_[id];
    const std::optional<ProductionId> neighbour = is_left ? around.before : around.after;
    const std::uint32_t open = is_left ? production.left_recursive : production.right_recursive;
    if (level == Bracketing::barred || !neighbour || open == Production::no_child || production.children.size() == 1 ||
        !routes_.injects(production.children[open], grammar_[*neighbour].result)) {
      return false;
    }
    const Bars& bars = production.bars[open];
    return level == Bracketing::all ||
           !(bars.root.contains(*neighbour) || (is_left ? bars.right_edge : bars.left_edge).contains(*neighbour));
  }

  Forest& forest_;
  const Grammar& grammar_;
  Routes& routes_;
  const BracketOptions& options_;
  std::vector<std::pair<NodeId, Surroundings>> waiting_;
  std::vector<NodeId> bracketed_;
};

}  // namespace

std::vector<NodeId> place_brackets(Tree& tree, const Grammar& grammar, Routes& routes, const BracketOptions& options) {
  return BracketPlacer(tree, grammar, routes, options).run(tree.root);
}

}  // namespace pleach::internal::sdf
