// Converts tree-sitter's tree to a Tree, in one pass with no recursion.
//
// This reads tree-sitter's internal structures, whose version the lock file pins. The public cursor finds each node's
// field by climbing through the hidden nodes above it, which would add a fifth to the time of parsing.
#include <language.h>
#include <subtree.h>
#include <tree.h>

#include <algorithm>

#include "codemod/syntax/parser.hpp"
#include "codemod/syntax/slots.hpp"

namespace pleach::internal::codemod {
namespace {

class TreeReader {
 public:
  TreeReader(const Language& language, const Mask& mask, const TSTree& source,
             std::optional<std::span<const Range>> wanted)
      : language_(language), mask_(mask), source_(source), wanted_(wanted), tree_{&language, mask.original()} {}

  Tree run() && {
    const Subtree root = source_.root;
    if (!wanted_) tree_.nodes.reserve(ts_subtree_visible_descendant_count(root) + 1);
    const auto size = static_cast<Offset>(tree_.text.size());
    const KindId kind = language_.kind_of_symbol(ts_subtree_symbol(root));
    if (kind == language_.error) tree_.errors.push_back({0, size});
    tree_.nodes.push_back({{0, size}, 1, 0, kind, 0, no_slot});
    enter(root, 0, Role::node, 0);
    while (!levels_.empty()) {
      Level& level = levels_.back();
      if (level.child != level.end) {
        visit(level);
        continue;
      }
      if (level.role == Role::node) close();
      levels_.pop_back();
    }
    return std::move(tree_);
  }

 private:
  enum class Role : std::uint8_t {
    node,
    hidden,   // The node is left out, and its children become those of its parent.
    in_leaf,  // The node is part of a leaf, so only its comments, strings and errors are recorded.
  };

  struct Level {
    const Subtree* child;
    const Subtree* end;
    const TSSymbol* aliases;
    const TSFieldMapEntry* fields;
    const TSFieldMapEntry* fields_end;
    Offset position;
    std::uint16_t index;  // The index of the next child, not counting tree-sitter's "extras", such as comments.
    FieldId field;        // The field to give to a child for which the grammar names none.
    Role role;
  };

  void enter(Subtree subtree, Offset position, Role role, FieldId field) {
    Level level{.position = position, .field = field, .role = role};
    if (const std::uint32_t count = ts_subtree_child_count(subtree)) {
      level.child = reinterpret_cast<const Subtree*>(subtree.ptr) - count;
      level.end = level.child + count;
      // Prefetch the children, as a large tree has left the cache since it was parsed.
      for (const Subtree child : std::span(level.child, count)) __builtin_prefetch(child.ptr);
      if (const std::uint16_t production = subtree.ptr->production_id) {
        level.aliases = ts_language_alias_sequence(source_.language, production);
        ts_language_field_map(source_.language, production, &level.fields, &level.fields_end);
      }
    }
    levels_.push_back(level);
  }

  /// Converts the next child of `level`. This may push onto levels_, which invalidates `level`.
  void visit(Level& level) {
    const Subtree subtree = *level.child++;
    const Offset position = level.position;
    const Length size = ts_subtree_size(subtree);
    const Offset begin = position + ts_subtree_padding(subtree).bytes;
    level.position = begin + size.bytes;
    // Clip the range, as Parse::run may have supplied a final line feed that the text lacks.
    const auto limit = static_cast<Offset>(tree_.text.size());
    Range range{std::min(begin, limit), std::min(level.position, limit)};
    TSSymbol alias = 0;
    FieldId field = level.field;
    if (!ts_subtree_extra(subtree)) {
      if (level.aliases != nullptr) alias = level.aliases[level.index];
      for (const TSFieldMapEntry* entry = level.fields; entry != level.fields_end; ++entry) {
        if (entry->child_index != level.index || entry->inherited) continue;
        field = language_.field_of(entry->field_id);
        break;
      }
      ++level.index;
    }
    const bool is_in_leaf = level.role == Role::in_leaf;
    const bool has_children = ts_subtree_child_count(subtree) > 0;
    const bool has_errors = ts_subtree_error_cost(subtree) > 0;
    if (ts_subtree_missing(subtree)) return note_missing(range, is_in_leaf);
    const bool is_visible = alias != 0 || ts_subtree_visible(subtree);
    if (!is_visible && !has_children) return;

    const KindId id = is_visible ? language_.kind_of_symbol(alias != 0 ? alias : ts_subtree_symbol(subtree)) : 0;
    const Kind& kind = language_[id];
    const bool is_hidden = !is_visible || (kind.is(KindRow::is_flat) && !tree_.kind(open_).is(KindRow::is_never_flat));
    if (is_hidden) return enter(subtree, position, is_in_leaf ? Role::in_leaf : Role::hidden, field);

    if (kind.is(KindRow::is_comment | KindRow::is_string)) {
      while (range.size() > 0 && is_space(tree_.text[range.end - 1])) --range.end;
      if (kind.is(KindRow::is_comment)) return add_comment(range, is_in_leaf);
      if (size.extent.row > 0 && !tree_.is_in_string(range.begin)) tree_.multiline_strings.push_back(range);
    }
    // In JSX, white space that contains a line break is not a child. The grammar knows that only if the space starts
    // with a line feed.
    if (size.extent.row > 0 && kind.name == "jsx_text" && tree_.is_all_space(range)) return;
    // Skip a semicolon that is not in the file: a repair put it in place of white space to end a statement.
    if (range.size() == 1 && is_space(tree_.text[begin]) && is_among(kind.name, {";", "empty_statement"})) return;
    if (id == language_.error) {
      tree_.errors.push_back(range);
    } else if (kind.is(KindRow::is_layout) || ts_subtree_extra(subtree)) {
      return;
    }
    if (!is_in_leaf) add(range, id, field);
    if (wanted_ && kind.is(KindRow::is_statement) && tree_.kind(open_).is(KindRow::is_block) && !has_errors &&
        !wants(range))
      return;
    if (!is_in_leaf && (kind.has_variant || !kind.is(KindRow::is_leaf | KindRow::is_token))) {
      open_ = static_cast<NodeId>(tree_.nodes.size() - 1);
      enter(subtree, position, Role::node, 0);
    } else if (has_children && (has_errors || size.extent.row > 0)) {
      enter(subtree, position, Role::in_leaf, 0);
    }
  }

