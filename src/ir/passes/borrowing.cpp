// Borrowing: a function that only inspects an argument leaves its reference counting to the caller.
//
// Every parameter starts out borrowed, and becomes owned when that is faster: the function stores or returns it, passes
// it or a part of it to a parameter that is owned, or could reuse its cell. A parameter that is *lent* (see
// lending.cpp) stays borrowed in those cases.
//
// In one case ownership is required. A jump leaves no frame behind that could drop anything, so a parameter must be
// owned if some jump passes it a term that the jumping function owns.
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
    // For each block, the arities of the nodes that are built in the blocks it dominates.
    IdVector<BlockId, Arities> built_below(function.blocks.size());
    for (const BlockId id : function.blocks.ids()) {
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
      // If a test above this block matched a node of an arity that the block builds, its cell can be reused. So own the
      // parameter that the node came from.
      for (BlockId at = id; at != entry_block && (builds & ~built_below[at]).any(); at = flow.dominator(at)) {
        built_below[at] |= builds;
        for (const auto& [var, shape] : flow.revealed(at)) {
          if (shape.kind != Shape::Kind::node) continue;
          if (builds[module.program->symbols[static_cast<SymbolId>(shape.value)].arity]) own(roots_[var]);
        }
      }
    }
  }

  /// Propagates ownership across the calls and jumps of this function, whose id is `self`. Returns the functions that
  /// now own more parameters.
  std::vector<FunctionId> update(FunctionId self) {
    std::vector<FunctionId> changed;
    const auto hand_over = [&](FunctionId callee, const Operands& arguments, bool is_jump) {
      IdVector<Var, bool>& owns = module_.functions[callee].owns;
      for (const Var parameter : owns.ids()) {
        const Operand argument = arguments[index_of(parameter)];
        if (!argument.is_var() || is_immediate_[argument.var()]) continue;
        const Var root = roots_[argument.var()];
        if (owns[parameter] && own(root)) changed.push_back(self);
        if (!owns[parameter] && is_jump && !outlives_call(function_, root, definitions_[root])) {
          owns[parameter] = true;
          changed.push_back(callee);
        }
      }
    };
    for (const Block& block : function_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.op == Op::call) hand_over(instruction.callee(), instruction.arguments, false);
      }
      if (block.exit.kind == Exit::Kind::jump) hand_over(block.exit.callee, block.exit.arguments, true);
    }
    return changed;
  }

 private:
  /// Makes `var` owned if it is a borrowed parameter that may be a node. Returns whether that changed anything.
  bool own(Var var) {
    if (!function_.is_parameter(var) || function_.owns[var] || function_.has_fixed_ownership || is_immediate_[var])
      return false;
    if (index_of(var) < max_lent_parameters && (function_.lent >> index_of(var) & 1U) != 0) return false;
    function_.owns[var] = true;
    return true;
  }

  Module& module_;
  Function& function_;
  IdVector<Var, Var> roots_;
  IdVector<Var, const Instruction*> definitions_;
  IdVector<Var, bool> is_immediate_;
};

}  // namespace

void infer_borrowing(Module& module) {
  const CallGraph callees = call_graph(module);
  CallGraph callers(callees.size());
  IdVector<FunctionId, Inference> inferences;
  std::vector<FunctionId> waiting;
  for (const FunctionId id : callees.ids()) {
    for (const FunctionId callee : callees[id]) callers[callee].push_back(id);
    if (!module.functions[id].has_fixed_ownership)
      module.functions[id].owns.assign(module.functions[id].arity(), false);
    inferences.emplace_back(module, module.functions[id]);
    waiting.push_back(id);
  }
  IdVector<FunctionId, bool> is_waiting(callees.size(), true);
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
