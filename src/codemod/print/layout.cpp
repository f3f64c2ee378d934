#include "codemod/print/layout.hpp"

#include <algorithm>

#include "codemod/print/conventions.hpp"

namespace pleach::internal::codemod {
namespace {

/// `gap` is the text after a list element. Returns the end of the comments that follow the element on its line. If
/// another element follows on that line, the comments belong to that one, and this returns `gap.begin`.
Offset end_of_trail(const Tree& tree, Range gap, bool is_last) {
  Offset end = gap.begin;
  for (const Range comment : tree.comments_in(gap)) {
    if (comment.begin != tree.after_blanks(end)) break;
    if (conventions_of(*tree.language).docs_are_attributes &&
        applies_to_next_line(*tree.language, tree.text_of(comment)))
      break;
    end = comment.end;
  }
  const Offset next = tree.after_blanks(end);
  if (next < gap.end && is_newline(tree.text[next])) return next;
  return is_last ? end : gap.begin;
}

Range space_before(const Tree& tree, Offset from, NodeId element) {
  const std::span<const Range> comments = tree.comments_in({from, tree[element].begin});
  return {from, comments.empty() ? tree[element].begin : comments[0].begin};
}

/// Returns the end of the file's header comments, such as a licence or a `#!` line, which belong to no statement.
Offset end_of_heading(const Tree& tree, Offset first_element) {
  Offset end = 0;
  const std::span<const Range> comments = tree.comments_in({0, first_element});
  for (std::size_t i = 0; i < comments.size(); ++i) {
    const Range gap{comments[i].end, i + 1 < comments.size() ? comments[i + 1].begin : first_element};
    if (std::ranges::count(tree.text_of(gap), '\n') > 1 || tree.text_of(comments[i]).starts_with("#!")) end = gap.begin;
  }
  return end;
}

Entry entry_from(const Tree& tree, Offset from, NodeId element, Offset bound) {
  const NodeId separator = separator_after(tree, element);
  const bool has_separator = separator != no_node && tree[separator].end <= bound;
  const Range mark = has_separator ? Range(tree[separator]) : Range{tree[element].end, tree[element].end};
  const NodeId next = tree.sibling_after(has_separator ? separator : element);
  const Offset limit = std::min(bound, next != no_node ? tree[next].begin : tree[tree[element].parent].end);
  const bool is_last = next == no_node || tree[next].slot != tree[element].slot || limit == bound;
  return {element, space_before(tree, from, element), mark, end_of_trail(tree, {mark.end, limit}, is_last)};
}

void add_entries(Layout& layout, std::span<const NodeId> elements, Offset from) {
  for (const NodeId element : elements) {
    layout.entries.push_back(entry_from(*layout.tree, from, element, layout.inside.end));
    from = layout.entries.back().end;
  }
}

bool is_conditional(const Tree& tree, NodeId node) {
  return is_among(tree.kind(node), conventions_of(*tree.language).conditionals);
}

/// Returns the last child node of a term or of a sequence, or the term itself if it has none.
Word last_part_of(const Document& document, Word term) {
  std::vector<Word> parts;
  for (Word slot : is_list(term) ? std::span<const Word>(&term, 1) : slots_in(term)) {
    if (detail::has_symbol(slot, document.constructors().some)) slot = detail::field(slot, 0);
    append_elements(slot, parts);
  }
  std::erase_if(parts, [&](Word each) { return document.kind_of(each) == nullptr; });
  return parts.empty() ? term : parts.back();
}

/// Returns the indices of a longest subsequence of `elements` in which Element::entry never decreases.
std::vector<std::size_t> longest_in_order(std::span<const Element> elements) {
  std::vector<std::size_t> ends;
  std::vector<std::size_t> before(elements.size());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (elements[i].entry == no_index) continue;
    const auto place =
        std::ranges::upper_bound(ends, elements[i].entry, {}, [&](std::size_t end) { return elements[end].entry; });
    if (place != ends.begin()) before[i] = *(place - 1);
    place == ends.end() ? ends.push_back(i) : void(*place = i);
  }
  for (std::size_t i = ends.size(); i > 1; --i) ends[i - 2] = before[ends[i - 1]];
  return ends;
}

}  // namespace

