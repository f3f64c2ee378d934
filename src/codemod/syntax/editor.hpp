// Changes the shape of a tree, for the repairs that follow parsing.
//
// A Tree is one array in source order, so each change of shape would have to move the rest of the array. The editor
// instead records the new children of each changed node, appends new nodes, and rebuilds the array once, in finish().
// Until then a NodeId names a position in the tree: giving it another kind or other children leaves its field as it is.
//
// Invariant: the tokens of the tree stay in the order of the text.
#pragma once

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

/// A repair's request to parse the text again, with `text` in place of the characters at `at`.
struct Substitution {
  Offset at;
  std::string text;
};

class TreeEditor {
 public:
  using Ids = std::vector<NodeId>;

  /// `parsed` is the text as tree-sitter saw it, with some characters replaced (see mask.hpp).
  TreeEditor(Tree& tree, std::string_view parsed, int nesting)
      : tree_(tree), parsed_(parsed), nesting_(nesting), original_size_(static_cast<NodeId>(tree.nodes.size())) {}

  /// The tree that is being edited. Its `next` links and children() still describe the shape before any edit.
  [[nodiscard]] Tree& tree() const { return tree_; }
  [[nodiscard]] NodeId original_size() const { return original_size_; }
  /// The depth of this parse: 0 for a file, 1 for a fragment that a repair of the file parses separately, and so on.
  [[nodiscard]] int nesting() const { return nesting_; }

  // These queries reflect the edits made so far. They accept no_node, and return no_node or an empty text if there is
  // no answer.
  [[nodiscard]] std::string_view kind(NodeId id) const { return tree_.name(id); }
  [[nodiscard]] std::string_view token(NodeId id) const { return tree_.token(id); }
  [[nodiscard]] std::string_view text(NodeId id) const { return id == no_node ? "" : tree_.text_of(tree_[id]); }
  [[nodiscard]] NodeId parent(NodeId id) const { return id == no_node || id == 0 ? no_node : tree_[id].parent; }
  [[nodiscard]] NodeId first(NodeId id) const;
  [[nodiscard]] NodeId last(NodeId id) const;
  [[nodiscard]] NodeId child(NodeId id, std::string_view field) const;
  /// Returns the first token of the node that is also an argument of its term, such as the `+` of `a + b`.
  [[nodiscard]] std::string_view operator_token(NodeId id) const;
  [[nodiscard]] Ids children(NodeId id) const;

  /// Changes a node's kind. Each child still goes to the same argument of the node's term, so the node must be a leaf
  /// or the new kind must take the same arguments.
  void rename(NodeId id, std::string_view kind) { tree_.nodes[id].kind = tree_.language->find(kind, false); }
  /// Sets a token's kind from its text in the file, which a mask may have hidden from tree-sitter. Text that is no
  /// token of the language becomes a syntax error.
  void respell(NodeId id);
  /// Sets the node's field (its role in its parent, such as "left"). Returns `id`, for use in a list of children.
  NodeId with_field(NodeId id, std::string_view field);
  void reshape(NodeId id, std::string_view kind, Ids children);
  void set_children(NodeId id, Ids children);
  /// Extends the ancestors of a node to its end. Call it when masked text has been put back at the end of the node.
  void grow_ancestors(NodeId id);
  /// Turns a node into an Error and records a syntax error there, so that rewriting leaves it alone.
  void mark_error(NodeId id);
  /// Calls mark_error on node `id`, then on its first child if that is an operator expression, and so on down.
  void mark_chain_error(NodeId id);
  /// Calls mark_error on each enclosing operator expression that starts with node `id`, from the inside out. It stops
  /// at a comma expression.
  void mark_enclosing_operators_error(NodeId id);
  /// Replaces the kind, range and children of `id` with those of `other`, which is removed from the tree.
  void assign(NodeId id, NodeId other);

  // These create a node with no parent, for use in a list of children.
  [[nodiscard]] NodeId add_leaf(std::string_view kind, Range range);
  [[nodiscard]] NodeId add_token(Range range);
  [[nodiscard]] NodeId add(std::string_view kind, Ids children);
  /// Creates a node with the kind and the children of `id`. The caller must then give `id` new children.
  [[nodiscard]] NodeId move_out(NodeId id);
  /// Copies the subtree at `root` from the tree of another text, adds `shift` to its offsets, and returns the copy.
  [[nodiscard]] NodeId graft(const Tree& other, NodeId root, std::ptrdiff_t shift);

  /// `other` is a different parse of the same text. Copies the outermost nodes that `other` has in the range of `leaf`,
  /// and makes them the children of `leaf`.
  void graft_children(NodeId leaf, const Tree& other);

  /// Requests another parse with `text` in place of the characters at `at`, unless this parse already saw that text.
  void substitute(Offset at, std::string text);
  [[nodiscard]] std::vector<Substitution>& substitutions() { return substitutions_; }

  /// Rebuilds the array of nodes in source order. This changes the NodeIds.
  void finish();

 private:
  [[nodiscard]] const Ids* edited(NodeId id) const {
    return id < list_of_node_.size() && list_of_node_[id] != 0 ? &lists_[list_of_node_[id] - 1] : nullptr;
  }
  template <typename Test>
  [[nodiscard]] NodeId find_child(NodeId id, const Test& test) const;
  void copy_place(NodeId id, NodeId other);
  void adopt(NodeId id, Ids children);
  NodeId copy_nodes(const Tree& other, NodeId root, std::ptrdiff_t shift);
  void copy_ranges(const Tree& other, Range range, std::ptrdiff_t shift);
  NodeId append(KindId kind, Range range);

  Tree& tree_;
  std::string_view parsed_;
  int nesting_;
  NodeId original_size_;
  std::vector<Substitution> substitutions_;
  std::vector<std::uint32_t> list_of_node_;  // For each edited node, its index in lists_ plus 1. Otherwise 0.
  std::vector<Ids> lists_;
};

}  // namespace pleach::internal::codemod
