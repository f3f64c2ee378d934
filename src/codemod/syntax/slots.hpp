// Assigns each child of a node to a slot, that is, to an argument of the node's term.
#pragma once

#include <algorithm>

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

/// Sets Node::slot of each of `children`, the children of node `id`. Returns false if they do not fit the arguments of
/// that node's kind, which can happen near a syntax error.
template <typename Children>
bool try_to_fill_slots(Tree& tree, NodeId id, const Children& children) {
  const Kind& kind = tree.kind(id);
  const auto count = static_cast<int>(kind.slots.size());
  const auto slot = [&](int index) { return kind.slots[static_cast<std::size_t>(index)]; };
  int filled = -1;
  const auto can_skip_to = [&](int wanted) {
    while (++filled < wanted) {
      if (slot(filled).has(SlotRow::is_required) && !slot(filled).has(SlotRow::is_list)) return false;
    }
    return true;
  };
  for (const NodeId each : children) {
    Node& child = tree.nodes[each];
    child.slot = no_slot;
    const unsigned keeps = child.field != 0 ? TokenRow::is_kept_in_field : TokenRow::is_kept;
    if (tree.kind(each).is(KindRow::is_token) && (kind.token_flags[child.kind] & keeps) == 0) continue;
    int index = child.field != 0 ? kind.slot_of_field[child.field] : std::max(filled, 0);
    while (child.field == 0 && index < count && !slot(index).has(SlotRow::takes_unnamed)) ++index;
    if (index < std::max(filled, 0) || index == count) return false;
    if (index == filled ? !slot(index).has(SlotRow::is_list) : !can_skip_to(index)) return false;
    child.slot = static_cast<std::int8_t>(index);
  }
  return can_skip_to(count);
}

/// Like try_to_fill_slots, but if the children do not fit, node `id` becomes an `Error` that keeps them all. Its range
/// is added to Tree::errors, unless it touches the last range there.
template <typename Children>
void fill_slots(Tree& tree, NodeId id, const Children& children) {
  if (tree[id].kind != tree.language->error) {
    if (try_to_fill_slots(tree, id, children)) return;
    if (tree.errors.empty() || !tree[id].touches(tree.errors.back())) tree.errors.push_back(tree[id]);
  }
  tree.nodes[id].kind = tree.language->error;
  for (const NodeId child : children) tree.nodes[child].slot = 0;
}

}  // namespace pleach::internal::codemod
