#include "engines/native/parts.hpp"

#include <algorithm>
#include <bit>

#include "ir/analysis.hpp"

namespace pleach::internal::native {
namespace {

/// The amount of IR, as measured by ir::size_of(), that takes the C++ compiler about half a second.
constexpr std::size_t part_size = 1500;

}  // namespace

Parts divide(const ir::Module& module, const IdVector<ir::FunctionId, bool>& is_exported, std::size_t max_count) {
  IdVector<ir::LoopId, std::size_t> weights(module.loops.size());
  std::size_t total = 0;
  for (const ir::FunctionId id : module.functions.ids()) {
    const std::size_t weight = ir::size_of(module.functions[id]);
    weights[module.functions[id].loop] += weight;
    total += weight;
  }
  // The number of files is a power of two, as the number of cores usually is.
  const std::size_t count = std::clamp(std::bit_floor(total / part_size), std::size_t{1}, max_count);
  Parts parts;
  parts.of.resize(module.functions.size());
  parts.is_shared.resize(module.functions.size());
  if (count == 1) return parts;

  const ir::CallGraph uses = ir::use_graph(module);
  std::size_t done = 0;
  for (const std::vector<ir::FunctionId>& cycle : ir::CallComponents(uses).members) {
    for (const ir::FunctionId id : cycle) {
      const ir::LoopId loop = module.functions[id].loop;
      if (module.functions[id].blocks.empty() || weights[loop] == 0) continue;
      if (done > 0 && (done + weights[loop] / 2) * count / total >= parts.count) ++parts.count;
      for (const ir::FunctionId member : module.loops[loop].members) parts.of[member] = parts.count - 1;
      done += std::exchange(weights[loop], 0);
    }
  }
  for (const ir::FunctionId id : module.functions.ids()) {
    if (is_exported[id] && parts.of[id] != 0) parts.is_shared[id] = true;
    for (const ir::FunctionId used : uses[id]) {
      if (parts.of[used] != parts.of[id]) parts.is_shared[used] = true;
    }
  }
  return parts;
}

}  // namespace pleach::internal::native
