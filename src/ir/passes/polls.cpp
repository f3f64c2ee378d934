// Polls: the points where running code checks its stack, and lets the runtime stop or interrupt it.
//
// Every cycle needs one, placed after the match so that base cases skip it and an error can name the rule. Calls
// without a cycle can still nest deeply or multiply, so a function also polls if it reaches much code between polls.
// Returning from a deep recursion and traversing a term can take as long as a loop, so they poll too.
//
// Two kinds of cycle need no poll, and the C++ compiler does much better without one. A recursion over the digits of a
// word is short. A small loop that only walks down a term ends within a pass over memory, and each call of it polls.
#include <algorithm>

#include "ir/descent.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// The most work, counted in instructions and operands, that may run between two polls. Given the limits on a rule's
/// size, it keeps the frames that are pushed meanwhile within Stack::slack.
constexpr std::size_t max_unpolled_work = 20000;

/// The most work that may run without a poll after a recursive call returns. It is low because each frame on the stack
/// repeats that work.
constexpr std::size_t max_work_after_return = 500;

/// The most work in one iteration of a loop that walks down a term without polling.
constexpr std::size_t max_walking_work = 40;

/// What a call of such a loop counts as. No other function does so much work without a poll.
constexpr std::size_t walking_work = max_unpolled_work + 1;

/// The most constructors on a path through a packed term: one for each bit, and one for each level of nested sorts.
constexpr std::size_t max_packed_levels = 128;

template <typename CalleeWork>
std::size_t work_of(const Instruction& instruction, const CalleeWork& callee_work) {
  return 1 + instruction.arguments.size() +
         (instruction.op == Op::call || instruction.is_traversal() ? callee_work(instruction.callee()) : 0);
}

/// Sums work_of() along a function's longest path through a block that `is_required` accepts, or returns 0 if there is
/// none. A call adds the work that `callee_work` returns for its callee.
template <typename CalleeWork, typename Predicate>
std::size_t longest_path(const Function& function, const CalleeWork& callee_work, const Predicate& is_required) {
  IdVector<BlockId, std::size_t> any(function.blocks.size());
  IdVector<BlockId, std::optional<std::size_t>> through(function.blocks.size());
  for (const BlockId id : any.ids().reversed()) {
    const Block& block = function.blocks[id];
    std::size_t own = 0;
    for (const Instruction& instruction : block.instructions) own += work_of(instruction, callee_work);
    any[id] = own;
    for (const BlockId target : block.exit.targets) {
      any[id] = std::max(any[id], own + any[target]);
      if (through[target]) through[id] = std::max(through[id].value_or(0), own + *through[target]);
    }
    if (is_required(block)) through[id] = any[id];
  }
  return through[entry_block].value_or(0);
}

template <typename CalleeWork>
std::size_t longest_path(const Function& function, const CalleeWork& callee_work) {
  return longest_path(function, callee_work, [](const Block&) { return true; });
}

/// Whether the block is the body of a leap that lowers counters and raises none. Its loop must end, so it needs no
/// poll.
bool only_counts_down(const Block& block) {
  const auto count = [&](Op op) { return std::ranges::count(block.instructions, op, &Instruction::op); };
  return count(Op::count_down) > 0 && count(Op::successor) == 0;
}

/// If the functions of `cycle` recur at most once on each path, and only on the digits of a word, returns the most work
/// that a call of one can do.
template <typename CalleeWork>
std::optional<std::size_t> bounded_work(const Module& module, const std::vector<FunctionId>& cycle,
                                        const CallComponents& recursion, const CalleeWork& callee_work) {
  if (!module.relies_on_sorts() || descent_of(module, cycle) != Descent::bits) return std::nullopt;
  std::size_t work = 0;
  for (const FunctionId id : cycle) {
    if (most_recursive_calls(module, id, recursion) > 1) return std::nullopt;
    const auto recurs = [&](const Block& block) {
      return block.exit.kind == Exit::Kind::jump ||
             std::ranges::any_of(block.instructions, [&](const Instruction& each) {
               return each.op == Op::call && recursion.together(id, each.callee());
             });
    };
    // A base case runs only once, so it may itself call such a recursion.
    work += max_packed_levels * longest_path(module.functions[id], callee_work, recurs) +
            longest_path(module.functions[id], callee_work);
  }
  return work <= max_unpolled_work ? std::optional(work) : std::nullopt;
}

