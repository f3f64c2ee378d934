// Changes the shape of a tree, for the repairs that follow parsing.
//
// A Tree is one array in source order, so each change of shape would move the rest of it. The editor instead notes the
// new children of the nodes that change, appends the nodes that are new, and writes the array again once, at the end.
// Until then a node's id names its place: its field stays when its kind and children change.
//
// Invariant: the tokens of the tree stay in the order of the text.
#pragma once

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

/// Characters to mask for another parse.
struct Substitution {
  Offset at;
  std::string text;
};

class TreeEditor {
 public:
  using Ids = std::vector<NodeId>;

  /// `parsed` is the text as tree-sitter saw it, with its masks.
  TreeEditor(Tree& tree, std::string_view parsed, int nesting)
      : tree_(tree), parsed_(parsed), nesting_(nesting), original_size_(static_cast<NodeId>(tree.nodes.size())) {}

  /// Its `next` links and `children()` tell the shape before any edit.
  [[nodiscard]] Tree& tree() const { return tree_; }
  [[nodiscard]] NodeId original_size() const { return original_size_; }
  /// 0 for a file, 1 for a fragment of it that is parsed by itself, and so on.
  [[nodiscard]] int nesting() const { return nesting_; }

  // These take no_node, and give it or an empty text if there is no answer.
  [[nodiscard]] std::string_view kind(NodeId id) const { return tree_.name(id); }
  [[nodiscard]] std::string_view token(NodeId id) const { return tree_.token(id); }
  [[nodiscard]] std::string_view text(NodeId id) const { return id == no_node ? "" : tree_.text_of(tree_[id]); }
  [[nodiscard]] NodeId parent(NodeId id) const { return id == no_node || id == 0 ? no_node : tree_[id].parent; }
  [[nodiscard]] NodeId first(NodeId id) const;
  [[nodiscard]] NodeId last(NodeId id) const;
  [[nodiscard]] NodeId child(NodeId id, std::string_view field) const;
  /// The first token that the node's term keeps, which for an operator is its sign.
  [[nodiscard]] std::string_view sign(NodeId id) const;
  [[nodiscard]] Ids children(NodeId id) const;

  /// For a leaf, or for a kind of the same shape.
  void rename(NodeId id, std::string_view kind) { tree_.nodes[id].kind = tree_.language->find(kind, false); }
  /// Gives a token the kind that its text has. If the language has no such token, it is an error.
  void respell(NodeId id);
  /// Gives `id`, for use in a list of children.
  NodeId with_field(NodeId id, std::string_view field);
  void reshape(NodeId id, std::string_view kind, Ids children);
  void set_children(NodeId id, Ids children);
  /// For a node that has got text back from a mask, at its end.
  void grow_ancestors(NodeId id);
  /// Treats a node as code that did not parse.
  void refuse(NodeId id);
  /// Likewise, and also the operators that it starts with.
  void refuse_chain(NodeId id);
  /// Refuses the operators that start with a node, up to a comma.
  void refuse_operators_round(NodeId id);
  /// The place `id` gets the kind and the children of `other`, which leaves the tree.
  void assign(NodeId id, NodeId other);

  // These give a node that has no place yet.
  [[nodiscard]] NodeId add_leaf(std::string_view kind, Range range);
  [[nodiscard]] NodeId add_token(Range range);
  [[nodiscard]] NodeId add(std::string_view kind, Ids children);
  /// A node that takes over the kind and the children of `id`, which is to be reshaped next.
  [[nodiscard]] NodeId move_out(NodeId id);
  /// A copy of a node from the tree of another text, in which everything stands `shift` bytes earlier.
  [[nodiscard]] NodeId graft(const Tree& other, NodeId root, std::ptrdiff_t shift);

  /// Gives a leaf, for children, the largest nodes that another tree of the same text has within it.
  void graft_children(NodeId leaf, const Tree& other);

  /// Asks for another parse, in which the characters at `at` are these.
  void substitute(Offset at, std::string text);
  [[nodiscard]] std::vector<Substitution>& substitutions() { return substitutions_; }

  /// Puts the tree in source order again.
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
  std::vector<std::uint32_t> list_of_node_;  // One more than an index into lists_, or 0.
  std::vector<Ids> lists_;
};

}  // namespace pleach::internal::codemod
