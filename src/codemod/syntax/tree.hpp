// A concrete syntax tree, stored as one array in preorder, with all its tokens. Terms leave out punctuation and layout,
// so the printer looks them up here.
//
// Nodes of the kinds in Table::flatten are replaced by their children, and comments are kept in a separate list. A node
// ends with its last token, except that an indented block includes the comments at its end.
#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "codemod/syntax/language.hpp"

namespace pleach::internal::codemod {

using NodeId = std::uint32_t;
using Offset = std::uint32_t;

constexpr NodeId no_node = ~NodeId{0};

struct Range {
  Offset begin = 0;
  Offset end = 0;

  [[nodiscard]] Offset size() const { return end - begin; }
  [[nodiscard]] bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] bool touches(Range other) const { return begin <= other.end && other.begin <= end; }
  bool operator==(const Range&) const = default;
};

struct Node : Range {
  NodeId next;  // The first node after this one's subtree.
  NodeId parent;
  KindId kind;
  FieldId field;
  /// The argument of the parent's term that this node goes to, or no_slot for a token that the term leaves out.
  std::int8_t slot;
};

[[nodiscard]] constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
[[nodiscard]] constexpr bool is_newline(char c) { return c == '\n' || c == '\r'; }
[[nodiscard]] constexpr bool is_space(char c) { return is_blank(c) || is_newline(c) || c == '\f'; }
[[nodiscard]] constexpr bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || (c & 0x80) != 0;
}

[[nodiscard]] inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Returns the name or keyword that a text starts with, which may be empty.
[[nodiscard]] inline std::string_view leading_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}

/// Returns the line ending for new lines in a text, which is that of its first line.
[[nodiscard]] inline std::string_view line_end_of(std::string_view text) {
  const std::size_t first_end = text.find('\n');
  return first_end != std::string_view::npos && text.substr(0, first_end).ends_with('\r') ? "\r\n" : "\n";
}

/// Whether an expression's text has no operator outside brackets but `.` and `::`, so that it needs no parentheses as
/// an operand.
[[nodiscard]] bool is_self_delimiting(std::string_view text);

/// The children of a node, for a range-based `for`.
class Siblings {
 public:
  Siblings(const Node* nodes, NodeId first, NodeId end) : nodes_(nodes), at_(first), end_(end) {}

  [[nodiscard]] Siblings begin() const { return *this; }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
  [[nodiscard]] NodeId operator*() const { return at_; }
  void operator++() { at_ = nodes_[at_].next; }
  bool operator==(std::default_sentinel_t /*unused*/) const { return at_ >= end_; }

 private:
  const Node* nodes_;
  NodeId at_;
  NodeId end_;
};

/// An index of the offsets at which the lines of a text start.
class Lines {
 public:
  explicit Lines(std::string_view text);

  /// Returns the number of the line that contains `offset`, counting from 0.
  [[nodiscard]] std::uint32_t number_at(Offset offset) const;
  [[nodiscard]] Offset start_of(std::uint32_t number) const { return starts_[number]; }

 private:
  std::vector<Offset> starts_;
};

struct Tree {
  /// One step of walk(). It returns the next node, or no_node to stop.
  using Step = NodeId (*)(const Tree&, NodeId);

  const Language* language = nullptr;
  std::string_view text;
  std::vector<Node> nodes = {};  // The first is the root, which covers all the text.

  // These five lists are sorted by offset.
  std::vector<Range> comments = {};
  std::vector<Range> multiline_strings = {};
  std::vector<Range> errors = {};  // Syntax errors. A missing token has an empty range.
  /// Preprocessor lines that stand between statements and belong to an `#if` that has no node, because its branches do
  /// not hold whole constructs.
  std::vector<Range> lone_directives = {};
  /// The offsets of tokens such as the `-` of `(a) - 1` in C, whose meaning depends on a declaration that the file
  /// lacks.
  std::vector<Offset> ambiguous = {};
  /// Whether a repair replaced some characters and had the text parsed again (see Substitution). Parse::tree_within
  /// could skip the code that needs such a repair.
  bool was_parsed_again = false;

