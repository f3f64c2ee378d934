#include "codemod/print/gaps.hpp"

#include <algorithm>

#include "codemod/print/conventions.hpp"

namespace pleach::internal::codemod {
namespace {

/// Returns the node of the file that a quoted node such as `$x.f()` rebuilds, or no_node. That is the node in the redex
/// that has the same kind and starts with the code that `$x` captured.
NodeId model_from_capture(const Document& document, Word term, const Frame& frame, NodeId node) {
  const Tree& tree = *frame.tree;
  const Tree& file = document.tree();
  if (frame.instance->reading->hole_at(node) != nullptr) return document.origin_of(term).anchor;
  const NodeId first = node + 1;
  if (document.constructors().kind_of(term) != tree[node].kind || first == tree[node].next ||
      tree[first].slot == no_slot || tree.slot_of(first).has(SlotRow::is_list)) {
    return no_node;
  }
  Word value = slots_in(term)[static_cast<std::size_t>(tree[first].slot)];
  if (detail::has_symbol(value, document.constructors().some)) value = detail::field(value, 0);
  const NodeId inner = model_from_capture(document, value, frame, first);
  const NodeId redex = frame.instance->redex;
  if (inner == no_node || inner <= redex || inner >= file[redex].next) return no_node;
  return file[inner].parent == inner - 1 && file[inner - 1].kind == tree[node].kind ? inner - 1 : no_node;
}

/// Returns the node of the file that the quoted `node` rebuilds, or no_node. It takes the path from the quotation's
/// root to `node`, and follows that path from the redex. The kinds along the two paths must agree.
NodeId model_from_root(const Tree& file, const Instance& instance, NodeId node) {
  const Tree& tree = instance.reading->tree;
  if (std::ranges::count(instance.reading->roots, node) > 0) {
    const bool is_alike = instance.reading->roots.size() == 1 && file[instance.redex].kind == tree[node].kind;
    return is_alike ? instance.redex : no_node;
  }
  const NodeId owner = tree[node].parent;
  const NodeId outer = model_from_root(file, instance, owner);
  if (outer == no_node || holds_statements(tree, owner, tree[node].slot)) return no_node;
  const auto is_alike = [&](const Node& other) {
    return other.slot == tree[node].slot && other.kind == tree[node].kind;
  };
  std::size_t earlier = 0;
  for (const NodeId child : tree.children(owner)) earlier += child < node && is_alike(tree[child]) ? 1U : 0U;
  for (const NodeId child : file.children(outer)) {
    if (is_alike(file[child]) && earlier-- == 0) return child;
  }
  return no_node;
}

/// Whether the space between two adjacent children is part of the layout of a list.
bool is_within_list(const Tree& tree, NodeId left, NodeId right) {
  const auto is_one_of = [&](NodeId node, std::string_view characters) {
    return tree[node].slot == no_slot && tree.token(node).size() == 1 &&
           characters.find(tree.token(node)[0]) != std::string_view::npos;
  };
  const bool are_elements =
      tree[left].slot != no_slot && tree[left].slot == tree[right].slot && tree.slot_of(left).has(SlotRow::repeats);
  return are_elements || is_one_of(left, "([{<,") || is_one_of(right, ")]}>,;");
}

/// Whether to print the file's text between two children, `gap.text`, because it has more line breaks than the
/// quotation has there. Such breaks are kept inside an expression, after `=`, after a list such as Java's annotations,
/// and where the quotation has a break too. Elsewhere, as before a `{`, the quotation's style wins.
bool keeps_lines(const Tree& quotation, NodeId left, const BorrowedGap& gap, const Tree& file) {
  const auto quoted = std::ranges::count(quotation.text_of(gap.replaced), '\n');
  if (std::ranges::count(file.text_of(gap.text), '\n') <= quoted) return false;
  const bool ends_list = quotation[left].slot != no_slot && quotation.slot_of(left).has(SlotRow::repeats) &&
                         quotation.token(quotation.sibling_after(left)) != "{";
  return quoted > 0 || quotation.kind(quotation[left].parent).is(KindRow::is_expression) ||
         quotation.token(left) == "=" || ends_list;
}

}  // namespace

NodeId model_of(const Document& document, Word term, const Frame& frame, NodeId node) {
  if (frame.instance->redex == no_node) return no_node;
  const NodeId model = model_from_capture(document, term, frame, node);
  return model != no_node ? model : model_from_root(document.tree(), *frame.instance, node);
}

std::vector<BorrowedGap> gaps_to_borrow(const Tree& quotation, NodeId node, const Tree& file, NodeId model) {
  const auto correspond = [&](NodeId ours, NodeId theirs) {
    return theirs != no_node && quotation[ours].slot == file[theirs].slot &&
           (quotation[ours].slot != no_slot || quotation[ours].kind == file[theirs].kind);
  };
  std::vector<BorrowedGap> gaps;
  if (quotation.kind(node).name == conventions_of(*file.language).markup) return gaps;
  NodeId unused = model + 1 < file[model].next ? model + 1 : no_node;
  for (const NodeId left : quotation.children(node)) {
    const NodeId right = quotation.sibling_after(left);
    if (right == no_node || is_within_list(quotation, left, right)) continue;
    NodeId theirs = unused;
    while (theirs != no_node && !(correspond(left, theirs) && correspond(right, file.sibling_after(theirs)))) {
      theirs = file.sibling_after(theirs);
    }
    if (theirs == no_node) continue;
    unused = file.sibling_after(theirs);
    const BorrowedGap gap{{quotation[left].end, extent_of(quotation, right).begin},
                          {file[theirs].end, extent_of(file, unused).begin}};
    if (is_within_list(file, theirs, unused) || !quotation.comments_in(gap.replaced).empty()) continue;
    // A block comment directly before a child, as in `/* cents */ 250`, moves with that child, so it is no reason to
    // keep the file's text here.
    const bool moves_with_child =
        file[unused].slot != no_slot && file.token(unused).empty() && !file.is_multiline(gap.text);
    const bool has_comments = !file.comments_in(gap.text).empty() && !moves_with_child;
    if (has_comments || keeps_lines(quotation, left, gap, file)) gaps.push_back(gap);
  }
  return gaps;
}

}  // namespace pleach::internal::codemod
