// Inlining: a small function is put in the place of its call. In each cycle of calls, one function is never inlined.
//
// The call itself costs little. The gain is that a term which one rule builds and the next takes apart is never built.
// There is a cost if the callee returns in several places: those paths meet in a join, and a node that dies before a
// join cannot give its cell to one that is built after it.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

// Limits on ir::size_of(): for any inlined callee, for one that is called only once, and for the caller.
constexpr std::size_t max_inlined_size = 30;
constexpr std::size_t max_size_with_one_call = 150;
constexpr std::size_t max_caller_size = 600;

struct Callee {
  std::size_t size = 0;
  std::size_t results = 0;  // How many of its blocks return.
  std::size_t calls = 0;    // How many places call it.
  bool breaks_cycle = false;
};

bool builds_nodes(const Function& function) {
  return std::ranges::any_of(function.blocks, [](const Block& block) {
    return std::ranges::count(block.instructions, Op::build, &Instruction::op) > 0;
  });
}

/// Whether inlining `callee` at `call` might leave only a return of its argument `result`, which comes from a recursive
/// call. The recursive call would then be a tail call, and a non-terminating rule would loop for ever instead of
/// reaching the memory limit.
bool may_only_pass_on(const Function& callee, const Instruction& call, Operand result) {
  if (callee.blocks.size() > 1 && std::ranges::all_of(call.arguments, &Operand::is_var)) return false;
  return std::ranges::any_of(callee.blocks, [&](const Block& block) {
    if (block.exit.kind != Exit::Kind::result) return false;
    const Operand returned = block.exit.arguments[0];
    return returned.is_var() && callee.is_parameter(returned.var()) &&
           call.arguments[index_of(returned.var())] == result;
  });
}

/// Numbers the variables densely again. Otherwise a caller that inlines this function inherits the unused numbers.
void renumber_variables(Function& function) {
  IdVector<Var, std::optional<Var>> numbers(std::exchange(function.var_count, 0));
  const auto renamed = [&](Var var) { return numbers[var] ? *numbers[var] : numbers[var].emplace(function.new_var()); };
  for (const Var parameter : function.parameters()) renamed(parameter);
  for (Block& block : function.blocks) rename_variables(block, renamed);
}

class Inliner {
 public:
  explicit Inliner(Module& module)
      : module_(module), graph_(call_graph(module)), recursion_(graph_), callees_(graph_.size()) {
    for (const std::vector<FunctionId>& called : graph_) {
      for (const FunctionId callee : called) ++callees_[callee].calls;
    }
  }

  void run(bool simplifies) {
    for (const FunctionId id : break_cycles()) {
      Function& function = module_.functions[id];
      if (inline_calls(id)) {
        merge_blocks(function);
        if (simplifies) simplify(module_, function);
        renumber_variables(function);
      }
      callees_[id].size = size_of(function);
      callees_[id].results = static_cast<std::size_t>(
          std::ranges::count(function.blocks, Exit::Kind::result, [](const Block& block) { return block.exit.kind; }));
    }
  }

 private:
  /// Chooses in each cycle a function that is never inlined: one that calls itself, or else the one with the most call
  /// sites. Returns all functions, each after those that it may inline.
  std::vector<FunctionId> break_cycles() {
    constexpr int max_rounds = 8;
    CallGraph graph = graph_;
    for (const FunctionId id : graph.ids()) callees_[id].breaks_cycle = std::ranges::count(graph[id], id) > 0;
    for (int round = 0;; ++round) {
      for (std::vector<FunctionId>& called : graph)
        std::erase_if(called, [&](FunctionId id) { return callees_[id].breaks_cycle; });
      std::vector<FunctionId> order;
      for (const std::vector<FunctionId>& cycle : CallComponents(graph).members) {
        order.push_back(std::ranges::max(cycle, {}, [&](FunctionId id) { return callees_[id].calls; }));
        if (cycle.size() == 1) continue;
        for (const FunctionId id : cycle) callees_[id].breaks_cycle = id == order.back() || round == max_rounds;
      }
      if (order.size() == graph.size()) return order;
    }
  }

  bool inline_calls(FunctionId id) {
    Function& function = module_.functions[id];
    std::size_t size = size_of(function);
    const bool may_join = !builds_nodes(function);
    bool has_inlined = false;
    std::vector<std::pair<BlockId, std::optional<Operand>>> waiting;
    for (const BlockId block : function.blocks.ids()) waiting.emplace_back(block, std::nullopt);
    while (!waiting.empty()) {
      // `latest_recursion` is the result of a recursive call earlier in the block, or in the one that it was split
      // from. That call can become a jump only if it stays in the block that returns, so a callee with branches is not
      // inlined between the call and the return.
      auto [at, latest_recursion] = waiting.back();
      waiting.pop_back();
      const Block& block = function.blocks[at];
      for (std::size_t i = 0; i < block.instructions.size(); ++i) {
        const Instruction& call = block.instructions[i];
        if (call.op != Op::call) continue;
        const std::optional<Operand> recurred = latest_recursion;
        if (recursion_.together(id, call.callee())) latest_recursion = Operand::of_var(*call.result);
        const Callee& callee = callees_[call.callee()];
        if (callee.breaks_cycle || size + callee.size > max_caller_size) continue;
        if (callee.size > (callee.calls == 1 ? max_size_with_one_call : max_inlined_size)) continue;
        const bool is_last = block.ends_with(call);
        const bool is_straight = module_.functions[call.callee()].blocks.size() == 1;
        if (!is_last && !is_straight && (latest_recursion || (callee.results > 1 && !may_join))) continue;
        if (recurred && may_only_pass_on(module_.functions[call.callee()], call, *recurred)) continue;
        size += callee.size;
        waiting.emplace_back(splice(function, at, i), latest_recursion);
        has_inlined = true;
        break;
      }
    }
    if (has_inlined) sort_blocks(function);
    return has_inlined;
  }

  /// Replaces the call at `index` in block `at` by its callee's body. Returns the block with the code after the call.
  BlockId splice(Function& function, BlockId at, std::size_t index) {
    Builder code(function);
    code.move_to(at);
    Block& block = code.block();
    block.is_committed |= block.exit.targets.empty();
    const Instruction call = block.instructions[index];
    block.instructions[index] = {Op::parameter, call.result};
    const BlockId rest = code.split_at(index);
    code.inline_body(module_.functions[call.callee()], call.arguments, rest);
    return rest;
  }

  Module& module_;
  const CallGraph graph_;
  const CallComponents recursion_;
  IdVector<FunctionId, Callee> callees_;
};

}  // namespace

void inline_functions(Module& module, bool simplifies) { Inliner(module).run(simplifies); }

}  // namespace pleach::internal::ir
