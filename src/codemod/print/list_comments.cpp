#include "codemod/print/list_comments.hpp"

#include <algorithm>

#include "codemod/print/conventions.hpp"

namespace pleach::internal::codemod {
namespace {

bool has_directive(const Tree& tree, Range trail) {
  return std::ranges::any_of(tree.comments_in(trail),
                             [&](Range each) { return is_same_line_directive(*tree.language, tree.text_of(each)); });
}

/// `lead` is the comments before `node`. Removes the node's directives and doc comments from its end, and returns their
/// range. If other code stays on the node's line (`is_line_used`) and one of them is a directive for that line, nothing
/// is removed.
Range split_off_annotations(const Tree& tree, NodeId node, Range& lead, bool is_line_used) {
  const Range annotations{start_of_annotations(tree, lead.begin, node), lead.end};
  const auto is_directive = [&](Range each) {
    return tree.is_line_comment(each) && is_next_line_directive(*tree.language, tree.text_of(each));
  };
  if (is_line_used && std::ranges::any_of(tree.comments_in(annotations), is_directive)) return {};
  lead.end = annotations.begin;
  return annotations;
}

/// Returns the range from `offset` to the end of a line comment that directly follows it, or an empty range.
Range line_comment_after(const Tree& tree, Offset offset) {
  const std::span<const Range> later = tree.comments_in({offset, tree[0].end});
  const bool follows = !later.empty() && later[0].begin == tree.after_blanks(offset) && tree.is_line_comment(later[0]);
  return {offset, follows ? later[0].end : offset};
}

/// `is_used` says which items of the original list have an element in their place. Returns, for each item, whether any
/// item on its line has one. A directive for that line is then still needed.
std::vector<bool> lines_in_use(const Layout& layout, std::vector<bool> is_used) {
  const auto shares_line = [&](std::size_t i) { return !layout.tree->is_multiline(layout.entries[i].space); };
  for (std::size_t i = 1; i < is_used.size(); ++i) is_used[i] = is_used[i] || (is_used[i - 1] && shares_line(i));
  for (std::size_t i = is_used.size(); i-- > 1;) is_used[i - 1] = is_used[i - 1] || (is_used[i] && shares_line(i));
  return is_used;
}

/// Reserves and returns the comments around `node` of `tree`, to print with element `index` of `list`. It leaves out
/// those that are already reserved or may not move to this list.
AttachedComments take_comments(const ListContents& list, std::size_t index, const Tree& tree, NodeId node, Range bounds,
                               const Tree& file, CommentTracker& tracker) {
  const Layout& layout = list.layout;
  const std::span<const Element> elements = list.elements;
  const NodeId owner = tree[node].parent;
  const bool is_in_file = &tree == &file;
  const bool is_from_here =
      &tree == layout.tree && !layout.entries.empty() && owner == tree[layout.entries[0].node].parent;
  const bool is_statement = layout.holds_statements && holds_statements(tree, owner, tree[node].slot);
  const bool takes_all = is_from_here || is_statement || !is_in_file;
  const bool has_next = index + 1 < elements.size();
  const bool is_continued = has_next && is_in_file && elements[index + 1].origin.anchor == node;
  const Origin& origin = elements[index].origin;
  const bool is_itself = origin.tree == &tree && origin.node == node;
  // If the replaced statement is still in the result elsewhere, its directives go with it and not with its replacement.
  const bool leaves_annotations = is_in_file && is_statement && !is_itself && tracker.is_element_itself(node);
  const auto taken = [&](Range range, bool is_wanted) {
    return is_wanted && !tree.comments_in(range).empty() && (!is_in_file || tracker.claim(range)) ? range : Range();
  };

  if (is_from_here) bounds = layout.inside;
  const Entry entry = entry_at(tree, node, bounds);
  AttachedComments result{&tree, tree.indentation_at(tree[node].begin)};
  Range lead{entry.space.end, tree[node].begin};
  const Range trail{tree[node].end, entry.end};
  const Offset annotations = is_in_file ? start_of_annotations(tree, lead.begin, node) : lead.end;
  if (leaves_annotations) {
    lead.end = annotations;
  } else if (is_in_file && lead.size() > 0 && tracker.is_claimed(tree.comments_in(lead)[0])) {
    lead.begin = annotations;
  }
  result.lead = taken(lead, takes_all || (index > 0 && entry_following(elements[index - 1], elements[index], file)));
  const bool is_annotated = is_in_file && is_statement && has_directive(tree, trail);
  const bool wants_trail =
      !is_continued && (takes_all || (has_next && entry_following(elements[index], elements[index + 1], file)));
  result.trail = taken(trail, is_annotated && tracker.is_element_itself(node) ? is_itself : wants_trail);
  if (!is_statement || owner == 0) return result;

  // The first statement of a block takes the comments after the block's `{` or `:`, and prints them above itself. A
  // directive there, as in `if a:  # noqa`, stays with the `if`.
  const NodeId previous = tree.sibling_before(node);
  if (!is_from_here && is_in_file && (previous == no_node || tree.token(previous) == "{") &&
      directive_of_heading(file, owner, tracker) == nullptr) {
    const Offset start = previous != no_node ? tree[previous].end : extent_of(tree, owner).begin;
    const std::span<const Range> beside = tree.comments_in({start, entry.space.begin});
    if (!beside.empty()) result.opening = taken({beside.front().begin, beside.back().end}, true);
  }
  // The last statement of a block takes the comments below it.
  const NodeId next = tree.sibling_after(node);
  if (!is_continued && (next == no_node || tree.token(next) == "}")) {
    const std::span<const Range> below = tree.comments_in({entry.end, std::min(tree[owner].end, bounds.end)});
    if (!below.empty()) result.closing = taken({entry.end, below.back().end}, true);
  }
  return result;
}

}  // namespace

const Range* directive_of_heading(const Tree& file, NodeId block, const CommentTracker& tracker) {
  if (block == 0 || file.comments.empty() || !file.kind(block).is(KindRow::is_block)) return nullptr;
  const Offset opener_end = is_indented_block(file, block) ? extent_of(file, block).begin : file[block].begin + 1;
  const Range beside = line_comment_after(file, opener_end);
  const NodeId owner = file[block].parent;
  if (!has_directive(file, beside) || owner == 0 || file.is_multiline({file[owner].begin, opener_end})) return nullptr;
  for (NodeId part = owner + 1; part < block; part = file[part].next) {
    if (!tracker.is_deleted(part)) return file.comments_in(beside).data();
  }
  return nullptr;
}

std::vector<EntryComments> comments_that_stay(const Layout& layout, std::span<const Element> elements, const Tree& file,
                                              CommentTracker& tracker) {
  const Tree& tree = *layout.tree;
  const std::vector<Entry>& entries = layout.entries;
  std::vector<EntryComments> result;
  result.reserve(entries.size());
  for (const Entry& entry : entries)
    result.push_back({{entry.space.end, tree[entry.node].begin}, {tree[entry.node].end, entry.end}});
  if (&tree != &file || entries.empty()) return result;
  if (file.comments_in({layout.inside.begin, line_comment_after(file, layout.inside.end).end}).empty()) return result;

  // Find what became of each item of the original list. Its comments leave if it is printed only elsewhere.
  enum class Disposition : std::uint8_t { other, moved, replaced, stays };
  std::vector<Disposition> dispositions(entries.size());
  for (std::size_t i = 0; i < entries.size() && layout.holds_statements; ++i) {
    if (tracker.is_element(entries[i].node)) dispositions[i] = Disposition::moved;
  }
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const Element& element = elements[i];
    const std::uint32_t home = layout.entry_of(element.origin.anchor);
    if (home == no_index || entries[home].node != element.origin.anchor) continue;
    const auto has_same_entry = [&](std::size_t other) {
      return other < elements.size() && elements[other].entry == home;
    };
    const bool is_alone_itself = element.origin.tree == &file && element.origin.node == entries[home].node &&
                                 !has_same_entry(i - 1) && !has_same_entry(i + 1);
    const Disposition disposition = home != element.entry ? Disposition::moved
                                    : is_alone_itself     ? Disposition::stays
                                                          : Disposition::replaced;
    dispositions[home] = std::max(dispositions[home], disposition);
  }

