#include "codemod/syntax/tree.hpp"

#include <algorithm>

namespace pleach::internal::codemod {
namespace {

bool is_strictly_within(const std::vector<Range>& ranges, Offset offset) {
  const auto found = std::ranges::upper_bound(ranges, offset, {}, &Range::end);
  return found != ranges.end() && found->begin < offset;
}

}  // namespace

bool is_self_delimiting(std::string_view text) {
  int depth = 0;
  const auto is_held = [&](char c) {
    depth += static_cast<int>(std::ranges::count("([{", c) - std::ranges::count(")]}", c));
    return depth > 0 || is_word_character(c) || std::ranges::count(")]}.:", c) > 0;
  };
  return std::ranges::all_of(text, is_held) && text.find("..") == std::string_view::npos;
}

Lines::Lines(std::string_view text) : starts_{0} {
  for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    starts_.push_back(static_cast<Offset>(at + 1));
  }
}

std::uint32_t Lines::number_at(Offset offset) const {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1);
}

NodeId Tree::sibling_after(NodeId id) const {
  return id != 0 && nodes[id].next < nodes[nodes[id].parent].next ? nodes[id].next : no_node;
}

NodeId Tree::sibling_before(NodeId id) const {
  return id == 0 || nodes[id].parent == id - 1 ? no_node : child_towards(nodes[id].parent, id - 1);
}

NodeId Tree::first_at(Offset offset) const {
  const auto found = std::ranges::lower_bound(nodes.begin() + 1, nodes.end(), offset, {}, &Node::begin);
  return found != nodes.end() && found->begin == offset ? static_cast<NodeId>(found - nodes.begin()) : no_node;
}

NodeId Tree::child_towards(NodeId parent, NodeId id) const {
  if (id <= parent || id >= nodes[parent].next) return no_node;
  while (nodes[id].parent != parent) id = nodes[id].parent;
  return id;
}

NodeId Tree::child(NodeId id, std::string_view wanted) const {
  for (const NodeId each : children(id)) {
    if (field(each) == wanted) return each;
  }
  return no_node;
}

NodeId Tree::walk(NodeId from, Step step) const {
  constexpr int short_walk = 16;
  for (int i = 0; i < short_walk; ++i) {
    const NodeId next = step(*this, from);
    if (next == no_node) return from;
    from = next;
  }
  std::vector<NodeId>& ends = known_walks[step];
  ends.resize(nodes.size(), no_node);
  std::vector<NodeId> path;
  NodeId at = from;
  for (; at != no_node && ends[at] == no_node; at = step(*this, at)) path.push_back(at);
  const NodeId end = at == no_node ? path.back() : ends[at];
  for (const NodeId each : path) ends[each] = end;
  return end;
}

std::string_view Tree::spelling(NodeId id) const {
  const std::string_view written = text_of(nodes[id]);
  return written.size() == kind(id).name.size() || std::ranges::none_of(written, is_space) ? written : kind(id).name;
}

std::vector<NodeId> Tree::parts(NodeId id, int slot) const {
  std::vector<NodeId> found;
  for (const NodeId child : children(id)) {
    if (nodes[child].slot == slot) found.push_back(child);
  }
  return found;
}

std::string_view Tree::indentation_at(Offset offset) const {
  const Offset start = lines().start_of(lines().number_at(offset));
  return text_of({start, after_blanks(start)});
}

bool Tree::starts_line(Offset offset) const {
  offset = before_blanks(offset);
  return offset == 0 || text[offset - 1] == '\n';
}

bool Tree::is_all_space(Range range) const { return std::ranges::all_of(text_of(range), is_space); }

Offset Tree::after_blanks(Offset offset) const {
  while (offset < text.size() && is_blank(text[offset])) ++offset;
  return offset;
}

Offset Tree::before_blanks(Offset offset) const {
  while (offset > 0 && is_blank(text[offset - 1])) --offset;
  return offset;
}

bool Tree::is_in_string(Offset offset) const { return is_strictly_within(multiline_strings, offset); }
bool Tree::is_in_comment(Offset offset) const { return is_strictly_within(comments, offset); }

std::span<const Range> Tree::comments_in(Range range) const {
  const auto first = std::ranges::lower_bound(comments, range.begin, {}, &Range::begin);
  return {first, std::ranges::upper_bound(first, comments.end(), range.end, {}, &Range::end)};
}

}  // namespace pleach::internal::codemod
