#include "engines/native/base_cases.hpp"

#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::native {
namespace {

using namespace ir;

constexpr std::size_t max_base_cases_size = 14;

/// Returns `function` with only its base cases. Its other cases call `id`.
std::optional<Function> base_cases_of(const Function& whole, FunctionId id, const CallComponents& recursion) {
  const Block& entry = whole.blocks[entry_block];
  if (!entry.instructions.empty() || entry.exit.kind != Exit::Kind::select || !entry.exit.is_exhaustive())
    return std::nullopt;
  const auto immediates = static_cast<std::size_t>(std::ranges::count_if(entry.exit.shapes, &Shape::is_immediate));
  if (immediates == 0 || entry.exit.shapes.back().kind != Shape::Kind::node) return std::nullopt;

  Function function = whole;
  Builder code(function);
  Exit& select = code.block().exit;
  select.shapes.resize(immediates + 1);
  select.targets.resize(immediates + 1);
  code.move_to(select.targets.back());
  code.block().instructions.clear();
  const Operand result = code.define({.op = Op::call, .id = id, .arguments = code.parameters(), .keeps_frame = true});
  code.return_value(result);
  sort_blocks(function);

  for (const Block& block : function.blocks) {
    const auto needs_loop = [&](const Instruction& each) {
      return each.op == Op::extend || each.op == Op::defer_successors ||
             (each.op == Op::call && recursion.together(id, each.callee()) && each.result != result.var());
    };
    if (block.exit.kind == Exit::Kind::jump || std::ranges::any_of(block.instructions, needs_loop)) return std::nullopt;
  }
  return size_of(function) <= max_base_cases_size ? std::optional(std::move(function)) : std::nullopt;
}

}  // namespace

void split_off_base_cases(Module& module) {
  const CallComponents recursion(call_graph(module));
  const IdRange<FunctionId> originals = module.functions.ids();
  IdVector<FunctionId, std::optional<FunctionId>> start_of(module.functions.size());
  for (const FunctionId id : originals) {
    const Function& whole = module.functions[id];
    bool recurs = false;
    for_each_instruction(whole, [&](const Instruction& each) { recurs |= each.keeps_frame; });
    std::optional<Function> start = recurs && !whole.serves_memo ? base_cases_of(whole, id, recursion) : std::nullopt;
    if (!start) continue;
    start_of[id] = module.add_copy(std::move(*start), "_start");
  }
  for (const FunctionId id : originals) {
    for (Block& block : module.functions[id].blocks) {
      for (Instruction& each : block.instructions) {
        if (each.op == Op::call) each.id = start_of[each.callee()].value_or(each.callee());
      }
    }
  }
}

}  // namespace pleach::internal::native
