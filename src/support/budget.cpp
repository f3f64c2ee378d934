#include "support/budget.hpp"

#include "support/limits.hpp"

namespace pleach::internal {

void Budget::require(std::size_t bytes) const {
  const std::size_t margin = cap_ / 16 + (std::size_t{1} << 20);
  if (is_strict && used_ + bytes > cap_ + margin) throw Error(memory_limit_error(cap_));
}

}  // namespace pleach::internal
