// The memory of one parse, which is freed all at once. Freeing a tree node by node takes a quarter as long as parsing.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace pleach::internal::codemod {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// From now on, whatever tree-sitter allocates on this thread comes from this arena.
  void use_for_tree_sitter();

  [[nodiscard]] std::size_t bytes() const { return cells_ * sizeof(Cell); }

 private:
  /// The unit of allocation, a machine word. The one before each block holds the block's size class.
  using Cell = std::size_t;
  using Chunk = std::unique_ptr<Cell[]>;

  [[nodiscard]] void* allocate(std::size_t bytes);
  [[nodiscard]] void* resize(void* block, std::size_t bytes);
  void release(void* block);
  [[nodiscard]] Cell* fresh_cells(std::size_t count);

  /// Returns the chunks that this thread's earlier arenas left. Reusing them avoids faulting in new pages.
  [[nodiscard]] static std::vector<Chunk>& spare_chunks();

  std::array<void*, 128> free_{};  // The free list of each size class.
  Cell* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t cells_ = 0;  // How many `Cell`s have been taken from chunks_ and large_blocks_.
  std::vector<Chunk> chunks_;
  std::vector<Chunk> large_blocks_;
};

}  // namespace pleach::internal::codemod
