#include "platform/mapping.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace pleach::internal {

Mapping::Mapping(std::size_t size) : size_(size) {
  void* start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  start_ = start == MAP_FAILED ? nullptr : static_cast<std::byte*>(start);
}

Mapping::~Mapping() {
  if (start_ != nullptr) ::munmap(start_, size_);
}

void Mapping::prefer_huge_pages(std::size_t size) { ::madvise(start_, size, MADV_HUGEPAGE); }

void Mapping::add_guard_page() { ::mprotect(start_, static_cast<std::size_t>(::getpagesize()), PROT_NONE); }

}  // namespace pleach::internal
