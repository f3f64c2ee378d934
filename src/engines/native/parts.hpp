// A large module is compiled in parts, side by side.
#pragma once

#include <vector>

#include "ir/ir.hpp"

namespace pleach::internal::native {

struct Parts {
  std::size_t count = 1;
  std::vector<std::size_t> of;  // By function.
  std::vector<bool> is_shared;  // By function: another part uses it. The first part has the entry point.
};

/// Functions that use each other stay together where they can. The result does not depend on the machine.
[[nodiscard]] Parts divide(const ir::Module& module, const std::vector<bool>& is_cold, std::size_t max_count);

}  // namespace pleach::internal::native
