// Memos: a function that makes two recursive calls on one path may repeat the same call exponentially often.
//
// Its whole cycle of the call graph is copied. In the copy, such a function first consults its memo. The original takes
// over when the runtime has switched the memo off, so a useless memo costs one test for each entry into the cycle.
#include <algorithm>
#include <map>

#include "ir/analysis.hpp"
#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// Mutually recursive functions with more blocks than this in total get no memo, which would compile them twice.
constexpr std::size_t max_copied_blocks = 1000;

/// Adds a function that looks its arguments up in `memo`. On a miss it calls `copy` and stores the result. If the memo
/// is switched off, it calls `plain`, the original function.
FunctionId add_memo_wrapper(Module& module, FunctionId plain, FunctionId copy, MemoId memo) {
  const FunctionId id = module.add_copy(plain, "_memo");
  module.functions[id].blocks.clear();
  module.functions[id].var_count = module.functions[id].arity();
  Builder code(module.functions[id]);
  Operands arguments = code.parameters();
  const Operand is_on = code.define({.op = Op::memo_is_on, .id = memo});
  const std::vector<BlockId> if_off = code.branch({Exit::Kind::if_failed, {is_on}});
  code.move_to(if_off[0]);
  code.return_value(code.define({.op = Op::call, .id = plain, .arguments = arguments}));

  code.move_to(if_off[1]);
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

struct Memoised {
  FunctionId copy;
  FunctionId entry;  // The function to call: the one from add_memo_wrapper() if there is one, and otherwise `copy`.
};

}  // namespace

void add_memos(Module& module, std::vector<std::uint32_t>& arities) {
  const CallComponents recursion(call_graph(module));
  const IdRange<FunctionId> originals = module.functions.ids();
  std::map<FunctionId, Memoised> memoised;
  for (const std::vector<FunctionId>& cycle : recursion.members) {
    std::size_t blocks = 0;
    for (const FunctionId id : cycle) blocks += module.functions[id].blocks.size();
    const auto branches = [&](FunctionId id) { return most_recursive_calls(module, id, recursion) > 1; };
    if (blocks > max_copied_blocks || std::ranges::none_of(cycle, branches)) continue;
    for (const FunctionId id : cycle) {
      const FunctionId copy = module.add_copy(id, "_memoised");
      memoised[id] = {copy,
                      branches(id) ? add_memo_wrapper(module, id, copy, static_cast<MemoId>(arities.size())) : copy};
      if (memoised[id].entry != copy) arities.push_back(module.functions[id].arity());
    }
  }

  const auto redirect = [&](FunctionId original, FunctionId caller) {
    for (Block& block : module.functions[caller].blocks) {
      for (Instruction& call : block.instructions) {
        if (call.op != Op::call || !memoised.contains(call.callee())) continue;
        const bool is_recursive = recursion.together(original, call.callee());
        if (is_recursive && caller == original) continue;
        // A recursive tail call skips the memo, so that it can still become a jump.
        const Memoised& callee = memoised[call.callee()];
        call.id = is_recursive && block.returns(*call.result) ? callee.copy : callee.entry;
      }
    }
  };
  for (const FunctionId id : originals) redirect(id, id);
  for (const auto& [id, each] : memoised) {
    redirect(id, each.copy);
    const std::optional<SymbolId> symbol = std::exchange(module.functions[id].symbol, std::nullopt);
    module.functions[each.entry].symbol = symbol;
    if (symbol) module.function_of[*symbol] = each.entry;
  }
}

}  // namespace pleach::internal::ir
