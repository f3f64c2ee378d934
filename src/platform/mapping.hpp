// Owns a range of address space from mmap(). It costs memory only where it is touched.
#pragma once

#include <cstddef>
#include <utility>

namespace pleach::internal {

class Mapping {
 public:
  static constexpr std::size_t huge_page = std::size_t{2} << 20;

  /// Maps `size` bytes. If the system refuses, the mapping is empty and converts to false.
  explicit Mapping(std::size_t size);
  Mapping(Mapping&& other) noexcept : start_(std::exchange(other.start_, nullptr)), size_(other.size_) {}
  Mapping& operator=(Mapping&&) = delete;
  ~Mapping();

  explicit operator bool() const { return start_ != nullptr; }
  [[nodiscard]] std::byte* begin() const { return start_; }
  [[nodiscard]] std::byte* end() const { return start_ + size_; }

  /// Asks for huge pages for the first `size` bytes. Without them, page faults take longer than rewriting a large term.
  void prefer_huge_pages(std::size_t size);

  /// Protects the first page of the mapping, so that any access to it is a segmentation fault.
  void add_guard_page();

 private:
  std::byte* start_;
  std::size_t size_;
};

}  // namespace pleach::internal
