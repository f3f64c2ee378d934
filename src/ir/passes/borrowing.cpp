// Borrowing: a function that only looks at an argument leaves the counting to its caller.
//
// Every parameter starts out borrowed, and becomes owned when there is a gain in it: the function stores
// or returns it, hands it or a part of it to an owner, or could build in its cell.
//
// One case is a need rather than a gain. A jump leaves no frame behind that could drop anything, so a
// parameter that a jump gives a fresh term must own it.
#include <algorithm>
#include <bitset>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

class Inference {
 public:
  Inference(Module& module, Function& function)
      : module_(module),
        function_(function),
        roots_(roots(function)),
        definitions_(definitions(function)),
        is_immediate_(immediates(module, function)) {
    const Flow flow(function);
    using Arities = std::bitset<max_rule_arity + 1>;
    std::vector<Arities> built_below(function.blocks.size());  // In the blocks that each dominates, so far.
    for (BlockId id = 0; id < function.blocks.size(); ++id) {
      const Block& block = function.blocks[id];
      Arities builds;
      for (const Instruction& instruction : block.instructions) {
        const bool is_node = instruction.op == Op::build || instruction.op == Op::extend;
        if (is_node) builds[instruction.arguments.size()] = true;
        if (is_node || instruction.op == Op::successor || instruction.op == Op::update) {
          for_each_var(instruction.arguments, [&](Var var) { own(var); });
        }
        if (instruction.op == Op::all && instruction.arguments[0].is_var()) own(roots_[instruction.arguments[0].var()]);
      }
      if (block.exit.kind == Exit::Kind::result || block.exit.kind == Exit::Kind::go_to) {
        for_each_var(block.exit.arguments, [&](Var var) { own(var); });
      }
      for (BlockId at = id; at != 0 && (builds & ~built_below[at]).any(); at = flow.dominator(at)) {
        built_below[at] |= builds;
        for (const auto& [var, shape] : flow.revealed(at)) {
          if (shape.kind != Shape::Kind::node) continue;
          if (builds[module.program->symbols[static_cast<SymbolId>(shape.value)].arity]) own(roots_[var]);
        }
      }
    }
  }

  /// Takes in what callees own by now. Returns the functions whose parameters changed.
  std::vector<FunctionId> update(FunctionId self) {
    std::vector<FunctionId> changed;
    const auto hand_over = [&](FunctionId callee, const std::vector<Operand>& arguments, bool is_jump) {
      std::vector<bool>& owns = module_.functions[callee].owns;
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (!arguments[i].is_var() || is_immediate_[arguments[i].var()]) continue;
        const Var root = roots_[arguments[i].var()];
        if (owns[i] && own(root)) changed.push_back(self);
        if (!owns[i] && is_jump && !outlives_call(function_, root, definitions_[root])) {
          owns[i] = true;
          changed.push_back(callee);
        }
      }
    };
    for (const Block& block : function_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.op == Op::call) hand_over(instruction.id, instruction.arguments, false);
      }
      if (block.exit.kind == Exit::Kind::jump) hand_over(block.exit.callee, block.exit.arguments, true);
    }
    return changed;
  }

 private:
  /// True if `var` was a borrowed parameter until now.
  bool own(Var var) {
    if (var >= function_.arity() || function_.owns[var] || function_.is_pinned || is_immediate_[var]) return false;
    function_.owns[var] = true;
    return true;
  }

  Module& module_;
  Function& function_;
  std::vector<Var> roots_;
  std::vector<const Instruction*> definitions_;
  std::vector<bool> is_immediate_;
};

}  // namespace

void infer_borrowing(Module& module) {
  const Graph callees = call_graph(module);
  Graph callers(callees.size());
  std::vector<Inference> inferences;
  std::vector<FunctionId> waiting;
  for (FunctionId id = 0; id < callees.size(); ++id) {
    for (const FunctionId callee : callees[id]) callers[callee].push_back(id);
    if (!module.functions[id].is_pinned) module.functions[id].owns.assign(module.functions[id].arity(), false);
    inferences.emplace_back(module, module.functions[id]);
    waiting.push_back(id);
  }
  std::vector<bool> is_waiting(callees.size(), true);
  const auto revisit = [&](FunctionId id) {
    if (!is_waiting[id]) waiting.push_back(id);
    is_waiting[id] = true;
  };
  while (!waiting.empty()) {
    const FunctionId id = waiting.back();
    waiting.pop_back();
    is_waiting[id] = false;
    for (const FunctionId changed : inferences[id].update(id)) {
      revisit(changed);
      std::ranges::for_each(callers[changed], revisit);
    }
  }
}

}  // namespace pleach::internal::ir
