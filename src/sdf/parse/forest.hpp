// Parse trees, packed into one array of words. A node is the index of its first word.
//
// While the parser works, a node may have *alternatives*: other derivations of the same symbol from the same text.
// disambiguate() turns those that remain into nodes of the kind `ambiguity`, so its result has none.
#pragma once

#include <memory>
#include <span>

#include "sdf/grammar/grammar.hpp"

namespace pleach::internal::sdf {

enum class NodeId : std::uint32_t { none };

/// A part of a text. That of a node runs from its first token to its last, without the layout around them.
struct Extent {
  std::uint32_t begin;
  std::uint32_t end;

  [[nodiscard]] bool is_empty() const { return begin == end; }
  [[nodiscard]] Span in(const Source& source) const { return {source, begin, end - begin}; }
  bool operator==(const Extent&) const = default;
};

class Forest {
 public:
  enum class Kind : std::uint8_t {
    token,       // A literal, a character or a lexical sort. It has no children.
    production,  // It has a child for each of Production::children.
    ambiguity,   // Its children are the readings.
  };

  /// Reserves address space for `words`, which costs no memory until it is used.
  explicit Forest(std::size_t words = 256) { grow(words); }

  [[nodiscard]] Forest copy() const;

  NodeId add_token(SymbolId symbol, Extent extent) { return add(Kind::token, index_of(symbol), 0, extent, token_size); }

  /// The caller must fill in the children.
  NodeId add_production(ProductionId production, std::uint32_t children, Extent extent) {
    const NodeId node = add(Kind::production, index_of(production), children, extent, header_size + children);
    word(node, link_word) = 0;
    return node;
  }

  /// `children` must not point into this forest. The extent is taken from them.
  NodeId add_production(ProductionId production, std::span<const NodeId> children, std::uint32_t offset_if_empty) {
    Extent all{offset_if_empty, offset_if_empty};
    for (const NodeId child : children) {
      const Extent part = extent(child);
      if (!part.is_empty()) all = {all.is_empty() ? part.begin : all.begin, part.end};
    }
    const NodeId node = add_production(production, static_cast<std::uint32_t>(children.size()), all);
    for (std::size_t i = 0; i < children.size(); ++i) set_child(node, i, children[i]);
    return node;
  }

  NodeId add_ambiguity(std::span<const NodeId> readings);

  /// Removes `node`, which must be the one that was added last.
  void remove_last(NodeId node) { size_ = index_of(node); }

  [[nodiscard]] Kind kind(NodeId node) const { return static_cast<Kind>(word(node, 0) >> kind_shift); }
  [[nodiscard]] SymbolId symbol(NodeId token) const { return SymbolId{word(token, 0) & id_mask}; }
  [[nodiscard]] ProductionId production(NodeId node) const { return ProductionId{word(node, 0) & id_mask}; }
  [[nodiscard]] Extent extent(NodeId node) const { return {word(node, 1), word(node, 2)}; }

  [[nodiscard]] std::uint32_t child_count(NodeId node) const {
    return kind(node) == Kind::ambiguity ? word(node, link_word) : word(node, 0) >> count_shift & count_mask;
  }
  [[nodiscard]] NodeId child(NodeId node, std::size_t index) const { return NodeId{word(node, header_size + index)}; }
  [[nodiscard]] std::vector<NodeId> children(NodeId node) const;
  void set_child(NodeId node, std::size_t index, NodeId child) { word(node, header_size + index) = index_of(child); }

  [[nodiscard]] NodeId next_alternative(NodeId node) const {
    return kind(node) == Kind::production ? NodeId{word(node, link_word)} : NodeId::none;
  }
  void add_alternative(NodeId node, NodeId alternative) {
    word(alternative, link_word) = std::exchange(word(node, link_word), index_of(alternative));
  }

  /// Whether two nodes have one production, and divide their text among their children in the same way.
  [[nodiscard]] bool have_same_outline(NodeId one, NodeId other) const;

  // The nodes in the order in which they were added. The parser adds each after its children.

  [[nodiscard]] static NodeId first() { return NodeId{1}; }
  [[nodiscard]] NodeId end() const { return NodeId{size_}; }
  [[nodiscard]] NodeId next(NodeId node) const {
    return after(node, kind(node) == Kind::token ? token_size : header_size + child_count(node));
  }

  [[nodiscard]] std::size_t bytes() const { return std::size_t{size_} * sizeof(std::uint32_t); }

 private:
  // The words of a node are: its kind, number of children and id; the begin and end of its extent; and, unless it is a
  // token, its next alternative or its number of readings, and its children.
  static constexpr std::uint32_t token_size = 3;
  static constexpr std::uint32_t link_word = 3;
  static constexpr std::uint32_t header_size = 4;
  static constexpr std::uint32_t id_mask = 0xffff;
  static constexpr std::uint32_t count_shift = 16;
  static constexpr std::uint32_t count_mask = 0x3fff;
  static constexpr std::uint32_t kind_shift = 30;
  static_assert(Grammar::max_size <= id_mask && Production::max_children <= count_mask);

  [[nodiscard]] std::uint32_t word(NodeId node, std::size_t index) const { return words_[index_of(node) + index]; }
  std::uint32_t& word(NodeId node, std::size_t index) { return words_[index_of(node) + index]; }

  NodeId add(Kind kind, std::uint32_t id, std::uint32_t children, Extent extent, std::size_t size) {
    if (size_ + size > capacity_) grow(2 * (size_ + size));
    const NodeId node{size_};
    size_ += static_cast<std::uint32_t>(size);
    word(node, 0) = static_cast<std::uint32_t>(kind) << kind_shift | children << count_shift | id;
    word(node, 1) = extent.begin;
    word(node, 2) = extent.end;
    return node;
  }
  void grow(std::size_t words);

  std::unique_ptr<std::uint32_t[]> words_;
  std::uint32_t size_ = 1;
  std::size_t capacity_ = 0;
};

/// A text with its parse tree.
struct Tree {
  Source source;
  Forest forest;
  NodeId root;  // It has a start production, or is an ambiguity among such nodes.

  [[nodiscard]] std::string_view text_of(NodeId node) const {
    const Extent extent = forest.extent(node);
    return std::string_view(source->text).substr(extent.begin, extent.end - extent.begin);
  }
};

}  // namespace pleach::internal::sdf