/// Whether `id` is a loop by itself that walks down a term, with a few instructions that allocate and call nothing.
bool only_walks(const Module& module, FunctionId id) {
  const Function& function = module.functions[id];
  if (module.program->has_strategies || module.loops[function.loop].members.size() > 1) return false;
  const auto is_simple = [](const Instruction& each) {
    return each.is_projection() || each.yields_immediate() || each.op == Op::retain;
  };
  const auto is_simple_block = [&](const Block& block) {
    return std::ranges::all_of(block.instructions, is_simple) &&
           (block.exit.kind != Exit::Kind::if_equal || block.exit.compares_words);
  };
  const auto jumps = [](const Block& block) { return block.exit.kind == Exit::Kind::jump; };
  return std::ranges::any_of(function.blocks, jumps) && std::ranges::all_of(function.blocks, is_simple_block) &&
         longest_path(function, [](FunctionId) { return 0U; }) <= max_walking_work &&
         descent_of(module, {&id, 1}) <= Descent::nodes;
}

/// Inserts one poll on each path, before the first jump, `invoke`, or call of a function that `needs_poll`.
template <typename Predicate>
void insert_polls(Function& function, const Predicate& needs_poll) {
  IdVector<BlockId, bool> has_polled(function.blocks.size(), true);
  has_polled[entry_block] = false;
  for (const BlockId id : function.blocks.ids()) {
    Block& block = function.blocks[id];
    if (has_polled[id]) continue;
    const auto call = std::ranges::find_if(block.instructions, [&](const Instruction& instruction) {
      return instruction.op == Op::invoke || (instruction.op == Op::call && needs_poll(instruction.callee()));
    });
    if (call != block.instructions.end() || (block.exit.kind == Exit::Kind::jump && !only_counts_down(block))) {
      block.instructions.insert(call, {Op::poll});
      continue;
    }
    for (const BlockId target : block.exit.targets) has_polled[target] = false;
  }
}

/// Inserts a poll before each traversal and each loop that only_walks(), since a term may have any number of children.
/// Also inserts one before a call if much work has been done since a recursive call returned.
template <typename CalleeWork>
void insert_later_polls(Function& function, const CalleeWork& callee_work) {
  // On entry to each block: the work since the latest call that may have recursed, or 0 if there has been no such call
  // since the last poll.
  IdVector<BlockId, std::size_t> on_entry(function.blocks.size());
  for (const BlockId id : function.blocks.ids()) {
    Block& block = function.blocks[id];
    std::size_t work = on_entry[id];
    std::vector<Instruction> polled;
    for (Instruction& each : block.instructions) {
      if (work > 0) work += work_of(each, callee_work);
      const bool walks = each.op == Op::call && callee_work(each.callee()) == walking_work;
      const bool is_due = each.is_traversal() || walks || (each.runs_code() && work > max_work_after_return);
      if (is_due && (polled.empty() || polled.back().op != Op::poll)) polled.push_back({Op::poll});
      if (!polled.empty() && polled.back().op == Op::poll) work = 0;
      if (each.keeps_frame || each.op == Op::invoke || each.is_traversal()) work = 1;
      polled.push_back(std::move(each));
    }
    block.instructions = std::move(polled);
    for (const BlockId target : block.exit.targets) on_entry[target] = std::max(on_entry[target], work);
  }
}

}  // namespace

void place_polls(Module& module, bool has_loops) {
  const CallGraph graph = call_graph(module);
  const CallComponents recursion(graph);
  IdVector<FunctionId, std::size_t> unpolled_work(module.functions.size());
  for (const std::vector<FunctionId>& members : recursion.members) {
    const auto callee_work = [&](FunctionId callee) {
      return recursion.together(members[0], callee) ? 0 : unpolled_work[callee];
    };
    const bool is_cycle = members.size() > 1 || std::ranges::count(graph[members[0]], members[0]) > 0;
    if (const auto work = is_cycle ? bounded_work(module, members, recursion, callee_work) : std::nullopt) {
      for (const FunctionId id : members) unpolled_work[id] = *work;
      continue;
    }
    if (only_walks(module, members[0])) {
      unpolled_work[members[0]] = walking_work;
      continue;
    }
    for (const FunctionId id : members) {
      Function& function = module.functions[id];
      for (Block& block : function.blocks) {
        for (Instruction& each : block.instructions) {
          // With `has_loops`, the tail calls that could recurse without bound have already become jumps.
          const bool needs_no_frame = has_loops && !module.program->has_strategies && block.ends_with(each);
          each.keeps_frame = each.op == Op::call && recursion.together(id, each.callee()) && !needs_no_frame;
        }
      }
      const std::size_t work = longest_path(function, callee_work);
      const bool is_heavy = work > max_unpolled_work;
      unpolled_work[id] = is_heavy ? 0 : work;
      // A gate's caller within the cycle has just polled.
      const auto recurs = [&](FunctionId callee) { return !function.is_gate && recursion.together(id, callee); };
      insert_polls(function, [&](FunctionId callee) { return is_heavy || recurs(callee); });
      insert_later_polls(function, callee_work);
    }
  }
}

}  // namespace pleach::internal::ir
