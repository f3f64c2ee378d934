#include "platform/stack.hpp"

#include <new>

namespace pleach::internal {
namespace {

constexpr std::size_t growth = std::size_t{64} << 10;

Mapping reserve(std::size_t wanted) {
  // Under `ulimit -v`, take no more than a quarter of what is left: the heap needs address space too.
  for (std::size_t size = wanted / growth * growth + 2 * Stack::slack; size > Stack::slack;
       size = size / 2 / growth * growth) {
    if (!Mapping(4 * size)) continue;
    if (Mapping mapping(size); mapping) return mapping;
  }
  throw std::bad_alloc();
}

}  // namespace

Stack::Stack(Budget& budget) : charge_(budget), mapping_(reserve(budget.cap())) {
  // The top megabyte gets ordinary pages, so that shallow recursion does not pay for clearing a huge page.
  mapping_.prefer_huge_pages(static_cast<std::size_t>(top() - bottom()) - Mapping::huge_page / 2);
  mapping_.add_guard_page();
}

bool Stack::extend(std::uintptr_t pointer) {
  if (pointer >= limit()) return true;
  const std::size_t more = (limit() - pointer) / growth * growth + growth;
  if (charged() + more + slack > static_cast<std::size_t>(top() - bottom())) return false;
  charge_.set(charged() + more);
  return true;
}

}  // namespace pleach::internal
