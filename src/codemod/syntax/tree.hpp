// A syntax tree as one array in source order, with all its tokens. Terms leave punctuation and layout out; the printer
// finds them here.
//
// Wrappers are gone already, and comments stand in a list of their own. A node ends with its last token, but an
// indented block includes the comments that close it.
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
  NodeId next;  // The first node that is not within this one.
  NodeId parent;
  KindId kind;
  FieldId field;
  std::int8_t slot;  // In the parent's term. A token that is dropped has none.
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

/// The name or keyword that a text starts with. It may be empty.
[[nodiscard]] inline std::string_view leading_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}

/// Whether, by its looks, nothing round an expression could take a part of it.
[[nodiscard]] bool holds_together(std::string_view text);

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

/// Where the lines of a text start.
class Lines {
 public:
  explicit Lines(std::string_view text);

  /// From 0.
  [[nodiscard]] std::uint32_t number_at(Offset offset) const;
  [[nodiscard]] Offset start_of(std::uint32_t number) const { return starts_[number]; }

 private:
  std::vector<Offset> starts_;
};

struct Tree {
  /// Gives the next node of a walk, or no_node to end it.
  using Step = NodeId (*)(const Tree&, NodeId);

  const Language* language = nullptr;
  std::string_view text;
  std::vector<Node> nodes = {};  // The first is the root, which covers all the text.

  // Each is sorted.
  std::vector<Range> comments = {};
  std::vector<Range> tall_strings = {};     // Those of several lines.
  std::vector<Range> errors = {};           // A token that is missing has an empty range.
  std::vector<Range> lone_directives = {};  // Between statements, but their `#if` is no node, as it cuts through one.
  std::vector<Offset> undecided = {};       // Tokens whose meaning depends on declarations that the file does not have.
  bool was_parsed_again = false;            // With substitutions, which a reading of only some parts would not find.

  // Found on first use.
  mutable std::optional<Lines> known_lines = {};
  mutable std::map<Step, std::vector<NodeId>> known_walks = {};  // Where a walk from each node ends, or no_node.

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes[id]; }
  [[nodiscard]] const Kind& kind(NodeId id) const { return (*language)[nodes[id].kind]; }
  [[nodiscard]] std::string_view text_of(Range range) const { return text.substr(range.begin, range.size()); }
  [[nodiscard]] Siblings children(NodeId id) const { return {nodes.data(), id + 1, nodes[id].next}; }

  // These give no_node if there is none.
  [[nodiscard]] NodeId sibling_after(NodeId id) const;
  [[nodiscard]] NodeId sibling_before(NodeId id) const;
  /// The outermost node, other than the root, that starts here. The others that do follow it.
  [[nodiscard]] NodeId first_at(Offset offset) const;
  /// The child of `parent` that is or holds `id`.
  [[nodiscard]] NodeId child_towards(NodeId parent, NodeId id) const;

  [[nodiscard]] NodeId child(NodeId id, std::string_view field) const;

  /// The last node of a walk. Long walks are remembered, so one from every node of a deep tree takes linear time in
  /// all. Only for a tree that no other thread uses.
  [[nodiscard]] NodeId walk(NodeId from, Step step) const;

  /// The name of a node's kind. Nothing for a token, or past the last node.
  [[nodiscard]] std::string_view name(NodeId id) const {
    return id < nodes.size() && !kind(id).is(KindRow::is_token) ? kind(id).name : "";
  }
  [[nodiscard]] std::string_view field(NodeId id) const { return language->field_name(nodes[id].field); }
  /// Whether it is a statement whose children Parse::tree_within has left out.
  [[nodiscard]] bool is_unread(NodeId id) const {
    return nodes[id].next == id + 1 && kind(id).is(KindRow::is_statement);
  }
  /// Where the text of a leaf's term is. The key of a shorthand has no width, and shares the text of its value.
  [[nodiscard]] Range range_of_leaf(NodeId id) const {
    return nodes[id].size() == 0 && kind(id).is(KindRow::is_name) ? nodes[nodes[id].parent] : nodes[id];
  }
  /// The text of a token, and otherwise nothing.
  [[nodiscard]] std::string_view token(NodeId id) const {
    return id < nodes.size() && kind(id).is(KindRow::is_token) ? kind(id).name : "";
  }
  /// What a token's term holds. A token of several words is spelled with single spaces.
  [[nodiscard]] std::string_view spelling(NodeId id) const;

  /// The slot that a node fills, which must not be the root or a dropped token.
  [[nodiscard]] SlotRow slot_of(NodeId id) const {
    return kind(nodes[id].parent).slots[static_cast<std::size_t>(nodes[id].slot)];
  }
  [[nodiscard]] std::vector<NodeId> parts(NodeId id, int slot) const;

  // Layout.

  /// Found on first use, so a tree that threads share must have had that.
  [[nodiscard]] const Lines& lines() const { return known_lines ? *known_lines : known_lines.emplace(text); }
  [[nodiscard]] std::string_view indentation_at(Offset offset) const;
  [[nodiscard]] bool starts_line(Offset offset) const;
  [[nodiscard]] bool is_tall(Range range) const { return text_of(range).find('\n') != std::string_view::npos; }
  [[nodiscard]] bool is_all_space(Range range) const;
  [[nodiscard]] Offset after_blanks(Offset offset) const;
  [[nodiscard]] bool is_in_string(Offset offset) const;
  [[nodiscard]] bool is_in_comment(Offset offset) const;
  [[nodiscard]] std::span<const Range> comments_in(Range range) const;
  [[nodiscard]] bool ends_its_line(Range comment) const { return !text_of(comment).starts_with("/*"); }
};

}  // namespace pleach::internal::codemod