  // Caches, which are filled on first use.
  mutable std::optional<Lines> known_lines = {};
  /// For each `step` given to walk(), the result of walk() from each node, or no_node if unknown.
  mutable std::map<Step, std::vector<NodeId>> known_walks = {};

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes[id]; }
  [[nodiscard]] const Kind& kind(NodeId id) const { return (*language)[nodes[id].kind]; }
  [[nodiscard]] std::string_view text_of(Range range) const { return text.substr(range.begin, range.size()); }
  [[nodiscard]] Siblings children(NodeId id) const { return {nodes.data(), id + 1, nodes[id].next}; }

  // These return no_node if there is no such node.
  [[nodiscard]] NodeId sibling_after(NodeId id) const;
  [[nodiscard]] NodeId sibling_before(NodeId id) const;
  /// Returns the outermost node, other than the root, that starts at `offset`. Any others that start there come next in
  /// `nodes`.
  [[nodiscard]] NodeId first_at(Offset offset) const;
  /// Returns the child of `parent` that is `id` or an ancestor of it.
  [[nodiscard]] NodeId child_towards(NodeId parent, NodeId id) const;

  [[nodiscard]] NodeId child(NodeId id, std::string_view field) const;

  /// Applies `step` repeatedly, starting at `from`, and returns the last node reached. Long walks are cached, so
  /// walking from every node of a deep tree takes linear time in total. The cache is not thread-safe.
  [[nodiscard]] NodeId walk(NodeId from, Step step) const;

  /// Returns the name of a node's kind, or "" for a token or an id that is out of range.
  [[nodiscard]] std::string_view name(NodeId id) const {
    return id < nodes.size() && !kind(id).is(KindRow::is_token) ? kind(id).name : "";
  }
  [[nodiscard]] std::string_view field(NodeId id) const { return language->field_name(nodes[id].field); }
  /// Whether the node is a statement whose children Parse::tree_within has skipped.
  [[nodiscard]] bool is_unread(NodeId id) const {
    return nodes[id].next == id + 1 && kind(id).is(KindRow::is_statement);
  }
  /// Returns the range of a leaf's text. The key of a shorthand such as `{width}` has an empty range, and takes the
  /// text of the whole shorthand.
  [[nodiscard]] Range range_of_leaf(NodeId id) const {
    return nodes[id].size() == 0 && kind(id).is(KindRow::is_name) ? nodes[nodes[id].parent] : nodes[id];
  }
  /// Returns the text of a token, or "" for any other node.
  [[nodiscard]] std::string_view token(NodeId id) const {
    return id < nodes.size() && kind(id).is(KindRow::is_token) ? kind(id).name : "";
  }
  /// Returns the string that stands for a token in a term. A token of several words, such as `not in`, gets single
  /// spaces.
  [[nodiscard]] std::string_view spelling(NodeId id) const;

  /// Describes the argument of the parent's term that node `id` goes to. The node must not be the root, or a token that
  /// the term leaves out.
  [[nodiscard]] SlotRow slot_of(NodeId id) const {
    return kind(nodes[id].parent).slots[static_cast<std::size_t>(nodes[id].slot)];
  }
  /// Returns the children of node `id` that go to argument number `slot` of its term.
  [[nodiscard]] std::vector<NodeId> parts(NodeId id, int slot) const;

  // Lines, white space and comments.

  /// Returns the index of line starts. It is built on first use, so call this once before sharing the tree between
  /// threads.
  [[nodiscard]] const Lines& lines() const { return known_lines ? *known_lines : known_lines.emplace(text); }
  [[nodiscard]] std::string_view indentation_at(Offset offset) const;
  [[nodiscard]] bool starts_line(Offset offset) const;
  [[nodiscard]] bool is_multiline(Range range) const { return text_of(range).find('\n') != std::string_view::npos; }
  [[nodiscard]] bool is_all_space(Range range) const;
  /// These move an offset forwards or backwards over spaces and tabs.
  [[nodiscard]] Offset after_blanks(Offset offset) const;
  [[nodiscard]] Offset before_blanks(Offset offset) const;
  [[nodiscard]] bool is_in_string(Offset offset) const;
  [[nodiscard]] bool is_in_comment(Offset offset) const;
  [[nodiscard]] std::span<const Range> comments_in(Range range) const;
  /// Whether a comment runs to the end of its line, unlike `/* ... */`.
  [[nodiscard]] bool is_line_comment(Range comment) const { return !text_of(comment).starts_with("/*"); }
};

/// Whether a node is a block that is marked by indentation, as in Python. The whole file does not count as one.
[[nodiscard]] inline bool is_indented_block(const Tree& tree, NodeId node) {
  return node != 0 && tree.language->is_indented() && tree.kind(node).is(KindRow::is_block);
}

}  // namespace pleach::internal::codemod
