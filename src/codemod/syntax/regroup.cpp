#include "codemod/syntax/regroup.hpp"

namespace pleach::internal::codemod {
namespace {

/// An operator or an operand in an expression such as `-a * b + c`.
struct Link {
  NodeId node;
  const Operator* row = nullptr;  // Null if the node is not an operator.
  NodeId left = no_node;          // The first child, if that is an operand.
  NodeId right = no_node;

  [[nodiscard]] bool is_operand() const { return left == no_node && right == no_node; }
};

class Regrouper {
 public:
  explicit Regrouper(TreeEditor& editor) : editor_(editor), tree_(editor.tree()), is_done_(tree_.nodes.size()) {}

  void run() {
    for (NodeId id = 1; id < is_done_.size(); ++id) {
      if (tree_.kind(id).operators.empty() || is_done_[id]) continue;
      const Link link = link_of(id);
      if (is_too_loose(link.left, link.row->left) || is_too_loose(link.right, link.row->right))
        parse_again(root_of(id));
    }
  }

 private:
  [[nodiscard]] Link link_of(NodeId id) const {
    const Kind& kind = tree_.kind(id);
    if (kind.operators.empty()) return {id};
    const auto operand = [&](NodeId child) { return tree_.token(child).empty() ? child : no_node; };
    const NodeId first = operand(editor_.first(id));
    const Operator& row =
        kind.operator_for(kind.operators.size() > 1 ? editor_.operator_token(id) : "", first != no_node);
    const NodeId last = row.right != no_level ? operand(editor_.last(id)) : no_node;
    return {id, &row, row.left != no_level ? first : no_node,
            is_body(id, last) || tree_.name(last) == "label" ? no_node : last};
  }

  /// Whether `last` is a block that ends a function literal, and so is not an operand that a later operator could
  /// extend. A Rust closure ends at its block only if it has a return type, as in `|| -> T { a }`.
  [[nodiscard]] bool is_body(NodeId function, NodeId last) const {
    return last != no_node && tree_.kind(last).is(KindRow::is_block) &&
           (!tree_.kind(last).is(KindRow::is_expression) || editor_.child(function, "return_type") != no_node);
  }

  [[nodiscard]] bool is_too_loose(NodeId operand, Level least) const {
    return operand != no_node && !tree_.kind(operand).operators.empty() && link_of(operand).row->level < least;
  }

  [[nodiscard]] NodeId root_of(NodeId id) const {
    for (;; id = tree_[id].parent) {
      const Link parent = link_of(tree_[id].parent);
      if (parent.left != id && parent.right != id) return id;
    }
  }

  /// Returns the operators and operands of the expression at `root`, in source order.
  [[nodiscard]] std::vector<Link> members_of(NodeId root) const {
    std::vector<Link> members;
    std::vector<Link> waiting;
    for (NodeId id = root; id != no_node || !waiting.empty();) {
      for (; id != no_node; id = waiting.back().left) waiting.push_back(link_of(id));
      members.push_back(waiting.back());
      waiting.pop_back();
      id = members.back().right;
    }
    return members;
  }

  void parse_again(NodeId root) {
    is_done_[root] = true;
    // Another operator may become the root, so move the present one to a new NodeId.
    const NodeId moved = editor_.move_out(root);
    const std::vector<Link> members = members_of(moved);
    // An operand's field, such as "left", belongs to its position. So record the fields before any operand moves.
    std::vector<Pending> all;
    for (const Link& link : members) {
      if (link.node < is_done_.size()) is_done_[link.node] = true;
      all.push_back({link, field_of(link.left), field_of(link.right)});
    }
    NodeId operand = no_node;
    std::vector<Pending> open;
    const auto close_those_above = [&](Level level) {
      for (; !open.empty() && open.back().link.row->right > level; open.pop_back()) {
        open.back().link.right = operand;
        operand = attach(open.back());
      }
    };
    for (Pending& each : all) {
      if (each.link.left != no_node) {
        close_those_above(each.link.row->level);
        each.link.left = operand;
      }
      if (each.link.right != no_node) {
        open.push_back(each);
      } else {
        operand = each.link.is_operand() ? each.link.node : attach(each);
      }
    }
    close_those_above(no_level);
    editor_.assign(root, operand);
  }

  /// An operator that is waiting for its operands, with the fields that they will get.
  struct Pending {
    Link link;
    FieldId left_field;
    FieldId right_field;
  };

  [[nodiscard]] FieldId field_of(NodeId id) const { return id == no_node ? 0 : tree_[id].field; }

  NodeId attach(const Pending& pending) {
    const Link& link = pending.link;
    TreeEditor::Ids children = editor_.children(link.node);
    if (link.left != no_node) tree_.nodes[children.front() = link.left].field = pending.left_field;
    if (link.right != no_node) tree_.nodes[children.back() = link.right].field = pending.right_field;
    editor_.set_children(link.node, std::move(children));
    return link.node;
  }

  TreeEditor& editor_;
  Tree& tree_;
  std::vector<bool> is_done_;
};

}  // namespace

void regroup(TreeEditor& editor) { Regrouper(editor).run(); }

}  // namespace pleach::internal::codemod
