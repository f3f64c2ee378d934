// Sinking: a term is built where it is needed.
//
// Stratego passes several terms as a tuple. After inlining, the callee's match has read the parts directly, and
// the tuple is needed only for the trace of a failure, or in one branch of a choice.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

constexpr std::size_t max_copies = 8;

class Sinking {
 public:
  explicit Sinking(Function& function) : function_(function), users_(function.var_count) {
    for (const BlockId id : function.blocks.ids()) {
      for (const Instruction& instruction : function.blocks[id].instructions) note_use(instruction.arguments, id);
      note_use(function.blocks[id].exit.arguments, id);
    }
  }

  void run() {
    for (const BlockId id : function_.blocks.ids().reversed()) {
      std::vector<Instruction>& instructions = function_.blocks[id].instructions;
      for (std::size_t at = instructions.size(); at-- > 0;) {
        if (instructions[at].op != Op::build || !should_sink(*instructions[at].result, id)) continue;
        sink(instructions[at], id);
        instructions.erase(instructions.begin() + static_cast<std::ptrdiff_t>(at));
      }
    }
  }

 private:
  void note_use(const Operands& operands, BlockId block) {
    for_each_var(operands, [&](Var var) { users_[var].push_back(block); });
  }

  [[nodiscard]] std::vector<BlockId> using_blocks(Var var) const {
    std::vector<BlockId> blocks = users_[var];
    std::ranges::sort(blocks);
    blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
    return blocks;
  }

  /// Whether the `build` of `var` should move from the block `home` into the blocks that use it. Each of those gets a
  /// copy, so it moves only if no successful path would then build the term twice.
  [[nodiscard]] bool should_sink(Var var, BlockId home) const {
    if (users_[var].size() > 4 * max_copies) return false;
    const std::vector<BlockId> blocks = using_blocks(var);
    const auto succeeds = [&](BlockId id) { return function_.blocks[id].exit.kind != Exit::Kind::fail; };
    const auto is_leaf = [&](BlockId id) { return function_.blocks[id].exit.targets.empty(); };
    return blocks.size() <= max_copies && std::ranges::count(blocks, home) == 0 &&
           (std::ranges::count_if(blocks, succeeds) <= 1 || std::ranges::all_of(blocks, is_leaf));
  }

  void sink(const Instruction& build, BlockId home) {
    for_each_var(build.arguments, [&](Var var) {
      const auto use = std::find(users_[var].rbegin(), users_[var].rend(), home);
      users_[var].erase(std::next(use).base());
    });
    for (const BlockId id : using_blocks(*build.result)) {
      Block& block = function_.blocks[id];
      Instruction copy = build;
      copy.result = function_.new_var();
      const Operand old = Operand::of_var(*build.result);
      const Operand fresh = Operand::of_var(*copy.result);
      const auto first_use = std::ranges::find_if(
          block.instructions, [&](const Instruction& each) { return std::ranges::count(each.arguments, old) > 0; });
      for (auto each = first_use; each != block.instructions.end(); ++each)
        std::ranges::replace(each->arguments, old, fresh);
      std::ranges::replace(block.exit.arguments, old, fresh);
      note_use(copy.arguments, id);
      block.instructions.insert(first_use, std::move(copy));
    }
  }

  Function& function_;
  IdVector<Var, std::vector<BlockId>> users_;  // For each variable, the block of each of its uses.
};

}  // namespace

void sink_builds(Function& function) { Sinking(function).run(); }

}  // namespace pleach::internal::ir
