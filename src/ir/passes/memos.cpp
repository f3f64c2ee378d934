// Memos: a function that makes two recursive calls on one path may repeat the same call exponentially often.
//
// Its whole cycle of the call graph is copied. In the copy, such a function first consults its memo. Calls into the
// cycle go through a *gate*, which chooses the original once the runtime has switched the memos off.
//
// A memo may be switched on again in the middle of a recursion that would never end without it. So the originals'
// recursive calls go through gates too, except for the last on each path: those alone cannot multiply.
#include <algorithm>
#include <map>

#include "ir/analysis.hpp"
#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// Mutually recursive functions with more blocks than this in total get no memo, which would compile them twice.
constexpr std::size_t max_copied_blocks = 1000;

/// Adds a function with the signature of `original`, and no blocks.
FunctionId add_like(Module& module, FunctionId original, std::string_view suffix) {
  const FunctionId id = module.add_copy(module.functions[original], suffix);
  module.functions[id].clear_body();
  return id;
}

/// Adds a function that looks its arguments up in `memo`. On a miss it calls `copy` and stores the result.
FunctionId add_lookup(Module& module, FunctionId copy, MemoId memo) {
  const FunctionId id = add_like(module, copy, "_lookup");
  Builder code(module.functions[id]);
  Operands arguments = code.parameters();
  const Operand known = code.define({.op = Op::memo_get, .id = memo, .arguments = arguments});
  const std::vector<BlockId> if_missing = code.branch({Exit::Kind::if_failed, {known}});
  code.move_to(if_missing[0]);
  const Operand result = code.define({.op = Op::call, .id = copy, .arguments = arguments});
  arguments.push_back(result);
  code.put({.op = Op::memo_put, .id = memo, .arguments = std::move(arguments)});
  code.return_value(result);

  code.move_to(if_missing[1]);
  code.return_value(known);
  return id;
}

/// Adds a function that calls `memoised` if one of `memos` is on, and otherwise `plain`.
FunctionId add_gate(Module& module, FunctionId plain, FunctionId memoised, std::span<const MemoId> memos) {
  const FunctionId id = add_like(module, plain, "_gate");
  module.functions[id].is_gate = true;
  Builder code(module.functions[id]);
  const auto return_call = [&](FunctionId callee) {
    code.return_value(code.define({.op = Op::call, .id = callee, .arguments = code.parameters()}));
  };
  for (const MemoId memo : memos) {
    const Operand is_on = code.define({.op = Op::memo_is_on, .id = memo});
    const std::vector<BlockId> if_off = code.branch({Exit::Kind::if_failed, {is_on}});
    code.move_to(if_off[1]);
    return_call(memoised);
    code.move_to(if_off[0]);
  }
  return_call(plain);
  sort_blocks(module.functions[id]);
  return id;
}

struct Memoised {
  FunctionId copy;
  FunctionId gate;
};

}  // namespace

void add_memos(Module& module, std::vector<std::uint32_t>& arities) {
  const CallComponents recursion(call_graph(module));
  const IdRange<FunctionId> originals = module.functions.ids();
  std::map<FunctionId, Memoised> memoised;
  for (const std::vector<FunctionId>& cycle : recursion.members) {
    std::size_t blocks = 0;
    for (const FunctionId id : cycle) blocks += module.functions[id].blocks.size();
    if (blocks > max_copied_blocks || arities.size() + cycle.size() > detail::max_memos) continue;
    std::map<FunctionId, MemoId> memo_of;
    std::vector<MemoId> memos;
    for (const FunctionId id : cycle) {
      if (most_recursive_calls(module, id, recursion) < 2) continue;
      memo_of[id] = memos.emplace_back(static_cast<MemoId>(arities.size()));
      arities.push_back(module.functions[id].arity());
    }
    if (memos.empty()) continue;
    for (const FunctionId id : cycle) {
      const FunctionId copy = module.add_copy(module.functions[id], "_memoised");
      module.functions[copy].serves_memo = true;
      const auto own = memo_of.find(id);
      memoised[id] = {copy, own == memo_of.end()
                                ? add_gate(module, id, copy, memos)
                                : add_gate(module, id, add_lookup(module, copy, own->second), {&own->second, 1})};
    }
  }

  const auto redirect = [&](FunctionId original, FunctionId caller) {
    IdVector<BlockId, Block>& blocks = module.functions[caller].blocks;
    IdVector<BlockId, bool> may_recur(blocks.size());  // From the start of the block on.
    for (const BlockId id : blocks.ids().reversed()) {
      Block& block = blocks[id];
      bool recurs_later = std::ranges::any_of(block.exit.targets, [&](BlockId target) { return may_recur[target]; });
      for (auto call = block.instructions.rbegin(); call != block.instructions.rend(); ++call) {
        if (call->op != Op::call || !memoised.contains(call->callee())) continue;
        const bool is_recursive = recursion.together(original, call->callee());
        if (is_recursive && !std::exchange(recurs_later, true) && caller == original) continue;
        // A recursive tail call skips the memo, so that it can still become a jump.
        const Memoised& callee = memoised[call->callee()];
        call->id = is_recursive && block.returns(*call->result) ? callee.copy : callee.gate;
      }
      may_recur[id] = recurs_later;
    }
  };
  for (const FunctionId id : originals) redirect(id, id);
  for (const auto& [id, each] : memoised) {
    redirect(id, each.copy);
    const std::optional<SymbolId> symbol = std::exchange(module.functions[id].symbol, std::nullopt);
    module.functions[each.gate].symbol = symbol;
    if (symbol) module.function_of[*symbol] = each.gate;
  }
}

}  // namespace pleach::internal::ir
