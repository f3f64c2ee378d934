#include "codemod/imports/removing.hpp"

#include "codemod/imports/header.hpp"

namespace pleach::internal::codemod {
namespace {

class Remover {
 public:
  Remover(const Scopes& scopes, std::string_view text) : scopes_(scopes), tree_(scopes.tree()), text_(text) {}

  [[nodiscard]] std::vector<Replacement> run(const Import& import) const {
    NodeId node = import.element;
    while (node != import.statement && neighbour(node, true) == no_node && neighbour(node, false) == no_node)
      node = tree_[node].parent;
    if (node == import.statement) return {remove_line(whole_statement(import, tree_))};
    return tree_.language->is_named("go") ? std::vector{remove_line(node)} : remove_element(node);
  }

 private:
  /// Returns the next or the previous element of the node's list, or no_node.
  [[nodiscard]] NodeId neighbour(NodeId node, bool is_next) const {
    NodeId other = node;
    do {
      other = is_next ? tree_.sibling_after(other) : tree_.sibling_before(other);
    } while (!tree_.token(other).empty());
    return other != no_node && tree_[other].slot == tree_[node].slot ? other : no_node;
  }

  /// If a range has its lines to itself, apart from a comment after it, returns those lines.
  [[nodiscard]] std::optional<Range> own_lines(Range range) const {
    const std::optional<Offset> end = end_of_line_after(tree_, range.end);
    if (!end || !tree_.starts_line(range.begin)) return std::nullopt;
    return Range{start_of_line(text_, range.begin), start_of_next_line(text_, *end)};
  }

  [[nodiscard]] bool is_adjacent_import(NodeId node, NodeId other) const {
    if (other == no_node) return false;
    const bool is_import = std::ranges::any_of(scopes_.imports(), [&](const Import& each) {
      return each.element == other || whole_statement(each, tree_) == other;
    });
    return is_import && !has_blank_line(text_, {tree_[std::min(node, other)].end, tree_[std::max(node, other)].begin});
  }

  [[nodiscard]] Replacement remove_line(NodeId node) const {
    const NodeId parent = tree_[node].parent;
    const NodeId previous = neighbour(node, false);
    const NodeId next = neighbour(node, true);
    if (is_indented_block(tree_, parent) && previous == no_node && next == no_node)
      return {tree_[node], std::string(tree_.language->table().empty_block)};
    if (!tree_.slot_of(node).has(SlotRow::repeats)) return {tree_[node], "{}"};
    Range range = tree_[node];
    if (const NodeId after = tree_.sibling_after(node); tree_.token(after) == ";") range.end = tree_[after].end;
    std::optional<Range> lines = own_lines(range);
    if (!lines) {
      const bool follows_statement = previous != no_node && !tree_.is_multiline({tree_[previous].end, range.begin});
      return {follows_statement ? Range{tree_[previous].end, tree_[node].end}
                                : Range{range.begin, tree_.after_blanks(range.end)}};
    }
    if (is_adjacent_import(node, previous) || is_adjacent_import(node, next)) return {*lines};
    // The last line of a group of imports takes the group's blank lines along.
    const Offset above = before_blank_lines(text_, lines->begin);
    const std::span<const Range> comments = tree_.comments_in({0, above});
    const bool follows_comment = !comments.empty() && tree_.is_all_space({comments.back().end, above}) &&
                                 tree_.starts_line(comments.back().begin);
    const bool is_first = previous == no_node && !follows_comment;
    return {is_first ? Range{lines->begin, after_blank_lines(text_, lines->end)} : Range{above, lines->end}};
  }

  /// For Rust's `a::{b, c}` less `b`, returns the change that makes it `a::c`.
  [[nodiscard]] std::optional<Replacement> unbrace(NodeId list, NodeId kept) const {
    const NodeId owner = tree_[list].parent;
    const bool has_third = neighbour(kept, true) != no_node && neighbour(kept, false) != no_node;
    if (tree_.name(list) != "use_list" || has_third || !tree_.comments_in(tree_[list]).empty()) return std::nullopt;
    const std::string_view text = tree_.text_of(tree_[kept]);
    if (leading_word(text) != "self" || text.starts_with("self::") || tree_.name(owner) != "scoped_use_list")
      return Replacement{tree_[list], std::string(text)};
    return Replacement{{tree_[owner + 1].end, tree_[list].end}, std::string(text.substr(4))};
  }

  [[nodiscard]] std::vector<Replacement> remove_element(NodeId node) const {
    const NodeId previous = neighbour(node, false);
    const NodeId next = neighbour(node, true);
    if (previous == no_node || next == no_node) {
      if (const auto unbraced = unbrace(tree_[node].parent, previous != no_node ? previous : next)) return {*unbraced};
    }
    const NodeId comma = tree_.sibling_after(node);
    const bool has_comma = tree_.token(comma) == ",";
    const Range with_comma{tree_[node].begin, tree_[has_comma ? comma : node].end};
    const bool is_continued =
        previous != no_node &&
        tree_.text_of({tree_[previous].end, tree_[node].begin}).find('\\') != std::string_view::npos;
    const std::optional<Range> lines = is_continued ? std::nullopt : own_lines(with_comma);
    if (lines && has_comma) return {{*lines}};
    if (lines) return {{tree_[tree_.sibling_before(node)]}, {*lines}};
    // The element takes the separator after it, unless that would join two lines.
    const bool takes_next =
        next != no_node && (previous == no_node || !tree_.is_multiline({tree_[node].end, tree_[next].begin}));
    const Range range =
        takes_next ? Range{tree_[node].begin, tree_[next].begin} : Range{tree_[previous].end, tree_[node].end};
    if (tree_.comments_in(range).empty()) return {{range}};
    return has_comma ? std::vector<Replacement>{{with_comma}}
                     : std::vector<Replacement>{{tree_[tree_.sibling_before(node)]}, {tree_[node]}};
  }

  const Scopes& scopes_;
  const Tree& tree_;
  std::string_view text_;
};

}  // namespace

std::vector<Replacement> remove_import(const Import& import, const Scopes& scopes, std::string_view text) {
  return Remover(scopes, text).run(import);
}

}  // namespace pleach::internal::codemod
