// The trace page's own copy of the terms. It outlives the heap, and stores equal subterms as one node.
//
// A list is stored as cons cells, so lists share their tails. An annotated term is a node with two children: the term
// and the list of its annotations. A counter is expanded to s(s(...z)).
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "formats/picture/label.hpp"
#include "term/term.hpp"
#include "trace/page/tables.hpp"

namespace pleach::internal::trace::page {

using picture::Kind;
using picture::Label;
using NodeId = RowId;
using PlaceId = RowId;

/// A position in a term: the child number `slot` of the node `parent`, whose own position is `up`. `parent` may be an
/// older version of that node, so the child that it has in `slot` is to be ignored.
struct Place {
  PlaceId up;  // 0 is the root.
  NodeId parent;
  std::uint32_t slot;
};

/// Stores terms, and positions in them, as rows of the trace page's tables. Each function that adds a row may throw
/// PageIsFull.
class PageTerms {
 public:
  explicit PageTerms(PageData& data) : data_(data) {}

  [[nodiscard]] NodeId add(Word term, const SymbolTable& symbols);
  [[nodiscard]] NodeId with_child(NodeId node, std::uint32_t slot, NodeId child);
  [[nodiscard]] PlaceId add(Place place);

  [[nodiscard]] Kind kind_of(NodeId node) const { return kinds_[nodes_[node][0]]; }
  [[nodiscard]] std::span<const NodeId> children_of(NodeId node) const { return nodes_[node].subspan(1); }
  [[nodiscard]] Place place(PlaceId id) const { return {places_[id][0], places_[id][1], places_[id][2]}; }

  /// Lets add() keep references to terms in `heap`, to recognise them later. A null `heap` drops the references.
  void hold(Heap* heap);

 private:
  struct Visit {
    Word term;
    std::size_t next;   // The index of the next argument to visit. The annotations come after the last.
    std::size_t first;  // The index in `done_` of its first child.
  };

  [[nodiscard]] std::uint32_t label_id(const Label& label, std::size_t arity);
  [[nodiscard]] NodeId node(std::uint32_t label, std::span<const NodeId> children);
  [[nodiscard]] NodeId leaf(Word term, const SymbolTable& symbols);
  [[nodiscard]] NodeId finish(const Visit& visit, const SymbolTable& symbols);
  void forget();

  PageData& data_;
  boost::unordered_flat_map<std::pair<std::string, std::size_t>, std::uint32_t> labels_;
  std::vector<Kind> kinds_;  // Indexed by label.
  Rows nodes_;               // Each row is a label followed by the children.
  Rows places_;
  /// For each family of numerals, the nodes for z, s(z), s(s(z))... The key is the node for z and the label of s.
  boost::unordered_flat_map<std::pair<NodeId, std::uint32_t>, std::vector<NodeId>> numerals_;

  Heap* heap_ = nullptr;
  /// The page's node for each term already added. If `heap_` is set, this owns a reference to each key. If not, it is
  /// cleared for each call of add().
  boost::unordered_flat_map<Word, NodeId> known_;
  std::vector<Visit> visits_;
  std::vector<NodeId> done_;
  std::vector<std::uint32_t> row_;
};

/// A zipper over a term that is being rewritten, whose focus is the last position that changed. Moving the focus takes
/// time for the distance moved, whatever the depth of the term or the length of its lists.
class Cursor {
 public:
  Cursor(PageTerms& terms, NodeId root) : terms_(&terms), focus_(root) {}

  /// Moves the focus to `path`. Throws std::out_of_range if the term has no such position.
  void go_to(std::span<const std::uint32_t> path);
  void replace(NodeId node) { focus_ = node; }

  [[nodiscard]] NodeId focus() const { return focus_; }
  [[nodiscard]] PlaceId place() const { return place_; }

 private:
  void up();
  void down(std::uint32_t slot);
  void down_to_child(std::uint32_t index);

  PageTerms* terms_;
  NodeId focus_;
  PlaceId place_ = 0;
  std::vector<std::uint32_t> path_;
  std::vector<PlaceId> parents_;  // parents_[i] is the place of the term whose child is path_[i].
};

}  // namespace pleach::internal::trace::page
