#include "trace/page/terms.hpp"

#include <algorithm>
#include <stdexcept>

#include "formats/annotations.hpp"

namespace pleach::internal::trace::page {
namespace {

constexpr std::uint32_t head_slot = 0;
constexpr std::uint32_t tail_slot = 1;

/// The references in `known_` keep garbage alive. They are dropped once they outnumber the page's nodes by this many.
constexpr std::size_t spare_held_nodes = std::size_t{1} << 18;

std::span<const Word> slots_in(Word term) {
  const Word plain = unboxed(term);
  return detail::is_node(plain) && !is_raw(plain) ? arguments_of(detail::node_of(plain)) : std::span<Word>();
}

}  // namespace

std::uint32_t PageTerms::label_id(const Label& label, std::size_t arity) {
  const auto [found, is_new] = labels_.try_emplace({static_cast<char>(label.kind) + label.text, arity},
                                                   static_cast<std::uint32_t>(kinds_.size()));
  if (is_new) {
    kinds_.push_back(label.kind);
    data_.add(Table::labels, static_cast<std::int64_t>(label.kind));
    data_.add(Table::labels, static_cast<std::int64_t>(arity));
    data_.add(Table::labels, label.text);
  }
  return found->second;
}

NodeId PageTerms::node(std::uint32_t label, std::span<const NodeId> children) {
  row_.assign(1, label);
  row_.insert(row_.end(), children.begin(), children.end());
  const auto [id, is_new] = nodes_.intern(row_);
  if (is_new) {
    data_.add(Table::nodes, label);
    // Store each child as a distance back. Most children were added recently, so that takes fewer digits than an id.
    for (const NodeId child : children_of(id)) data_.add(Table::nodes, id - child);
  }
  return id;
}

NodeId PageTerms::leaf(Word term, const SymbolTable& symbols) {
  if ((term & detail::kind_mask) != detail::counter_kind)
    return node(label_id(picture::label_of(term, symbols), 0), {});
  const Numeral numeral = symbols.numerals()[detail::family_of(term)];
  const NodeId zero = node(label_id(picture::label_of(symbols[numeral.zero]), 0), {});
  const std::uint32_t successor = label_id(picture::label_of(symbols[numeral.successor]), 1);
  std::vector<NodeId>& counts = numerals_[{zero, successor}];
  if (counts.empty()) counts.push_back(zero);
  while (counts.size() <= detail::count_of(term)) counts.push_back(node(successor, {&counts.back(), 1}));
  return counts[detail::count_of(term)];
}

NodeId PageTerms::finish(const Visit& visit, const SymbolTable& symbols) {
  const std::span<const NodeId> children = std::span(done_).subspan(visit.first, slots_in(visit.term).size());
  const NodeId plain = children.empty()
                           ? leaf(unboxed(visit.term), symbols)
                           : node(label_id(picture::label_of(visit.term, symbols), children.size()), children);
  if (!is_annotated(visit.term)) return plain;
  return node(label_id(picture::annotations_label(), 2), std::array{plain, done_.back()});
}

NodeId PageTerms::add(Word term, const SymbolTable& symbols) {
  if (heap_ == nullptr || known_.size() > nodes_.size() + spare_held_nodes) forget();
  const auto enter = [&](Word part) {
    const auto found = known_.find(part);
    found == known_.end() ? visits_.push_back({part, 0, done_.size()}) : done_.push_back(found->second);
  };
  done_.clear();
  for (enter(term); !visits_.empty();) {
    const Visit visit = visits_.back();
    const std::span<const Word> slots = slots_in(visit.term);
    if (visit.next < slots.size() + (is_annotated(visit.term) ? 1 : 0)) {
      ++visits_.back().next;
      enter(visit.next < slots.size() ? slots[visit.next] : annotation_list(visit.term));
      continue;
    }
    const NodeId id = finish(visit, symbols);
    visits_.pop_back();
    done_.resize(visit.first);
    done_.push_back(id);
    if (!detail::is_node(visit.term)) continue;
    if (heap_ != nullptr) {
      known_.emplace(detail::retain(visit.term), id);
    } else if (!detail::is_unshared(visit.term)) {
      known_.emplace(visit.term, id);
    }
  }
  return done_[0];
}

NodeId PageTerms::with_child(NodeId id, std::uint32_t slot, NodeId child) {
  if (children_of(id)[slot] == child) return id;
  done_.assign(children_of(id).begin(), children_of(id).end());
  done_[slot] = child;
  return node(nodes_[id][0], done_);
}

PlaceId PageTerms::add(Place place) {
  const auto [id, is_new] = places_.intern(std::array{place.up, place.parent, place.slot});
  if (is_new) {
    for (const std::uint32_t number : {id - place.up, place.parent, place.slot}) data_.add(Table::places, number);
  }
  return id;
}

void PageTerms::hold(Heap* heap) {
  forget();
  heap_ = heap;
}

void PageTerms::forget() {
  for (const auto& [term, id] : std::exchange(known_, {})) {
    if (heap_ != nullptr) detail::drop(heap_->cells(), term);
  }
}

void Cursor::up() {
  const Place place = terms_->place(place_);
  focus_ = terms_->with_child(place.parent, place.slot, focus_);
  place_ = place.up;
}

void Cursor::down(std::uint32_t slot) {
  if (slot >= terms_->children_of(focus_).size()) throw std::out_of_range("a path in a trace leads out of its term");
  place_ = terms_->add(Place{place_, focus_, slot});
  focus_ = terms_->children_of(focus_)[slot];
}

void Cursor::down_to_child(std::uint32_t index) {
  for (;; --index) {
    if (terms_->kind_of(focus_) == Kind::annotations) down(0);
    if (terms_->kind_of(focus_) != Kind::list) return down(index);
    if (index == 0) return down(head_slot);
    down(tail_slot);
  }
}

void Cursor::go_to(std::span<const std::uint32_t> path) {
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(path, path_).in1 - path.begin());
  // To move within one list, climb only to the last cons node that precedes both elements, not to the list's start.
  const std::size_t kept = std::min({shared + 1, path.size(), path_.size()});
  if (kept < path_.size()) {
    while (place_ != parents_[kept]) up();
    path_.resize(kept);
    parents_.resize(kept);
  }
  if (kept > shared) {
    up();
    std::uint32_t cell = terms_->kind_of(focus_) == Kind::list ? path_.back() : 0;
    while (cell > path[shared]) {
      up();
      if (terms_->kind_of(focus_) == Kind::list) --cell;
    }
    down_to_child(path[shared] - cell);
    path_.back() = path[shared];
  }
  for (const std::uint32_t index : path.subspan(kept)) {
    parents_.push_back(place_);
    path_.push_back(index);
    down_to_child(index);
  }
}

}  // namespace pleach::internal::trace::page
