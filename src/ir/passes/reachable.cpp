// Drops unreachable functions. Most of a large specification may be libraries that the input terms never call.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// Returns, for each function, whether the symbols in `is_entry` reach it, by calls or through ground terms. Adds the
/// symbols of those ground terms to `is_entry`.
IdVector<FunctionId, bool> reached_from(const Module& module, std::vector<bool>& is_entry) {
  IdVector<FunctionId, bool> is_reached(module.functions.size());
  IdVector<GroundId, bool> is_used(module.program->grounds.size());
  std::vector<FunctionId> waiting;
  const auto reach = [&](FunctionId id) {
    if (!is_reached[id]) waiting.push_back(id);
    is_reached[id] = true;
  };
  const auto enter = [&](SymbolId symbol) {
    is_entry[symbol] = true;
    if (module.function_of[symbol]) reach(*module.function_of[symbol]);
  };
  for (SymbolId symbol = 0; symbol < is_entry.size(); ++symbol) {
    if (is_entry[symbol]) enter(symbol);
  }
  while (!waiting.empty()) {
    const Function& function = module.functions[waiting.back()];
    waiting.pop_back();
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.op == Op::call) reach(instruction.callee());
        if (instruction.op != Op::ground || is_used[instruction.ground()]) continue;
        is_used[instruction.ground()] = true;
        for (const FlatNode& node : module.ground(instruction.ground())) {
          if (node.kind == FlatNode::Kind::symbol) enter(node.value);
        }
      }
    }
  }
  return is_reached;
}

}  // namespace

std::size_t unreachable_size(const Module& module, std::vector<bool> is_entry) {
  const IdVector<FunctionId, bool> is_reached = reached_from(module, is_entry);
  std::size_t size = 0;
  for (const FunctionId id : is_reached.ids()) size += is_reached[id] ? 0 : size_of(module.functions[id]);
  return size;
}

std::vector<bool> drop_unreachable(Module& module, std::vector<bool> is_entry) {
  const IdVector<FunctionId, bool> is_reached = reached_from(module, is_entry);
  IdVector<FunctionId, std::optional<FunctionId>> new_id(is_reached.size());
  IdVector<FunctionId, Function> all = std::exchange(module.functions, {});
  module.loops.clear();
  for (const FunctionId id : all.ids()) {
    if (!is_reached[id]) continue;
    all[id].loop = module.loops.add({{module.functions.next_id()}});
    new_id[id] = module.functions.add(std::move(all[id]));
  }
  for (Function& function : module.functions) {
    for (Block& block : function.blocks) {
      for (Instruction& instruction : block.instructions) {
        if (instruction.op == Op::call) instruction.id = *new_id[instruction.callee()];
      }
    }
  }
  for (std::optional<FunctionId>& function : module.function_of) function = function ? new_id[*function] : std::nullopt;
  return is_entry;
}

}  // namespace pleach::internal::ir
