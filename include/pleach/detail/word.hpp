// The layout of a term, and the few operations on it that must be inline.
//
// The runtime, the VM and generated code all compile this one text, so they cannot disagree. It includes nothing,
// because each include would slow down the compilation of every generated file.
//
// A term is one word, whose low bits give its kind. All kinds but the first are *immediates*:
//
//   address          000   a node: a header, then its slots
//   symbol           001   a constant
//   value            011   an integer of 61 bits
//   count, family    101   a counter: s(s(...z)), with the count in the top 48 bits
//
// The word 0 is not a term; it stands for failure and for "not yet built".
#pragma once

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace pleach::detail {

using Word = __UINT64_TYPE__;
using Half = __UINT32_TYPE__;

constexpr Word no_term = 0;
constexpr unsigned kind_bits = 3;
constexpr Word kind_mask = 7;
constexpr Word constant_kind = 1;
constexpr Word integer_kind = 3;
constexpr Word counter_kind = 5;
constexpr unsigned count_shift = 16;
constexpr Word counter_step = Word{1} << count_shift;
constexpr Word max_count = ~Word{0} >> count_shift;

constexpr bool is_node(Word term) { return (term & 1) == 0; }
constexpr Word constant(Half symbol) { return Word{symbol} << kind_bits | constant_kind; }
constexpr Word integer(__INT64_TYPE__ value) { return static_cast<Word>(value) << kind_bits | integer_kind; }
constexpr Word counter(Half family, Word count) { return count << count_shift | family << kind_bits | counter_kind; }
constexpr Word count_of(Word term) { return term >> count_shift; }
constexpr Half family_of(Word term) { return static_cast<Half>(term % counter_step) >> kind_bits; }
constexpr bool is_counter(Word term, Half family) { return term % counter_step == counter(family, 0); }

/// Numbers the words `first`, `first + (1 << shift)`, ... as 0, 1, ... and all others far above,
/// so that one unsigned comparison both checks the kind of a term and bounds a jump table.
constexpr Word ordinal(Word term, Word first, unsigned shift) {
  return (term - first) >> shift | (term - first) << (64 - shift);
}

/// The header of a node. The tag holds the symbol (22 bits), two flags, and the number of slots (8 bits).
struct Node {
  Half count;  // The reference count. It cannot overflow: 2^32 references would exceed the memory limit.
  Half tag;
};

constexpr unsigned symbol_shift = 10;
constexpr Half slots_mask = 0xff;
constexpr Half irregular = 0xff;        // In place of a tag's slot count, says that irregular_size() holds the count.
constexpr Half decorated_flag = 0x100;  // Two more slots follow the arguments: annotations and an origin.
constexpr Half normal_flag = 0x200;     // No rule applies anywhere in this term.

constexpr Half make_tag(Half symbol, Half slots) { return symbol << symbol_shift | slots; }

inline Node* node_of(Word term) { return reinterpret_cast<Node*>(term); }
inline Word word_of(const Node* node) { return reinterpret_cast<Word>(node); }
inline Word* slots_of(Node* node) { return reinterpret_cast<Word*>(node + 1); }
inline Half symbol_of(Word term) { return node_of(term)->tag >> symbol_shift; }
inline Word field(Word term, Word index) { return slots_of(node_of(term))[index]; }
inline bool has_symbol(Word term, Half symbol) { return is_node(term) && symbol_of(term) == symbol; }
inline bool is_unshared(Word term) { return node_of(term)->count == 1; }

/// The part of a heap that inline code touches: a free list for each size of node. A node's size is its number of
/// *slots*, the words after its header.
struct Cells {
  Node* (*refill)(Cells&, Half slots);    // Restocks the empty free list of that size, and returns its head.
  void (*free_irregular)(Cells&, Node*);  // Frees the node's memory, without dropping its children.
  void* owner;                            // The heap, which `refill` and `free_irregular` work on.
  Node* backlog;                          // Dead nodes that are still to be freed.
  Node* free[irregular];                  // The free lists, by size. Each is linked through its cells' first slots.
};

/// Tells AddressSanitizer, which cannot see into free lists, whether a cell may be touched.
inline void mark_in_use([[maybe_unused]] Node* cell, [[maybe_unused]] Word slots, [[maybe_unused]] bool in_use) {
#ifdef __SANITIZE_ADDRESS__
  (in_use ? __asan_unpoison_memory_region : __asan_poison_memory_region)(cell, (slots + 1) * sizeof(Word));
#endif
}

inline Node* allocate(Cells& cells, Half slots) {
  Node* cell = cells.free[slots];
  if (cell == nullptr) [[unlikely]] {
    cell = cells.refill(cells, slots);
  }
  mark_in_use(cell, slots, true);
  cells.free[slots] = node_of(slots_of(cell)[0]);
  return cell;
}

inline void free_cell(Cells& cells, Node* cell, Half slots) {
  slots_of(cell)[0] = word_of(cells.free[slots]);
  cells.free[slots] = cell;
  mark_in_use(cell, slots, false);
}

/// An *irregular* node has raw bytes, or too many slots for its tag. The word before it holds the number of slots in
/// its low half, and the number of raw bytes in its high half.
inline Word& irregular_size(Node* node) { return reinterpret_cast<Word*>(node)[-1]; }

inline Half slot_count(Node* node) {
  const Half slots = node->tag & slots_mask;
  return slots == irregular ? static_cast<Half>(irregular_size(node)) : slots;
}

/// Puts `dead`, which is to be freed, before `next` in a list, and returns it. The link overwrites its count and
/// symbol.
inline Node* link_dead(Node* dead, Node* next) {
  dead->count = static_cast<Half>(word_of(next));
  dead->tag = make_tag(static_cast<Half>(word_of(next) >> 32), dead->tag & slots_mask);
  return dead;
}

inline Node* next_dead(const Node* dead) { return node_of(Word{dead->tag >> symbol_shift} << 32 | dead->count); }

/// Frees a node whose count has reached zero, and up to a batch of the descendants that die with it. The rest go to the
/// backlog, which the heap frees before it grows. So cells are reused while they are still in the cache, and a large
/// term that dies at the end of a run is never walked.
[[gnu::noinline]] inline void destroy(Cells& cells, Node* node) {
  constexpr Half batch = 512;
  Node* waiting = nullptr;
  const auto dies = [](Word child) { return is_node(child) && --node_of(child)->count == 0; };
  for (Half freed = 0; freed < batch; ++freed) {
    if ((node->tag & slots_mask) == 2) {
      // This may be a cell of a list. Its element goes first, so that few nodes have to wait.
      const Word first = slots_of(node)[0];
      const Word second = slots_of(node)[1];
      free_cell(cells, node, 2);
      if (dies(first)) {
        if (dies(second)) waiting = link_dead(node_of(second), waiting);
        node = node_of(first);
        continue;
      }
      if (dies(second)) {
        node = node_of(second);
        continue;
      }
    } else {
      const Half slots = slot_count(node);
      for (Half i = 0; i < slots; ++i) {
        if (dies(slots_of(node)[i])) waiting = link_dead(node_of(slots_of(node)[i]), waiting);
      }
      if ((node->tag & slots_mask) == irregular) [[unlikely]] {
        cells.free_irregular(cells, node);
      } else {
        free_cell(cells, node, slots);
      }
    }
    if (waiting == nullptr) return;
    node = waiting;
    waiting = next_dead(node);
  }
  for (node = link_dead(node, waiting); node != nullptr; node = waiting) {
    waiting = next_dead(node);
    cells.backlog = link_dead(node, cells.backlog);
  }
}

/// Takes one more reference to a term.
inline Word retain(Word term) {
  if (is_node(term)) ++node_of(term)->count;
  return term;
}

/// Gives up one reference to a term.
inline void drop(Cells& cells, Word term) {
  if (is_node(term) && --node_of(term)->count == 0) destroy(cells, node_of(term));
}

}  // namespace pleach::detail
