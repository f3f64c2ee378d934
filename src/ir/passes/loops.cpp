// Loops: tail recursion runs in constant stack, on every engine and with any C++ compiler.
//
// A call also counts as a tail call when only constructors are applied to its result. Those are then built before the
// call, with a hole for its result (tail recursion modulo constructor). A counter cannot have a hole, so the loop
// counts successors instead, and later wraps them around the next part of the result, even if that is a stuck call.
// Of a tuple, the first field may have such constructors, if the other fields are returned as the call returns them.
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

/// Whether the block returns each further result of the call at index `call` in the same place, and has no other use
/// for it. `returned` instructions for those must follow the call directly.
bool passes_on_fields(const Block& block, std::size_t call, const IdVector<Var, std::uint32_t>& uses) {
  const Operands& fields = block.exit.arguments;
  if (call + fields.size() > block.instructions.size()) return false;
  for (std::size_t i = 1; i < fields.size(); ++i) {
    const Instruction& each = block.instructions[call + i];
    if (each.op != Op::returned || fields[i] != Operand::of_var(*each.result) || uses[*each.result] > 1) return false;
  }
  return true;
}

/// Returns the Spine down to the block's last call whose callee `is_recursive` accepts. It is empty if there is none.
template <typename Predicate>
Spine find_spine(const Block& block, const IdVector<Var, std::uint32_t>& uses, bool through_constructors,
                 bool has_effects, const Predicate& is_recursive) {
  if (block.exit.kind != Exit::Kind::result || !block.exit.arguments[0].is_var()) return {};
  const std::size_t exit = block.instructions.size();
  boost::unordered_flat_map<Var, std::size_t> user{{block.exit.arguments[0].var(), exit}};
  for (std::size_t at = exit; at-- > 0;) {
    const Instruction& instruction = block.instructions[at];
    // Each `returned` instruction counts as a use of its call.
    const std::size_t expected_uses = instruction.op == Op::call ? block.exit.arguments.size() : 1;
    const bool is_on_spine =
        instruction.result && user.contains(*instruction.result) && uses[*instruction.result] == expected_uses;
    if (is_on_spine && instruction.op == Op::call && is_recursive(instruction.callee()) &&
        passes_on_fields(block, at, uses)) {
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
  std::vector<bool> on_spine(block.instructions.size());
  for (const std::size_t at : spine) on_spine[at] = true;
  // The further fields of a tuple pass through a jump by themselves.
  for (std::size_t i = 1; i < block.exit.arguments.size(); ++i) on_spine[spine.back() + i] = true;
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
