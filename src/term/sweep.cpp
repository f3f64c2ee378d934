// Frees the terms of a run that was stopped without unwinding its stack. Its frames never dropped their references, so
// reference counting cannot free what they held. Marking from the terms that are still wanted recomputes the counts,
// and all other nodes are swept.
#include <algorithm>

#include "term/heap.hpp"

namespace pleach::internal {

using namespace detail;

namespace {

struct Marks {
  boost::unordered_flat_set<Word> cells;  // Where the memory of each live node starts.
  Half last_symbol = 0;
};

/// Finds the nodes that are reachable from `roots`, and sets each one's count to the number of references found.
Marks mark(std::span<const Word> roots) {
  Marks marks;
  std::vector<Node*> waiting;
  const auto refer_to = [&](Word term) {
    if ((term & kind_mask) == constant_kind)
      marks.last_symbol = std::max(marks.last_symbol, static_cast<Half>(term >> kind_bits));
    if (!is_node(term)) return;
    marks.last_symbol = std::max(marks.last_symbol, symbol_of(term));
    Node* node = node_of(term);
    if (marks.cells.insert((node->tag & slots_mask) == irregular ? term - sizeof(Word) : term).second) {
      node->count = 0;
      waiting.push_back(node);
    }
    ++node->count;
  };
  for (const Word root : roots) refer_to(root);
  while (!waiting.empty()) {
    Node* node = waiting.back();
    waiting.pop_back();
    for (const Word child : std::span(slots_of(node), slot_count(node))) refer_to(child);
  }
  return marks;
}

}  // namespace

Half Heap::keep_only(std::span<const Word> roots) {
  const Marks marks = mark(roots);
  const auto& live = marks.cells;
  boost::unordered_flat_set<Word> live_batches;
  for (const Word cell : live) live_batches.insert(cell / batch_bytes);

  cells_.backlog = nullptr;
  std::ranges::fill(cells_.free, nullptr);
  std::erase_if(batches_, [&](const Batch& batch) {
    if (live_batches.contains(reinterpret_cast<Word>(batch.start) / batch_bytes)) return false;
    spare_batches_.push_back(batch.start);
    budget_.refund(batch_bytes);
    return true;
  });
  for (const Batch& batch : batches_) {
    for (std::size_t i = batch.size(); i-- > 0;) {
      if (live.contains(word_of(batch.cell(i)))) continue;
      mark_in_use(batch.cell(i), batch.slots, true);
      free_cell(cells_, batch.cell(i), batch.slots);
    }
  }
  for (Word* block : std::vector(large_.begin(), large_.end())) {
    if (!live.contains(reinterpret_cast<Word>(block))) free_irregular(reinterpret_cast<Node*>(block + 1));
  }
  return marks.last_symbol;
}

}  // namespace pleach::internal
