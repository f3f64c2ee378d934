#include "codemod/syntax/arena.hpp"

#include <tree_sitter/api.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

namespace pleach::internal::codemod {
namespace {

constexpr std::size_t chunk_cells = 8192;
constexpr std::size_t max_spare_chunks = 256;

// Blocks below this size have a size class for each size. Larger ones have a class for each power of two.
constexpr std::size_t small_cells = 64;
constexpr std::size_t class_of(std::size_t cells) {
  return cells < small_cells ? std::max<std::size_t>(cells, 1) : small_cells + std::bit_width(cells - 1);
}
constexpr std::size_t cells_of(std::size_t size_class) {
  return size_class < small_cells ? size_class : std::size_t{1} << (size_class - small_cells);
}

// tree-sitter's allocation hooks take no context argument, so they find the arena here.
thread_local Arena* current_arena = nullptr;

}  // namespace

Arena::~Arena() {
  std::vector<Chunk>& spare = spare_chunks();
  chunks_.resize(std::min(chunks_.size(), max_spare_chunks - spare.size()));
  std::ranges::move(chunks_, std::back_inserter(spare));
}

std::vector<Arena::Chunk>& Arena::spare_chunks() {
  // The capacity is reserved in full, so that ~Arena() need not allocate.
  thread_local std::vector<Chunk> spare;
  spare.reserve(max_spare_chunks);
  return spare;
}

void Arena::use_for_tree_sitter() {
  static std::once_flag once;
  std::call_once(once, [] {
    ts_set_allocator([](std::size_t bytes) { return current_arena->allocate(bytes); },
                     [](std::size_t count, std::size_t size) {
                       return std::memset(current_arena->allocate(count * size), 0, count * size);
                     },
                     [](void* block, std::size_t bytes) { return current_arena->resize(block, bytes); },
                     [](void* block) { current_arena->release(block); });
  });
  current_arena = this;
}

void* Arena::allocate(std::size_t bytes) {
  const std::size_t size_class = class_of((bytes + sizeof(Cell) - 1) / sizeof(Cell));
  if (void*& block = free_[size_class]) return std::exchange(block, *static_cast<void**>(block));
  Cell* cells = fresh_cells(cells_of(size_class) + 1);
  cells[0] = size_class;
  return cells + 1;
}

void* Arena::resize(void* block, std::size_t bytes) {
  if (block == nullptr) return allocate(bytes);
  const std::size_t room = cells_of(static_cast<Cell*>(block)[-1]) * sizeof(Cell);
  if (bytes <= room) return block;
  void* larger = std::memcpy(allocate(bytes), block, room);
  release(block);
  return larger;
}

void Arena::release(void* block) {
  if (block != nullptr) *static_cast<void**>(block) = std::exchange(free_[static_cast<Cell*>(block)[-1]], block);
}

Arena::Cell* Arena::fresh_cells(std::size_t count) {
  cells_ += count;
  if (count > left_) {
    if (count > chunk_cells / 8) return large_blocks_.emplace_back(std::make_unique_for_overwrite<Cell[]>(count)).get();
    std::vector<Chunk>& spare = spare_chunks();
    if (spare.empty()) spare.push_back(std::make_unique_for_overwrite<Cell[]>(chunk_cells));
    next_ = chunks_.emplace_back(std::move(spare.back())).get();
    spare.pop_back();
    left_ = chunk_cells;
  }
  left_ -= count;
  return std::exchange(next_, next_ + count);
}

}  // namespace pleach::internal::codemod
