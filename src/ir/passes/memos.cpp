// Memos: a function that calls into its own cycle twice may make the same call exponentially often.
//
// Its cycle is copied. In the copy, such a function first asks its memo; the original stays as it was, and takes over
// when the memo has given up. So a memo that does not pay costs one test for each entry into the cycle.
#include <algorithm>
#include <map>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// A larger cycle is not worth compiling twice.
constexpr std::size_t max_copied_blocks = 1000;

bool recurs_twice(const Module& module, FunctionId id, const Components& recursion) {
  const std::vector<Block>& blocks = module.functions[id].blocks;
  std::vector<std::size_t> calls_from(blocks.size());
  for (std::size_t at = blocks.size(); at-- > 0;) {
    for (const BlockId target : blocks[at].exit.targets) calls_from[at] = std::max(calls_from[at], calls_from[target]);
    for (const Instruction& each : blocks[at].instructions) {
      calls_from[at] += each.op == Op::call && recursion.together(id, each.id) ? 1U : 0U;
    }
  }
  return calls_from[0] > 1;
}

FunctionId add_like(Module& module, FunctionId original, std::string_view ending) {
  const Function& model = module.functions[original];
  const FunctionId id = module.add_function(model.name + std::string(ending), model.first_rule, model.arity());
  module.functions[id].takes_word = module.functions[original].takes_word;
  module.functions[id].yields_word = module.functions[original].yields_word;
  return id;
}

FunctionId add_asker(Module& module, FunctionId plain, FunctionId copy, std::uint32_t memo) {
  const FunctionId id = add_like(module, plain, "_memo");
  Function& asker = module.functions[id];
  std::vector<Operand> arguments;
  for (Var parameter = 0; parameter < asker.arity(); ++parameter) arguments.push_back(Operand::of_var(parameter));
  const auto yielding = [&](Op op, std::uint32_t which, Exit::Kind kind, std::vector<BlockId> targets = {}) {
    const Var result = asker.new_var();
    const Instruction instruction{op, result, which, 0, op == Op::memo_is_on ? std::vector<Operand>() : arguments};
    return Block{{instruction}, {kind, {Operand::of_var(result)}, std::move(targets)}};
  };
  asker.blocks = {
      yielding(Op::memo_is_on, memo, Exit::Kind::if_failed, {1, 2}), yielding(Op::call, plain, Exit::Kind::result),
      yielding(Op::recall, memo, Exit::Kind::if_failed, {3, 4}), yielding(Op::call, copy, Exit::Kind::result)};
  arguments.push_back(asker.blocks[3].exit.arguments[0]);
  asker.blocks[3].instructions.push_back({.op = Op::remember, .id = memo, .arguments = arguments});
  asker.blocks.push_back({{}, {Exit::Kind::result, asker.blocks[2].exit.arguments}});
  return id;
}

struct Twin {
  FunctionId copy;
  FunctionId entry;  // The copy, or the function that asks its memo first.
};

bool is_returned(const Instruction& call, const Block& block) {
  return block.exit.kind == Exit::Kind::result && block.exit.arguments[0] == Operand::of_var(*call.result);
}

}  // namespace

void add_memos(Module& module, std::vector<std::uint32_t>& arities) {
  const Components recursion(call_graph(module));
  std::map<FunctionId, Twin> twins;
  for (const std::vector<FunctionId>& cycle : recursion.members) {
    std::size_t blocks = 0;
    for (const FunctionId id : cycle) blocks += module.functions[id].blocks.size();
    const auto branches = [&](FunctionId id) { return recurs_twice(module, id, recursion); };
    if (blocks > max_copied_blocks || std::ranges::none_of(cycle, branches)) continue;
    for (const FunctionId id : cycle) {
      const FunctionId copy = add_like(module, id, "_remembering");
      module.functions[copy].blocks = module.functions[id].blocks;
      module.functions[copy].var_count = module.functions[id].var_count;
      twins[id] = {copy, branches(id) ? add_asker(module, id, copy, static_cast<std::uint32_t>(arities.size())) : copy};
      if (twins[id].entry != copy) arities.push_back(module.functions[id].arity());
    }
  }

  const auto redirect = [&](FunctionId original, FunctionId caller) {
    for (Block& block : module.functions[caller].blocks) {
      for (Instruction& call : block.instructions) {
        if (call.op != Op::call || !twins.contains(call.id)) continue;
        const bool is_recursive = recursion.together(original, call.id);
        if (is_recursive && caller == original) continue;
        // A loop stays a loop.
        call.id = is_recursive && is_returned(call, block) ? twins[call.id].copy : twins[call.id].entry;
      }
    }
  };
  for (FunctionId id = 0; id < recursion.of.size(); ++id) redirect(id, id);
  for (const auto& [id, twin] : twins) {
    redirect(id, twin.copy);
    const std::optional<SymbolId> symbol = std::exchange(module.functions[id].symbol, std::nullopt);
    module.functions[twin.entry].symbol = symbol;
    if (symbol) module.function_of[*symbol] = twin.entry;
  }
}

}  // namespace pleach::internal::ir
