// Inlining: a small function that does not recur is put in the place of its call.
//
// The call itself costs little. The gain is that a term which one rule builds and the next takes apart is never built.
// It has a price where the callee has several results: they meet in a join, and a node that dies before a join cannot
// give its cell to one that is built after it.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

// In blocks and instructions.
constexpr std::size_t max_inlined_size = 30;
constexpr std::size_t max_size_with_one_call = 150;
constexpr std::size_t max_caller_size = 600;

struct Callee {
  std::size_t size = 0;
  std::size_t results = 0;
  std::size_t calls = 0;  // Of it.
  bool is_recursive = false;
};

bool builds_nodes(const Function& function) {
  return std::ranges::any_of(function.blocks, [](const Block& block) {
    return std::ranges::count(block.instructions, Op::build, &Instruction::op) > 0;
  });
}

/// Whether inlining might leave just `result`. A recursive call would then come last, and a runaway rule would spin
/// where as written it reaches the memory limit.
bool may_only_pass_on(const Function& callee, const Instruction& call, Operand result) {
  if (callee.blocks.size() > 1 && std::ranges::all_of(call.arguments, &Operand::is_var)) return false;
  return std::ranges::any_of(callee.blocks, [&](const Block& block) {
    if (block.exit.kind != Exit::Kind::result) return false;
    const Operand returned = block.exit.arguments[0];
    return returned.is_var() && returned.var() < callee.arity() && call.arguments[returned.var()] == result;
  });
}

/// Closes the gaps that simplifying has left. A caller would inherit them, and pass them on to its own callers.
void renumber_variables(Function& function) {
  std::vector<Var> numbers(function.var_count);
  function.var_count = 0;
  for (Var parameter = 0; parameter < function.arity(); ++parameter) numbers[parameter] = function.new_var();
  const auto renumber = [&](std::vector<Operand>& operands) {
    for (Operand& operand : operands) operand = operand.is_var() ? Operand::of_var(numbers[operand.var()]) : operand;
  };
  for (Block& block : function.blocks) {
    for (Instruction& instruction : block.instructions) {
      renumber(instruction.arguments);
      instruction.result = numbers[*instruction.result] = function.new_var();
    }
    renumber(block.exit.arguments);
  }
}

class Inliner {
 public:
  explicit Inliner(Module& module)
      : module_(module), graph_(call_graph(module)), recursion_(graph_), callees_(graph_.size()) {
    for (FunctionId id = 0; id < graph_.size(); ++id) {
      callees_[id].calls += module.functions[id].symbol ? 1U : 0U;
      for (const FunctionId callee : graph_[id]) {
        ++callees_[callee].calls;
        callees_[callee].is_recursive |= recursion_.together(id, callee);
      }
    }
  }

  void run(bool simplifies) {
    for (const std::vector<FunctionId>& cycle : recursion_.members) {
      for (const FunctionId id : cycle) {
        Function& function = module_.functions[id];
        if (inline_calls(id)) {
          straighten(function);
          if (simplifies) simplify(module_, function);
          renumber_variables(function);
        }
        callees_[id].size = size_of(function);
        callees_[id].results = static_cast<std::size_t>(std::ranges::count(
            function.blocks, Exit::Kind::result, [](const Block& block) { return block.exit.kind; }));
      }
    }
  }

 private:
  bool inline_calls(FunctionId id) {
    Function& function = module_.functions[id];
    std::size_t size = size_of(function);
    const bool may_join = !builds_nodes(function);
    bool has_inlined = false;
    std::vector<BlockId> waiting(function.blocks.size());
    for (BlockId block = 0; block < waiting.size(); ++block) waiting[block] = block;
    while (!waiting.empty()) {
      const BlockId at = waiting.back();
      waiting.pop_back();
      const Block& block = function.blocks[at];
      // A recursive call becomes a jump only from the block that returns.
      std::optional<Operand> recurred;
      for (std::size_t i = 0; i < block.instructions.size(); ++i) {
        const Instruction& call = block.instructions[i];
        if (call.op != Op::call) continue;
        if (recursion_.together(id, call.id)) recurred = Operand::of_var(*call.result);
        const Callee& callee = callees_[call.id];
        if (callee.is_recursive || size + callee.size > max_caller_size) continue;
        if (callee.size > (callee.calls == 1 ? max_size_with_one_call : max_inlined_size)) continue;
        const bool is_last = block.ends_with(call);
        const bool is_straight = module_.functions[call.id].blocks.size() == 1;
        if (!is_last && !is_straight && (recurred || (callee.results > 1 && !may_join))) continue;
        if (recurred && may_only_pass_on(module_.functions[call.id], call, *recurred)) continue;
        size += callee.size;
        waiting.push_back(splice(function, at, i));
        has_inlined = true;
        break;
      }
    }
    if (has_inlined) sort_blocks(function);
    return has_inlined;
  }

  /// Returns the block with what followed the call.
  BlockId splice(Function& function, BlockId at, std::size_t index) {
    Block& block = function.blocks[at];
    const auto place = block.instructions.begin() + static_cast<std::ptrdiff_t>(index);
    const Instruction call = *place;
    *place = {Op::parameter, call.result};
    block.has_chosen_rule |= block.exit.targets.empty();
    Block rest{{std::make_move_iterator(place), std::make_move_iterator(block.instructions.end())},
               std::move(block.exit),
               block.rule,
               block.has_chosen_rule};
    block.instructions.erase(place, block.instructions.end());

    const auto after = static_cast<BlockId>(function.blocks.size());
    block.exit = {Exit::Kind::go_to, call.arguments, {after + 1}};
    function.blocks.push_back(std::move(rest));
    append_body(function, module_.functions[call.id]);
    for (Block& each : std::span(function.blocks).subspan(after + 1)) {
      if (each.exit.kind == Exit::Kind::result)
        each.exit = {Exit::Kind::go_to, std::move(each.exit.arguments), {after}};
    }
    return after;
  }

  Module& module_;
  const Graph graph_;
  const Components recursion_;
  std::vector<Callee> callees_;
};

}  // namespace

void append_body(Function& function, const Function& callee) {
  const Var first_var = std::exchange(function.var_count, function.var_count + callee.var_count);
  const auto first_block = static_cast<BlockId>(function.blocks.size());
  const auto renumber = [&](std::vector<Operand>& operands) {
    for (Operand& operand : operands) operand = operand.is_var() ? Operand::of_var(first_var + operand.var()) : operand;
  };
  for (Block block : callee.blocks) {
    for (Instruction& instruction : block.instructions) {
      renumber(instruction.arguments);
      *instruction.result += first_var;
    }
    renumber(block.exit.arguments);
    for (BlockId& target : block.exit.targets) target += first_block;
    function.blocks.push_back(std::move(block));
  }
  std::vector<Instruction> parameters;
  for (Var parameter = 0; parameter < callee.arity(); ++parameter)
    parameters.push_back({Op::parameter, first_var + parameter});
  std::vector<Instruction>& entry = function.blocks[first_block].instructions;
  entry.insert(entry.begin(), parameters.begin(), parameters.end());
}

void inline_functions(Module& module, bool simplifies) { Inliner(module).run(simplifies); }

}  // namespace pleach::internal::ir