std::uint32_t Layout::entry_of(NodeId node) const {
  const auto after = std::ranges::upper_bound(entries, node, {}, &Entry::node);
  const bool is_within = after != entries.begin() && node < (*tree)[(after - 1)->node].next;
  return is_within ? static_cast<std::uint32_t>(after - entries.begin() - 1) : no_index;
}

bool has_new_operator(Word term, const Tree& tree, NodeId node) {
  if (tree.kind(node).is(KindRow::is_leaf)) return false;
  for (const NodeId child : tree.children(node)) {
    if (tree[child].slot == no_slot || tree.token(child).empty()) continue;
    const std::optional<std::string_view> text = as_string(slots_in(term)[static_cast<std::size_t>(tree[child].slot)]);
    if (text && text != tree.spelling(child)) return true;
  }
  return false;
}

bool comes_from(const Document& document, const Element& element, const Frame& frame, NodeId node) {
  if (frame.instance == nullptr && element.term == document.term_of(node)) return true;
  const Origin& origin = element.origin;
  return origin.tree == frame.tree && origin.instance == frame.instance && origin.node == node &&
         document.constructors().kind_of(element.term) == (*frame.tree)[node].kind &&
         !has_new_operator(element.term, *frame.tree, node);
}

bool has_indented_block(const Document& document, Word term) {
  if (!document.language().is_indented()) return false;
  if (is_list(term)) {
    for (const Word each : Elements(term)) {
      if (has_indented_block(document, each)) return true;
    }
    return false;
  }
  const Kind* kind = document.kind_of(term);
  if (kind == nullptr || kind->is(KindRow::is_expression | KindRow::is_leaf)) return false;
  return kind->is(KindRow::is_block) ||
         std::ranges::any_of(slots_in(term), [&](Word slot) { return has_indented_block(document, slot); });
}

bool takes_terminator(const Document& document, Word term) {
  const Conventions& conventions = conventions_of(document.language());
  if (is_list(term)) term = last_part_of(document, term);
  for (const Kind* kind = nullptr; (kind = document.kind_of(term)) != nullptr;) {
    const bool is_terminated = is_among(*kind, conventions.terminated);
    if (!is_among(*kind, conventions.end_like_last_part)) return is_terminated;
    const Word last = last_part_of(document, term);
    if (last == term) return is_terminated;
    // After `export`, a function or class ends with its body, and any other expression takes the terminator. A
    // statement is examined in the next iteration.
    if (is_terminated && !document.is(last, KindRow::is_statement)) {
      return document.is(last, KindRow::is_leaf) || document.kind_of(last)->name == "arrow_function" ||
             !document.is(last_part_of(document, last), KindRow::is_block);
    }
    term = last;
  }
  return false;
}

bool needs_comma(const Document& document, Word term) {
  if (!takes_terminator(document, term)) return false;
  while (is_list(term) || document.is(term, KindRow::is_prefix_wrapper)) term = last_part_of(document, term);
  return !document.is(last_part_of(document, term), KindRow::needs_no_semicolon | KindRow::is_block);
}

std::string_view own_indentation(const Tree& tree, NodeId node) {
  const bool is_body = tree.kind(node).is(KindRow::is_statement) && !tree.starts_line(tree[node].begin);
  const bool is_braced = (is_body || tree.kind(node).is(KindRow::is_block)) && tree.text_of(tree[node]).ends_with('}');
  return tree.indentation_at(is_braced && tree.starts_line(tree[node].end - 1) ? tree[node].end - 1 : tree[node].begin);
}

