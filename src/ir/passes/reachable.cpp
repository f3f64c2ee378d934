// Most of a large specification may be libraries that the terms at hand never reach.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// What those `entries`, and the ground terms that they use, can call. `is_entry` gains the symbols in such terms.
std::vector<bool> reached_from(const Module& module, std::vector<bool>& is_entry) {
  std::vector<bool> is_reached(module.functions.size());
  std::vector<bool> is_used(module.program->grounds.size());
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
        if (instruction.op == Op::call) reach(instruction.id);
        if (instruction.op != Op::ground || is_used[instruction.id]) continue;
        is_used[instruction.id] = true;
        for (const FlatNode& node : module.program->grounds[instruction.id]) {
          if (node.kind == FlatNode::Kind::symbol) enter(node.value);
        }
      }
    }
  }
  return is_reached;
}

}  // namespace

std::size_t size_beyond(const Module& module, std::vector<bool> is_entry) {
  const std::vector<bool> is_reached = reached_from(module, is_entry);
  std::size_t size = 0;
  for (FunctionId id = 0; id < is_reached.size(); ++id) size += is_reached[id] ? 0 : size_of(module.functions[id]);
  return size;
}

std::vector<bool> drop_unreachable(Module& module, std::vector<bool> is_entry) {
  const std::vector<bool> is_reached = reached_from(module, is_entry);
  std::vector<std::optional<FunctionId>> new_id(is_reached.size());
  module.loops.clear();
  for (std::vector<Function> all = std::exchange(module.functions, {}); Function & function : all) {
    const auto id = static_cast<std::size_t>(&function - all.data());
    if (!is_reached[id]) continue;
    new_id[id] = function.loop = static_cast<FunctionId>(module.functions.size());
    module.loops.push_back({{function.loop}});
    module.functions.push_back(std::move(function));
  }
  for (Function& function : module.functions) {
    for (Block& block : function.blocks) {
      for (Instruction& instruction : block.instructions) {
        if (instruction.op == Op::call) instruction.id = *new_id[instruction.id];
      }
    }
  }
  for (std::optional<FunctionId>& function : module.function_of) function = function ? new_id[*function] : std::nullopt;
  return is_entry;
}

}  // namespace pleach::internal::ir
