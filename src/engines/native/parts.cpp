#include "engines/native/parts.hpp"

#include <algorithm>
#include <bit>

#include "ir/analysis.hpp"

namespace pleach::internal::native {
namespace {

/// In blocks and instructions: about half a second's work for the compiler.
constexpr std::size_t part_size = 1500;

/// Code that is not optimised compiles this much faster.
constexpr std::size_t cold_discount = 4;

}  // namespace

Parts divide(const ir::Module& module, const std::vector<bool>& is_cold, std::size_t max_count) {
  const std::size_t functions = module.functions.size();
  std::vector<std::size_t> weights(module.loops.size());
  std::size_t total = 0;
  for (ir::FunctionId id = 0; id < functions; ++id) {
    const std::size_t weight = 1 + ir::size_of(module.functions[id]) / (is_cold[id] ? cold_discount : 1);
    weights[module.functions[id].loop] += weight;
    total += weight;
  }
  // Cores come in powers of two.
  const std::size_t count = std::clamp(std::bit_floor(total / part_size), std::size_t{1}, max_count);
  Parts parts{1, std::vector<std::size_t>(functions), std::vector<bool>(functions)};
  if (count == 1) return parts;

  const Graph uses = ir::use_graph(module);
  std::size_t done = 0;
  for (const std::vector<ir::FunctionId>& cycle : Components(uses).members) {
    for (const ir::FunctionId id : cycle) {
      const std::uint32_t loop = module.functions[id].loop;
      if (weights[loop] == 0) continue;
      if (done > 0 && (done + weights[loop] / 2) * count / total >= parts.count) ++parts.count;
      for (const ir::FunctionId member : module.loops[loop].members) parts.of[member] = parts.count - 1;
      done += std::exchange(weights[loop], 0);
    }
  }
  for (ir::FunctionId id = 0; id < functions; ++id) {
    if (module.functions[id].symbol && parts.of[id] != 0) parts.is_shared[id] = true;
    for (const ir::FunctionId used : uses[id]) {
      if (parts.of[used] != parts.of[id]) parts.is_shared[used] = true;
    }
  }
  return parts;
}

}  // namespace pleach::internal::native
