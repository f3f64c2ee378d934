#include "term/budget.hpp"

#include "source/limits.hpp"

namespace pleach {

void Budget::require(std::size_t bytes) const {
  const std::size_t margin = cap_ / 16 + (std::size_t{1} << 20);
  if (is_strict && used_ + bytes > cap_ + margin) throw Error(memory_limit_error(cap_));
}

}  // namespace pleach