std::string_view usual_indentation(const Tree& tree, NodeId node) {
  const std::string_view own = own_indentation(tree, node);
  const NodeId owner = tree[node].parent;
  if (owner == 0 || tree[node].slot == no_slot || !holds_statements(tree, owner, tree[node].slot) ||
      !tree.starts_line(tree[node].begin) || own.size() > own_indentation(tree, owner).size()) {
    return own;
  }
  // Look only at the two adjacent statements, so that a long list is not scanned again for each element.
  std::string_view usual = own;
  for (const NodeId other : {tree.sibling_before(node), tree.sibling_after(node)}) {
    if (other == no_node || tree[other].slot != tree[node].slot || !tree.starts_line(tree[other].begin)) continue;
    usual = std::ranges::max(usual, tree.indentation_at(tree[other].begin), {}, &std::string_view::size);
  }
  return usual;
}

std::string_view indentation_unit_of(const Tree& tree) {
  for (NodeId id = 1; id < tree.nodes.size(); ++id) {
    const NodeId owner = tree[id].parent;
    if (owner == 0 || tree[id].slot == no_slot || !tree.kind(owner).is(KindRow::is_block) ||
        !tree.starts_line(tree[id].begin))
      continue;
    const std::string_view outer = tree.indentation_at(tree[tree[owner].parent].begin);
    const std::string_view inner = tree.indentation_at(tree[id].begin);
    if (inner.size() > outer.size() && inner.starts_with(outer)) return inner.substr(outer.size());
  }
  return {};
}

bool breaks_line(const Tree& tree, Range space) {
  const std::string_view text = tree.text_of(space);
  return std::ranges::count(text, '\n') > std::ranges::count(text, '\\');
}

bool holds_statements(const Tree& tree, NodeId owner, int slot) {
  const SlotRow row = tree.kind(owner).slots[static_cast<std::size_t>(slot)];
  if (!row.has(SlotRow::repeats) || !is_conditional(tree, owner)) return holds_statements(tree.kind(owner), row);
  // The body of an `#if` holds statements if the list around the outermost `#if` does.
  while (is_conditional(tree, tree[owner].parent)) owner = tree[owner].parent;
  return tree[owner].slot == no_slot || holds_statements(tree.kind(tree[owner].parent), tree.slot_of(owner));
}

bool holds_statements(const Kind& owner, SlotRow slot) {
  return slot.has(SlotRow::repeats) &&
         (owner.is(KindRow::is_block) || (slot.has(SlotRow::holds_statements) && !slot.has(SlotRow::has_commas)));
}

Range extent_of(const Tree& tree, NodeId node) {
  const NodeId colon = is_indented_block(tree, node) ? tree.sibling_before(node) : no_node;
  return {colon != no_node ? tree[colon].end : tree[node].begin, tree[node].end};
}

std::optional<Layout> layout_of(const Tree& tree, NodeId owner, int slot) {
  const SlotRow row = tree.kind(owner).slots[static_cast<std::size_t>(slot)];
  if (!row.has(SlotRow::repeats)) return std::nullopt;
  const std::vector<NodeId> elements = tree.parts(owner, slot);
  NodeId last = no_node;
  for (const NodeId element : elements) {
    if (is_indented_block(tree, element) || (last != no_node && tree.sibling_after(last) != element))
      return std::nullopt;
    const NodeId separator = separator_after(tree, element);
    last = separator != no_node ? separator : element;
  }

  Layout layout{.tree = &tree,
                .holds_statements = holds_statements(tree, owner, slot),
                .has_commas = row.has(SlotRow::has_commas),
                .is_indented = is_indented_block(tree, owner),
                .is_outermost = owner == 0,
                .is_markup = tree.kind(owner).name == conventions_of(*tree.language).markup};
  if (layout.is_indented || layout.is_outermost) {
    layout.inside = extent_of(tree, owner);
  } else if (const auto brackets = brackets_of(tree, owner, slot)) {
    layout.inside = {tree[brackets->first].end, tree[brackets->second].begin};
    layout.is_bracketed = true;
  } else if (elements.empty()) {
    return std::nullopt;
  } else {
    // The statements after a label or a preprocessor line start at its end, so that the list includes their line breaks
    // and leading comments.
    const bool has_lines = layout.holds_statements || is_conditional(tree, owner);
    const NodeId label = has_lines ? tree.sibling_before(elements[0]) : no_node;
    layout.inside = {label != no_node ? tree[label].end : tree[elements[0]].begin, tree[last].end};
    if (const NodeId next = tree.sibling_after(last); has_lines && next != no_node)
      layout.inside.end = end_of_trail(tree, {tree[last].end, tree[next].begin}, true);
  }
  if (elements.empty()) return layout;
  const Range opening{layout.inside.begin, tree[elements[0]].begin};
  add_entries(layout, elements, owner == 0 ? end_of_heading(tree, opening.end) : end_of_trail(tree, opening, false));
  return layout;
}