  std::vector<bool> has_element(entries.size());
  for (const Element& element : elements) {
    // A string element is the `pass` that fills an emptied block, and does not count.
    if (element.entry != no_index && !as_string(element.term)) has_element[element.entry] = true;
  }
  const Conventions& conventions = conventions_of(*file.language);
  const std::vector<bool> is_line_used = lines_in_use(layout, has_element);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    EntryComments& kept = result[i];
    const NodeId node = entries[i].node;
    const bool is_dropped = dispositions[i] == Disposition::other && !has_element[i];
    // A comment after `#endif` only repeats the condition, so drop it with the `#if`.
    if (is_among(file.kind(node), conventions.conditionals) && !tracker.is_element_itself(node))
      tracker.drop(std::exchange(kept.trail, {}));
    if (is_dropped && tracker.is_deleted(node)) {
      tracker.drop(split_off_annotations(file, node, kept.lead, is_line_used[i]));
      // The last statement after a label ends the label's node, so its trailing comment lies outside the list.
      const Range trail = kept.trail.size() == 0 ? line_comment_after(file, kept.trail.end) : kept.trail;
      if (!is_line_used[i] && has_directive(file, trail)) {
        tracker.drop(trail);
        kept.trail = {};
      }
    } else if (dispositions[i] == Disposition::moved || (is_dropped && !layout.holds_statements)) {
      // Print none of this item's comments here. They move with the element, or are inserted near it after printing.
      kept = {};
    } else if (dispositions[i] == Disposition::replaced && layout.holds_statements && tracker.is_element_itself(node)) {
      // The statement was wrapped in other code or has new neighbours. Its directives and doc comments move with it.
      split_off_annotations(file, node, kept.lead, false);
      if (has_directive(file, kept.trail)) kept.trail = {};
    }
    tracker.claim(kept.lead);
    tracker.claim(kept.trail);
  }
  tracker.claim({entries.back().end, layout.inside.end});
  return result;
}

std::vector<AttachedComments> comments_that_move(const ListContents& list, std::size_t index, const Tree& file,
                                                 CommentTracker& tracker) {
  std::vector<AttachedComments> result;
  const auto take = [&](const Tree& tree, NodeId node, Range bounds) {
    if (tree.comments.empty() || node == 0 || !tree.slot_of(node).has(SlotRow::repeats)) return;
    const AttachedComments taken = take_comments(list, index, tree, node, bounds, file, tracker);
    if (taken.opening.size() + taken.lead.size() + taken.trail.size() + taken.closing.size() > 0)
      result.push_back(taken);
  };
  const Origin& origin = list.elements[index].origin;
  if (origin.anchor != no_node) take(file, origin.anchor, file[0]);
  if (origin.tree == nullptr || origin.node == no_node || origin.is_whole) return result;
  if (origin.instance != nullptr && origin.instance != list.frame.instance) {
    take(*origin.tree, origin.node, origin.instance->reading->range);
  } else if (origin.instance == nullptr && origin.node != origin.anchor) {
    take(file, origin.node, file[0]);
  }
  return result;
}

}  // namespace pleach::internal::codemod
