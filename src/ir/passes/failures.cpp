// Failure pruning. Lowering tests each call for failure, and each failure for whether it is the abort of a `with`.
// Many strategies, such as `try(s)`, can neither fail nor abort, and needless tests keep their tail calls from looping.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

struct Outcomes {
  bool fails = false;
  bool aborts = false;

  bool operator==(const Outcomes&) const = default;
};

class Failures {
 public:
  explicit Failures(Module& module) : module_(module), outcomes_(module.functions.size()) {}

  void run() {
    const CallComponents recursion(call_graph(module_));
    for (const std::vector<FunctionId>& members : recursion.members) {
      // Iterate to the least fixed point, so that recursion alone does not count as a way to fail.
      for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const FunctionId id : members) {
          const Outcomes found = explore(module_.functions[id], false);
          has_changed |= std::exchange(outcomes_[id], found) != found;
        }
      }
      for (const FunctionId id : members) {
        Function& function = module_.functions[id];
        explore(function, true);
        merge_blocks(function);
        pass_on_last_calls(function, [&](FunctionId callee) { return recursion.together(id, callee); });
      }
    }
  }

 private:
  [[nodiscard]] Outcomes outcomes_of(const Instruction& instruction) const {
    switch (instruction.op) {
      case Op::call:
      case Op::all: return outcomes_[instruction.callee()];
      case Op::one:
      case Op::some: return {true, outcomes_[instruction.callee()].aborts};
      case Op::primitive: return {true, module_.may_abort[instruction.primitive()]};
      case Op::invoke: return {true, true};
      default: return {true, false};
    }
  }

  /// Returns whether the function can fail or abort, following only the branches that can be taken. With `prune`, also
  /// removes the other branches.
  Outcomes explore(Function& function, bool prune) const {
    const IdVector<Var, const Instruction*> definition = definitions(function);
    Outcomes result;
    // For each reachable block, the kinds of failure that may be in progress on entry to it.
    IdVector<BlockId, std::optional<Outcomes>> reached(function.blocks.size());
    constexpr Outcomes ordinary{.fails = true};
    reached[entry_block] = ordinary;
    for (const BlockId id : function.blocks.ids()) {
      if (!reached[id]) continue;
      Block& block = function.blocks[id];
      Exit& exit = block.exit;
      std::vector<std::optional<Outcomes>> edges(exit.targets.size(), ordinary);
      if (exit.kind == Exit::Kind::if_failed) {
        edges[0] = outcomes_of(*definition[exit.arguments[0].var()]);
        if (edges[0] == Outcomes()) edges[0].reset();
      } else if (exit.kind == Exit::Kind::if_aborting) {
        edges[0] = reached[id]->aborts ? std::optional(Outcomes{.aborts = true}) : std::nullopt;
        if (!reached[id]->fails) edges[1].reset();
      } else if (exit.kind == Exit::Kind::fail) {
        const bool aborts = std::ranges::count(block.instructions, Op::abort, &Instruction::op) > 0;
        result.fails |= !aborts && reached[id]->fails;
        result.aborts |= aborts || reached[id]->aborts;
      }
      for (std::size_t i = 0; i < edges.size(); ++i) {
        if (edges[i]) reached[exit.targets[i]] = edges[i];
      }
      if (prune && edges.size() == 2 && !(edges[0] && edges[1])) {
        exit = {.kind = Exit::Kind::go_to, .targets = {exit.targets[edges[0] ? 0 : 1]}};
      }
    }
    if (prune) sort_blocks(function);
    return result;
  }

  /// Removes the test for failure after each recursive tail call, so that the call can become a jump. A stack trace
  /// then shows the loop once, and not once for each iteration.
  template <typename Predicate>
  static void pass_on_last_calls(Function& function, const Predicate& is_recursive) {
    for (Block& block : function.blocks) {
      if (block.exit.kind != Exit::Kind::if_failed || block.instructions.empty()) continue;
      const Instruction& call = block.instructions.back();
      const Block& failure = function.blocks[block.exit.targets[0]];
      const Block& success = function.blocks[block.exit.targets[1]];
      if (call.op == Op::call && is_recursive(call.callee()) && failure.exit.kind == Exit::Kind::fail &&
          failure.instructions.size() == 1 && success.instructions.empty() && success.exit.kind == Exit::Kind::result &&
          success.exit.arguments == block.exit.arguments) {
        block.exit = success.exit;
      }
    }
    sort_blocks(function);
  }

  Module& module_;
  IdVector<FunctionId, Outcomes> outcomes_;
};

}  // namespace

void prune_failures(Module& module) { Failures(module).run(); }

}  // namespace pleach::internal::ir
