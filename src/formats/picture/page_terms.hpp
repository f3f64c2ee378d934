// The terms of a trace page, which outlive the heap, and in which equal subterms are one node.
//
// A list is cells of a head and a tail, so lists share their tails. An annotated term is a node over the term and the
// list of its annotations. A counter is spelled out.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "formats/picture/label.hpp"
#include "formats/picture/page_tables.hpp"
#include "term/term.hpp"

namespace pleach::internal::picture {

using NodeId = RowId;
using PlaceId = RowId;

/// A term with a hole: a slot of `parent`, which stands at `up`. What `parent` has in that slot is out of date.
struct Place {
  PlaceId up;  // 0 is the root.
  NodeId parent;
  std::uint32_t slot;
};

/// What adds to it throws PageIsFull.
class PageTerms {
 public:
  explicit PageTerms(PageData& data) : data_(data) {}

  [[nodiscard]] NodeId add(Word term, const SymbolTable& symbols);
  [[nodiscard]] NodeId with_child(NodeId node, std::uint32_t slot, NodeId child);
  [[nodiscard]] PlaceId add(Place place);

  [[nodiscard]] Kind kind_of(NodeId node) const { return kinds_[nodes_[node][0]]; }
  [[nodiscard]] std::span<const NodeId> children_of(NodeId node) const { return nodes_[node].subspan(1); }
  [[nodiscard]] Place place(PlaceId id) const { return {places_[id][0], places_[id][1], places_[id][2]}; }

  /// See TracePage::hold(). Null lets go.
  void hold(Heap* heap);

 private:
  struct Visit {
    Word term;
    std::size_t next;   // The argument to visit, with the annotations last.
    std::size_t first;  // Where its children start in done_.
  };

  [[nodiscard]] std::uint32_t label_id(const Label& label, std::size_t arity);
  [[nodiscard]] NodeId node(std::uint32_t label, std::span<const NodeId> children);
  [[nodiscard]] NodeId leaf(Word term, const SymbolTable& symbols);
  [[nodiscard]] NodeId finish(const Visit& visit, const SymbolTable& symbols);
  void forget();

  PageData& data_;
  boost::unordered_flat_map<std::pair<std::string, std::size_t>, std::uint32_t> labels_;
  std::vector<Kind> kinds_;  // Of each label.
  Rows nodes_;               // A label, and the children.
  Rows places_;
  boost::unordered_flat_map<std::pair<NodeId, std::uint32_t>, std::vector<NodeId>> numerals_;  // By zero and successor.

  Heap* heap_ = nullptr;
  boost::unordered_flat_map<Word, NodeId> known_;  // With a heap it owns these, and else they last for one call.
  std::vector<Visit> visits_;
  std::vector<NodeId> done_;
  std::vector<std::uint32_t> row_;
};

/// A term that is being rewritten, kept open at the last place that was changed. To go to another place costs the
/// distance between the two, however deep they lie and however long the list that they are in.
class Cursor {
 public:
  Cursor(PageTerms& terms, NodeId root) : terms_(&terms), focus_(root) {}

  /// Throws std::out_of_range.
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
  std::vector<PlaceId> parents_;  // Where the term stands in which each index of `path_` was taken.
};

}  // namespace pleach::internal::picture