Layout layout_of(const Reading& sequence) {
  const Tree& tree = sequence.tree;
  Layout layout{.tree = &tree, .inside = sequence.range, .is_outermost = true};
  if (sequence.roots.empty()) return layout;
  const NodeId first = sequence.roots[0];
  layout.holds_statements = holds_statements(tree, tree[first].parent, tree[first].slot);
  layout.has_commas = tree.slot_of(first).has(SlotRow::has_commas);
  add_entries(layout, sequence.roots, sequence.range.begin);
  return layout;
}

Entry entry_at(const Tree& tree, NodeId element, Range bounds) {
  const NodeId owner = tree[element].parent;
  const NodeId previous = tree.sibling_before(element);
  const Range gap{previous != no_node ? tree[previous].end : extent_of(tree, owner).begin, tree[element].begin};
  const Offset from =
      previous == no_node && owner == 0 ? end_of_heading(tree, gap.end) : end_of_trail(tree, gap, false);
  return entry_from(tree, std::max(from, bounds.begin), element, bounds.end);
}

std::optional<EntryInTree> entry_following(const Element& first, const Element& second, const Tree& file) {
  const auto are_in_order = [](const Tree& tree, NodeId left, NodeId right) {
    return left < right && right != no_node && left != 0 && tree[left].parent == tree[right].parent &&
           tree[left].slot == tree[right].slot;
  };
  const Origin& from = first.origin;
  const Origin& to = second.origin;
  if (are_in_order(file, from.anchor, to.anchor)) return EntryInTree{&file, entry_at(file, to.anchor, file[0])};
  if (to.tree == nullptr || from.tree != to.tree || from.instance != to.instance ||
      !are_in_order(*to.tree, from.node, to.node))
    return std::nullopt;
  return EntryInTree{to.tree, entry_at(*to.tree, to.node, (*to.tree)[0])};
}

void assign_entries(std::span<Element> elements, const Layout& layout) {
  const std::vector<std::size_t> kept = longest_in_order(elements);
  const auto entries = static_cast<std::uint32_t>(layout.entries.size());
  std::size_t assigned = 0;
  std::size_t moved = 0;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    assigned += elements[i].entry != no_index ? 1U : 0U;
    moved += elements[i].entry != i ? 1U : 0U;
  }
  // If the elements were only reordered, give the nth element the nth place of the original list, so that line breaks
  // and blank lines stay where they were.
  const bool is_exchange =
      elements.size() == entries && kept.size() < assigned && (!layout.holds_statements || moved <= 2);
  std::uint32_t free = 0;
  auto next = is_exchange ? kept.end() : kept.begin();
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const std::uint32_t taken = next != kept.end() ? elements[*next].entry : entries;
    if (next != kept.end() && *next == i) {
      free = taken + 1;
      ++next;
    } else {
      elements[i].entry = free < taken ? free++ : free > taken ? taken : no_index;
    }
  }
}

}  // namespace pleach::internal::codemod
