// Loops: tail recursion runs in constant stack, on every engine and with any C++ compiler.
//
// A call also counts as a tail call when only constructors are applied to its result. Those are then built before the
// call, with a hole for its result (tail recursion modulo constructor). A counter cannot have a hole, so the loop
// counts successors instead, and later wraps them around the next part of the result, even if that is a stuck call.
//
// Rewrite rules have no effects, so moving the call after its siblings changes no result. In a strategy, the call moves
// only past builds and reads. A call that can fail is followed by a test, so no loop fails with a hole in its result.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// The indices of the instructions from a block's result down to a call: the constructors around the call, outermost
/// first, and then the call. For cons(x, f(y)), they are those of `cons` and of `f`.
using Spine = std::vector<std::size_t>;

struct Candidate {
  FunctionId function;
  BlockId block;
  FunctionId callee;
  Spine spine;
};

/// If the block returns the fields of a tuple just as its last call returns them, returns the index of that call.
std::optional<std::size_t> call_of_tuple(const Block& block) {
  const Operands& fields = block.exit.arguments;
  if (block.instructions.size() < fields.size()) return std::nullopt;
  const std::size_t call = block.instructions.size() - fields.size();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Instruction& each = block.instructions[call + i];
    if (each.op != (i == 0 ? Op::call : Op::returned) || fields[i] != Operand::of_var(*each.result))
      return std::nullopt;
  }
  return call;
}

/// Returns the Spine down to the block's last call whose callee `is_recursive` accepts. It is empty if there is none.
template <typename Predicate>
Spine find_spine(const Block& block, const IdVector<Var, std::uint32_t>& uses, bool through_constructors,
                 bool has_effects, const Predicate& is_recursive) {
  if (block.exit.kind != Exit::Kind::result || !block.exit.arguments[0].is_var()) return {};
  if (block.exit.arguments.size() > 1) {
    const std::optional<std::size_t> call = call_of_tuple(block);
    return call && is_recursive(block.instructions[*call].callee()) ? Spine{*call} : Spine();
  }
  const std::size_t exit = block.instructions.size();
  boost::unordered_flat_map<Var, std::size_t> user{{block.exit.arguments[0].var(), exit}};
  for (std::size_t at = exit; at-- > 0;) {
    const Instruction& instruction = block.instructions[at];
    const bool is_on_spine = instruction.result && user.contains(*instruction.result) && uses[*instruction.result] == 1;
    if (is_on_spine && instruction.op == Op::call && is_recursive(instruction.callee())) {
      Spine spine;
      for (; at != exit; at = user[*block.instructions[at].result]) spine.push_back(at);
      std::reverse(spine.begin(), spine.end());
      return spine;
    }
    if (has_effects && instruction.op != Op::build && instruction.op != Op::field && instruction.op != Op::ground)
      break;
    if (is_on_spine && through_constructors && (instruction.op == Op::build || instruction.op == Op::successor)) {
      for_each_var(instruction.arguments, [&](Var var) { user[var] = at; });
    }
  }
  return {};
}

/// Records in `loop` which family of numerals the successors on `spine` belong to. Returns false if the loop would then
/// have two families, since it keeps only one count of deferred successors.
bool fits(const Block& block, const Spine& spine, Loop& loop) {
  std::optional<FamilyId> family = loop.deferred_family;
  for (const std::size_t at : spine) {
    const Instruction& instruction = block.instructions[at];
    if (instruction.op != Op::successor) continue;
    if (family && *family != instruction.family()) return false;
    family = instruction.family();
  }
  loop.deferred_family = family;
  return true;
}

void turn_into_jump(Block& block, const Spine& spine, Loop& loop) {
  // The fields of a tuple pass through a jump by themselves.
  std::vector<bool> on_spine(block.instructions.size() + 1 - block.exit.arguments.size());
  for (const std::size_t at : spine) on_spine[at] = true;
  std::vector<Instruction> instructions;
  for (std::size_t at = 0; at < on_spine.size(); ++at) {
    if (!on_spine[at]) instructions.push_back(std::move(block.instructions[at]));
  }
  for (std::size_t level = 0; level + 1 < spine.size(); ++level) {
    Instruction& outer = block.instructions[spine[level]];
    if (outer.op == Op::successor) {
      instructions.push_back({.op = Op::defer_successors, .amount = outer.amount});
      continue;
    }
    const auto slot = std::ranges::find(outer.arguments, Operand::of_var(*block.instructions[spine[level + 1]].result));
    *slot = Operand::blank();
    const auto index = static_cast<std::uint32_t>(slot - outer.arguments.begin());
    instructions.push_back(
        {.op = Op::extend, .id = outer.id, .amount = index, .arguments = std::move(outer.arguments)});
    loop.extends = true;
  }
  Instruction& call = block.instructions[spine.back()];
  block.exit = {.kind = Exit::Kind::jump, .arguments = std::move(call.arguments), .callee = call.callee()};
  block.instructions = std::move(instructions);
}

}  // namespace

void form_loops(Module& module, bool through_constructors) {
  const CallComponents recursion(call_graph(module));
  std::vector<Candidate> candidates;
  CallGraph last_calls(module.functions.size());
  for (const FunctionId id : module.functions.ids()) {
    const Function& function = module.functions[id];
    const IdVector<Var, std::uint32_t> uses = use_counts(function);
    for (const BlockId block : function.blocks.ids()) {
      Spine spine = find_spine(
          function.blocks[block], uses, through_constructors, module.program->has_strategies, [&](FunctionId callee) {
            return recursion.together(id, callee) && module.functions[callee].tuple == function.tuple;
          });
      if (spine.empty()) continue;
      last_calls[id].push_back(function.blocks[block].instructions[spine.back()].callee());
      candidates.push_back({id, block, last_calls[id].back(), std::move(spine)});
    }
  }

  // A tail call that lies on no cycle of tail calls cannot make the stack grow without bound, so it stays a call.
  const CallComponents loops(last_calls);
  module.loops.clear();
  for (const std::vector<FunctionId>& members : loops.members) {
    const LoopId loop = module.loops.add({members});
    for (const FunctionId member : members) module.functions[member].loop = loop;
  }
  for (const Candidate& candidate : candidates) {
    Block& block = module.functions[candidate.function].blocks[candidate.block];
    Loop& loop = module.loops[module.functions[candidate.function].loop];
    if (loops.together(candidate.function, candidate.callee) && fits(block, candidate.spine, loop)) {
      turn_into_jump(block, candidate.spine, loop);
    }
  }
}

}  // namespace pleach::internal::ir
