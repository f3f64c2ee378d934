#include "codemod/syntax/editor.hpp"

#include "codemod/syntax/slots.hpp"

namespace pleach::internal::codemod {

template <typename Test>
NodeId TreeEditor::find_child(NodeId id, const Test& test) const {
  if (id == no_node) return no_node;
  if (const Ids* list = edited(id)) {
    const auto found = std::ranges::find_if(*list, test);
    return found == list->end() ? no_node : *found;
  }
  for (const NodeId each : tree_.children(id)) {
    if (test(each)) return each;
  }
  return no_node;
}

NodeId TreeEditor::first(NodeId id) const {
  return find_child(id, [](NodeId /*unused*/) { return true; });
}

NodeId TreeEditor::last(NodeId id) const {
  NodeId latest = no_node;
  static_cast<void>(find_child(id, [&](NodeId each) { return (latest = each) == no_node; }));
  return latest;
}

NodeId TreeEditor::child(NodeId id, std::string_view field) const {
  return find_child(id, [&](NodeId each) { return tree_.field(each) == field; });
}

std::string_view TreeEditor::operator_token(NodeId id) const {
  return token(find_child(id, [&](NodeId each) { return tree_[each].slot != no_slot && !token(each).empty(); }));
}

TreeEditor::Ids TreeEditor::children(NodeId id) const {
  if (const Ids* list = edited(id)) return *list;
  Ids all;
  for (const NodeId each : tree_.children(id)) all.push_back(each);
  return all;
}

void TreeEditor::respell(NodeId id) {
  const KindId kind = tree_.language->find(text(id), true);
  const bool is_known = kind < tree_.language->kinds().size();
  tree_.nodes[id].kind = is_known ? kind : tree_.language->error;
  if (!is_known) tree_.errors.push_back(tree_[id]);
}

NodeId TreeEditor::with_field(NodeId id, std::string_view field) {
  tree_.nodes[id].field = tree_.language->find_field(field);
  return id;
}

void TreeEditor::reshape(NodeId id, std::string_view kind, Ids children) {
  rename(id, kind);
  set_children(id, std::move(children));
}

void TreeEditor::set_children(NodeId id, Ids children) {
  if (id != 0 && !children.empty()) {
    tree_.nodes[id].begin = tree_[children.front()].begin;
    tree_.nodes[id].end = tree_[children.back()].end;
  }
  fill_slots(tree_, id, children);
  adopt(id, std::move(children));
}

void TreeEditor::grow_ancestors(NodeId id) {
  const Offset end = tree_[id].end;
  do {
    tree_.nodes[id].end = end;
    // Move any later node out of the restored text: the parser may have put a missing token there.
    for (NodeId next = tree_[id].next; next < original_size_ && tree_[next].begin < end; ++next)
      static_cast<Range&>(tree_.nodes[next]) = {end, std::max(end, tree_[next].end)};
    id = tree_[id].parent;
  } while (tree_[id].end < end);
}

void TreeEditor::mark_error(NodeId id) {
  reshape(id, "error", children(id));
  tree_.errors.push_back(tree_[id]);
}

void TreeEditor::mark_chain_error(NodeId id) {
  for (bool is_operator = true; is_operator; id = first(id)) {
    is_operator = first(id) != no_node && !tree_.kind(first(id)).operators.empty();
    mark_error(id);
  }
}

void TreeEditor::mark_enclosing_operators_error(NodeId id) {
  while (tree_[id].parent == id - 1 && !tree_.kind(id - 1).operators.empty() && kind(id - 1) != "comma_expression")
    mark_error(--id);
}

void TreeEditor::assign(NodeId id, NodeId other) {
  copy_place(id, other);
  // Change the kind of `other`, so that no later pass takes it for the parent of these children.
  tree_.nodes[other].kind = tree_.language->error;
}

void TreeEditor::copy_place(NodeId id, NodeId other) {
  Node& node = tree_.nodes[id];
  node.kind = tree_[other].kind;
  static_cast<Range&>(node) = tree_[other];
  adopt(id, children(other));
}

void TreeEditor::adopt(NodeId id, Ids children) {
  for (const NodeId each : children) tree_.nodes[each].parent = id;
  if (list_of_node_.size() < tree_.nodes.size()) list_of_node_.resize(tree_.nodes.size());
  lists_.push_back(std::move(children));
  list_of_node_[id] = static_cast<std::uint32_t>(lists_.size());
}

NodeId TreeEditor::append(KindId kind, Range range) {
  const auto id = static_cast<NodeId>(tree_.nodes.size());
  tree_.nodes.push_back({range, id + 1, 0, kind, 0, no_slot});
  return id;
}

NodeId TreeEditor::add_leaf(std::string_view kind, Range range) {
  return append(tree_.language->find(kind, false), range);
}

NodeId TreeEditor::add_token(Range range) {
  const NodeId id = append(0, range);
  respell(id);
  return id;
}

NodeId TreeEditor::add(std::string_view kind, Ids children) {
  const NodeId id = add_leaf(kind, {});
  set_children(id, std::move(children));
  return id;
}

NodeId TreeEditor::move_out(NodeId id) {
  const NodeId moved = append(0, {});
  copy_place(moved, id);
  return moved;
}

NodeId TreeEditor::graft(const Tree& other, NodeId root, std::ptrdiff_t shift) {
  copy_ranges(other, other[root], shift);
  return copy_nodes(other, root, shift);
}

void TreeEditor::graft_children(NodeId leaf, const Tree& other) {
  const Range range = tree_[leaf];
  Ids children;
  for (NodeId id = other.first_at(range.begin); id < other.nodes.size() && other[id].begin < range.end;) {
    const bool is_within = range.contains(other[id]);
    if (is_within) children.push_back(copy_nodes(other, id, 0));
    id = is_within ? other[id].next : id + 1;
  }
  copy_ranges(other, range, 0);
  fill_slots(tree_, leaf, children);
  adopt(leaf, std::move(children));
}

NodeId TreeEditor::copy_nodes(const Tree& other, NodeId root, std::ptrdiff_t shift) {
  const auto moved = [&](Offset at) { return static_cast<Offset>(at + shift); };
  const auto copy = static_cast<NodeId>(tree_.nodes.size());
  for (NodeId id = root; id < other[root].next; ++id) {
    Node& node = tree_.nodes.emplace_back(other[id]);
    node.begin = moved(node.begin);
    node.end = moved(node.end);
    node.next += copy - root;
    node.parent += copy - root;
  }
  return copy;
}

/// Copies the errors, comments and other side tables that `other` has within `range`, adding `shift` to their offsets.
void TreeEditor::copy_ranges(const Tree& other, Range range, std::ptrdiff_t shift) {
  const auto moved = [&](Offset at) { return static_cast<Offset>(at + shift); };
  for (auto each = std::ranges::lower_bound(other.ambiguous, range.begin);
       each != other.ambiguous.end() && *each < range.end; ++each)
    tree_.ambiguous.push_back(moved(*each));
  for (const auto member : {&Tree::errors, &Tree::comments, &Tree::multiline_strings, &Tree::lone_directives}) {
    std::vector<Range>& own = tree_.*member;
    for (auto each = std::ranges::lower_bound(other.*member, range.begin, {}, &Range::begin);
         each != (other.*member).end() && each->begin <= range.end; ++each) {
      if (!range.contains(*each)) continue;
      const Range copy{moved(each->begin), moved(each->end)};
      // Errors can simply be appended and need not be kept in order, as the parser sorts them after all repairs.
      const auto place =
          member == &Tree::errors ? own.end() : std::ranges::lower_bound(own, copy.begin, {}, &Range::begin);
      if (place == own.end() || place->begin != copy.begin) own.insert(place, copy);
    }
  }
}

void TreeEditor::substitute(Offset at, std::string text) {
  if (!parsed_.substr(at).starts_with(text)) substitutions_.push_back({at, std::move(text)});
}

void TreeEditor::finish() {
  tree_.known_walks.clear();
  if (lists_.empty()) return;
  struct Open {
    NodeId copy;
    const Ids* list;
    NodeId at;  // The next child to copy: an index into `list`, or a NodeId if `list` is null.
    NodeId end;
  };
  std::vector<Node> nodes;
  nodes.reserve(tree_.nodes.size());
  std::vector<Open> open;
  const auto enter = [&](NodeId id, NodeId parent) {
    const auto copy = static_cast<NodeId>(nodes.size());
    nodes.push_back(tree_[id]);
    nodes.back().parent = parent;
    const Ids* list = edited(id);
    open.push_back(list != nullptr ? Open{copy, list, 0, static_cast<NodeId>(list->size())}
                                   : Open{copy, nullptr, id + 1, tree_[id].next});
  };
  for (enter(0, 0); !open.empty();) {
    Open& top = open.back();
    if (top.at >= top.end) {
      nodes[top.copy].next = static_cast<NodeId>(nodes.size());
      open.pop_back();
    } else {
      enter(top.list != nullptr ? (*top.list)[top.at++] : std::exchange(top.at, tree_[top.at].next), top.copy);
    }
  }
  tree_.nodes = std::move(nodes);
}

}  // namespace pleach::internal::codemod
