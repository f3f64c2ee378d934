#include "ir/hot_code.hpp"

#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// Whether the block takes less code than a call of the VM would.
bool is_trivial(const Block& block) {
  return block.instructions.size() <= (block.exit.kind == Exit::Kind::fail ? 1U : 0U) &&
         block.exit.targets.size() <= 1 && block.exit.kind != Exit::Kind::jump &&
         std::ranges::all_of(block.instructions, [](const Instruction& each) { return each.op == Op::trace; });
}

Function selected_blocks(const Function& whole, FunctionId id, const Selection& selection) {
  const IdVector<BlockId, std::vector<Var>> resumed = resumed_variables(whole);
  Function function = whole;
  IdVector<BlockId, bool> is_kept(function.blocks.size());
  for (const BlockId at : function.blocks.ids()) {
    Block& block = function.blocks[at];
    if (is_kept[at] || selection.has(id, at) || is_trivial(block)) {
      // The engines hold the steps of a leap in different forms, so the block that uses them stays with the leap.
      if (block.exit.kind == Exit::Kind::leap) is_kept[block.exit.targets[0]] = true;
      continue;
    }
    std::erase_if(block.instructions, [](const Instruction& each) { return each.op != Op::parameter; });
    block.exit = {.kind = Exit::Kind::interpret, .resumed = at};
    std::ranges::transform(resumed[at], std::back_inserter(block.exit.arguments), &Operand::of_var);
  }
  sort_blocks(function);
  return function;
}

}  // namespace

Selection Selection::whole(const Module& module) {
  Selection selection(module);
  for (const FunctionId id : module.functions.ids()) selection.add(id);
  return selection;
}

void Selection::add(FunctionId function, BlockId block) {
  if (has(function, block)) return;
  const IdVector<BlockId, Block>& all = module_.functions[function].blocks;
  blocks_[function].resize(all.size());
  blocks_[function][block] = true;
  size_ += 1 + all[block].instructions.size();
}

void Selection::add(FunctionId function) {
  for (const BlockId block : module_.functions[function].blocks.ids()) add(function, block);
}

bool Selection::is_whole() const { return size_ == size_of(module_); }

Module selected_code(const Selection& selection) {
  const Module& whole = selection.module();
  Module module{
      .program = whole.program, .functions = {}, .loops = whole.loops, .function_of = {}, .tables = whole.tables};
  module.functions.resize(whole.functions.size());
  std::vector<FunctionId> waiting;
  for (const FunctionId id : whole.functions.ids()) {
    if (selection.has(id)) waiting.push_back(id);
  }
  while (!waiting.empty()) {
    const FunctionId id = waiting.back();
    waiting.pop_back();
    if (!module.functions[id].blocks.empty()) continue;
    module.functions[id] = selected_blocks(whole.functions[id], id, selection);
    for (const Block& block : module.functions[id].blocks) {
      if (block.exit.kind == Exit::Kind::jump) waiting.push_back(block.exit.callee);
      for (const Instruction& each : block.instructions) {
        if (each.id.kind() == EntityId::Kind::function) waiting.push_back(each.callee());
      }
    }
  }
  for (Loop& loop : module.loops)
    std::erase_if(loop.members, [&](FunctionId id) { return module.functions[id].blocks.empty(); });
  return module;
}

IdVector<BlockId, std::vector<Var>> resumed_variables(const Function& function) {
  IdVector<BlockId, std::vector<Var>> variables = live_on_entry(function);
  variables[entry_block].clear();
  for (const Var parameter : function.parameters()) variables[entry_block].push_back(parameter);
  for (const BlockId id : function.blocks.ids())
    std::ranges::copy(parameters_of(function.blocks[id]), std::back_inserter(variables[id]));
  return variables;
}

}  // namespace pleach::internal::ir
