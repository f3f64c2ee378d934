// Puts brackets where a tree's text would otherwise be read as another tree, and takes them out where it would not.
#pragma once

#include <functional>

#include "sdf/print/routes.hpp"

namespace pleach::internal::sdf {

/// Which operands get brackets. Each level includes those before it.
enum class Bracketing : std::uint8_t {
  barred,     // Those that priorities or associativity forbid where they stand.
  undecided,  // Those that could take the operator next to them, since no priority says otherwise.
  all,        // All that are open towards an operator.
};

struct BracketOptions {
  Bracketing level;

  /// If set, brackets that not even `undecided` needs are removed, provided that this returns true. It gets the node
  /// with its brackets, and the one within them.
  std::function<bool(NodeId, NodeId)> may_remove = {};

  /// The nodes before this one must not change. If one of them needs brackets within it, it gets them around it.
  NodeId first_changeable = NodeId::none;
};

/// Changes the tree in place, and returns the nodes that it has put in brackets. The tree must have no ambiguity.
std::vector<NodeId> place_brackets(Tree& tree, const Grammar& grammar, Routes& routes, const BracketOptions& options);

}  // namespace pleach::internal::sdf
