#include "engines/native/heat.hpp"

#include <algorithm>

#include "ir/analysis.hpp"

namespace pleach::internal::native {
namespace {

constexpr std::size_t min_cold_blocks = 300;

template <typename Visit>
void for_each_instruction(const ir::Function& function, const Visit& visit) {
  for (const ir::Block& block : function.blocks) std::ranges::for_each(block.instructions, visit);
}

/// Marks all that `edges` lead to from what is marked.
void spread(std::vector<bool>& marks, const Graph& edges) {
  std::vector<ir::FunctionId> waiting;
  for (ir::FunctionId id = 0; id < marks.size(); ++id) {
    if (marks[id]) waiting.push_back(id);
  }
  while (!waiting.empty()) {
    const ir::FunctionId id = waiting.back();
    waiting.pop_back();
    for (const ir::FunctionId next : edges[id]) {
      if (!marks[next]) waiting.push_back(next);
      marks[next] = true;
    }
  }
}

/// Marks the closures that go to a call which may invoke them in a loop. True if any is new.
bool heat_closures(const ir::Function& function, const std::vector<bool>& invokes_often, std::vector<bool>& is_hot) {
  bool has_changed = false;
  std::vector<ir::FunctionId> made;  // Closures stand right before their call.
  for_each_instruction(function, [&](const ir::Instruction& each) {
    if (each.op == ir::Op::closure) made.push_back(each.id);
    if (!each.runs_code()) return;
    const bool is_often = each.op == ir::Op::invoke || invokes_often[each.id] ||
                          std::ranges::any_of(made, [&](ir::FunctionId id) -> bool { return invokes_often[id]; });
    for (const ir::FunctionId id : std::exchange(made, {})) {
      has_changed |= is_often && !is_hot[id];
      if (is_often) is_hot[id] = true;
    }
  });
  return has_changed;
}

}  // namespace

std::vector<bool> find_cold_functions(const ir::Module& module) {
  const std::size_t count = module.functions.size();
  std::vector<bool> is_hot(count);
  std::vector<bool> invokes(count);
  if (!module.program->has_strategies) return is_hot;

  const Graph uses = ir::use_graph(module);
  for (ir::FunctionId id = 0; id < count; ++id) {
    for_each_instruction(module.functions[id], [&](const ir::Instruction& each) {
      if (each.op == ir::Op::invoke) invokes[id] = true;
      if (each.is_traversal()) is_hot[each.id] = true;
    });
  }
  const Components cycles(uses);
  Graph users(count);
  for (ir::FunctionId id = 0; id < count; ++id) {
    for (const ir::FunctionId used : uses[id]) {
      users[used].push_back(id);
      if (cycles.together(id, used)) is_hot[id] = true;
    }
  }
  for (bool has_changed = true; has_changed;) {
    spread(is_hot, uses);
    std::vector<bool> invokes_often(count);
    for (ir::FunctionId id = 0; id < count; ++id) invokes_often[id] = is_hot[id] && invokes[id];
    spread(invokes_often, users);
    has_changed = false;
    for (const ir::Function& function : module.functions) has_changed |= heat_closures(function, invokes_often, is_hot);
  }

  std::size_t cold_blocks = 0;
  for (ir::FunctionId id = 0; id < count; ++id) cold_blocks += is_hot[id] ? 0 : module.functions[id].blocks.size();
  is_hot.flip();
  return cold_blocks < min_cold_blocks ? std::vector<bool>(count) : is_hot;
}

}  // namespace pleach::internal::native