  bool wants(Range range) {
    while (!wanted_->empty() && wanted_->front().end < range.begin) wanted_ = wanted_->subspan(1);
    return !wanted_->empty() && wanted_->front().touches(range);
  }

  void add(Range range, KindId kind, FieldId field) {
    tree_.nodes.push_back({range, static_cast<NodeId>(tree_.nodes.size() + 1), open_, kind, field, no_slot});
  }

  void add_comment(Range range, bool is_in_leaf) {
    const HiddenRange* hidden = mask_.hidden_at(range.begin);
    if (hidden == nullptr) return tree_.comments.push_back(range);
    const KindId kind = language_.find(hidden->kind, false);
    (kind == language_.error || is_in_leaf ? tree_.errors : tree_.lone_directives).push_back(range);
    if (!is_in_leaf) add(range, kind, 0);
  }

  void note_missing(Range range, bool is_in_leaf) {
    tree_.errors.push_back(range);
    if (!is_in_leaf) tree_.nodes[open_].kind = language_.error;
  }

  /// Finishes the node `open_`, once all its children have been added.
  void close() {
    const NodeId id = std::exchange(open_, tree_.nodes[open_].parent);
    Node& node = tree_.nodes[id];
    node.next = static_cast<NodeId>(tree_.nodes.size());
    if (const Kind& kind = language_[node.kind]; kind.has_variant) {
      bool has_child = false;
      for (const NodeId child : tree_.children(id)) has_child |= tree_[child].kind == kind.variant.child;
      if (has_child == kind.variant.must_have) {
        node.kind = kind.variant.kind;
      } else if (kind.is(KindRow::is_leaf)) {
        return tree_.nodes.resize(node.next = id + 1);
      }
    }
    if (tree_.kind(id).is(KindRow::ends_in_body) && node.next > id + 1)
      tree_.nodes[tree_.child_towards(id, node.next - 1)].field = language_.find_field("body");
    fill_slots(tree_, id, tree_.children(id));
    if (id != 0) trim(id);
  }

  /// Shrinks a node's range to that of its children.
  void trim(NodeId id) {
    Node& node = tree_.nodes[id];
    const bool is_indented = is_indented_block(tree_, id);
    if (node.next == id + 1) {
      if (is_indented) tree_.errors.push_back(node);
      return;
    }
    Offset end = 0;
    for (const NodeId child : tree_.children(id)) end = tree_[child].end;
    if (is_indented && !tree_.comments.empty()) end = std::max(end, tree_.comments.back().end);
    node.begin = tree_[id + 1].begin;
    node.end = end;
  }

  const Language& language_;
  const Mask& mask_;
  const TSTree& source_;
  /// If set, only statements that touch these ranges get their children. Ranges are removed as they are passed.
  std::optional<std::span<const Range>> wanted_;
  Tree tree_;
  std::vector<Level> levels_;
  NodeId open_ = 0;
};

}  // namespace

std::uint32_t Parse::error_cost() const { return ts_subtree_error_cost(tree_->root); }

Tree Parse::unrepaired_tree(Ranges wanted) const { return TreeReader(*language_, text_, *tree_, wanted).run(); }

}  // namespace pleach::internal::codemod
