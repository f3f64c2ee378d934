// Divides a large module into parts, which are separate C++ files and are compiled in parallel.
#pragma once

#include <vector>

#include "ir/ir.hpp"

namespace pleach::internal::native {

struct Parts {
  std::size_t count = 1;
  IdVector<ir::FunctionId, std::size_t> of;  // For each function, the index of the file that it goes into.
  // For each function, whether another file calls it. The first file lists the exported ones.
  IdVector<ir::FunctionId, bool> is_shared;
};

/// Divides the module's functions among up to `max_count` C++ files, keeping those that use each other together where
/// it can. The result does not depend on the number of cores.
[[nodiscard]] Parts divide(const ir::Module& module, const IdVector<ir::FunctionId, bool>& is_exported,
                           std::size_t max_count);

}  // namespace pleach::internal::native
