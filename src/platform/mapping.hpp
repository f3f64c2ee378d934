// Address space from the system. It costs memory only where it is touched.
#pragma once

#include <cstddef>
#include <utility>

namespace pleach::internal {

class Mapping {
 public:
  static constexpr std::size_t huge_page = std::size_t{2} << 20;

  /// Empty if the system refuses.
  explicit Mapping(std::size_t size);
  Mapping(Mapping&& other) noexcept : start_(std::exchange(other.start_, nullptr)), size_(other.size_) {}
  Mapping& operator=(Mapping&&) = delete;
  ~Mapping();

  explicit operator bool() const { return start_ != nullptr; }
  [[nodiscard]] std::byte* begin() const { return start_; }
  [[nodiscard]] std::byte* end() const { return start_ + size_; }

  /// Asks for huge pages for the first `size` bytes: on large terms, page faults would outweigh the rewriting.
  void prefer_huge_pages(std::size_t size);

  /// Makes the first page fault.
  void guard();

 private:
  std::byte* start_;
  std::size_t size_;
};

}  // namespace pleach::internal
