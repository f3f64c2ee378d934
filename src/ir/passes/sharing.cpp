// Sharing: a call that a rule repeats is made once.
//
// Rules have no `let`, so they repeat calls as a matter of course, and many a sort is exponential
// unless this is done. Since the rules of a symbol share one tree, a call made for one rule's
// condition is at hand for the next rule's too. So is a matched term that a right side spells out again.
//
// This walks the dominator tree, and forgets what a block taught when it leaves it.
#include <algorithm>
#include <map>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::ir {
namespace {

class Sharing {
 public:
  Sharing(const Module& module, Function& function)
      : module_(module), function_(function), flow_(function), known_(function.var_count) {
    for (Var var = 0; var < function.var_count; ++var) twin_.push_back(var);
  }

  void run() {
    std::vector<std::vector<BlockId>> dominated(function_.blocks.size());
    for (BlockId block = 1; block < function_.blocks.size(); ++block)
      dominated[flow_.dominator(block)].push_back(block);
    // Deciding a comparison changes a block's exit, which its targets still have to read.
    std::vector<std::pair<BlockId, bool>> decided;
    for (std::vector<std::pair<BlockId, Mark>> waiting{{0, {}}}; !waiting.empty();) {
      const auto [block, mark] = waiting.back();
      waiting.pop_back();
      forget_since(mark);
      learn_from_entry(block);
      if (const auto outcome = rewrite(function_.blocks[block])) decided.emplace_back(block, *outcome);
      for (const BlockId next : dominated[block]) {
        waiting.emplace_back(next, Mark{shelves_used_.size(), known_vars_.size(), outcomes_.size()});
      }
    }
    for (const auto& [block, equal] : decided) {
      Exit& exit = function_.blocks[block].exit;
      exit = {.kind = Exit::Kind::go_to, .targets = {exit.targets[equal ? 0 : 1]}};
    }
    sort_blocks(function_);
  }

 private:
  struct Value {
    std::vector<Operand> arguments;
    Var var;
  };
  using Shelf = std::vector<Value>;  // The values at hand for one operation.

  struct Outcome {
    std::vector<Operand> sides;
    bool equal;
  };

  struct Mark {
    std::size_t values;
    std::size_t known;
    std::size_t outcomes;
  };

  void forget_since(Mark mark) {
    for (; shelves_used_.size() > mark.values; shelves_used_.pop_back()) shelves_used_.back()->pop_back();
    for (; known_vars_.size() > mark.known; known_vars_.pop_back()) known_[known_vars_.back()].reset();
    outcomes_.resize(mark.outcomes);
  }

  void know(Var var, Word word) {
    if (known_[var]) return;
    known_[var] = word;
    known_vars_.push_back(var);
  }

  void learn_from_entry(BlockId block) {
    if (block == 0) return;
    for (const auto& [var, shape] : flow_.revealed(block)) {
      if (shape.kind == Shape::Kind::word) know(twin_[var], shape.value);
    }
    const Exit& exit = function_.blocks[flow_.dominator(block)].exit;
    if (!flow_.is_join(block) && exit.kind == Exit::Kind::if_equal) {
      outcomes_.push_back({exit.arguments, flow_.edge(block) == 0});
    }
  }

  [[nodiscard]] Operand simplest(Operand operand) const {
    if (!operand.is_var()) return operand;
    const Var var = twin_[operand.var()];
    return known_[var] ? Operand::of_word(*known_[var]) : Operand::of_var(var);
  }

  /// A term that is taken apart stays a variable, even where it is known to be an immediate.
  void simplify(std::vector<Operand>& operands, bool taken_apart) const {
    for (Operand& operand : operands) operand = taken_apart ? Operand::of_var(twin_[operand.var()]) : simplest(operand);
  }

  /// Compares now rather than by hashing, because more may have become known since a value was noted.
  [[nodiscard]] bool same(const std::vector<Operand>& a, const std::vector<Operand>& b) const {
    return std::ranges::equal(a, b, [&](Operand x, Operand y) { return simplest(x) == simplest(y); });
  }

  std::optional<Var> find(const Instruction& instruction) {
    const Shelf& shelf = shelves_[{instruction.op, instruction.id, instruction.amount}];
    for (auto value = shelf.rbegin(); value != shelf.rend(); ++value) {
      if (same(value->arguments, instruction.arguments)) return value->var;
    }
    return std::nullopt;
  }

  void note(const Instruction& instruction) {
    shelves_used_.push_back(&shelves_[{instruction.op, instruction.id, instruction.amount}]);
    shelves_used_.back()->push_back({instruction.arguments, *instruction.result});
  }

  /// Once all parts of a term have names, putting them together again gives that term. If its symbol has
  /// rules, it is a stuck call, and calling again would end the same way.
  void note_whole(const Instruction& part) {
    const Var whole = part.arguments[0].var();
    if (part.op == Op::predecessor) return note({Op::successor, whole, part.id, 1, {Operand::of_var(*part.result)}});
    if (part.amount + 1 < module_.program->symbols[part.id].arity) return;
    const std::optional<FunctionId> callee = module_.function_of[part.id];
    Instruction rebuild{callee ? Op::call : Op::build, whole, callee.value_or(part.id)};
    for (Instruction sibling{Op::field, {}, part.id, 0, part.arguments}; sibling.amount <= part.amount;
         ++sibling.amount) {
      rebuild.arguments.push_back(Operand::of_var(*find(sibling)));
    }
    note(rebuild);
  }

  /// False if the instruction is not needed.
  bool rewrite(Instruction& instruction) {
    std::vector<Operand>& arguments = instruction.arguments;
    simplify(arguments, instruction.is_projection());
    if (instruction.op == Op::successor && !arguments[0].is_var() &&
        detail::is_counter(arguments[0].word(), instruction.id)) {
      instruction = {
          Op::literal, instruction.result, 0, 0, {Operand::of_word(arguments[0].word() + detail::counter_step)}};
    }
    if (instruction.op == Op::literal) {
      know(*instruction.result, instruction.arguments[0].word());
      return true;
    }
    if (const auto earlier = find(instruction)) {
      twin_[*instruction.result] = *earlier;
      return false;
    }
    note(instruction);
    if (instruction.is_projection()) note_whole(instruction);
    return true;
  }

  /// Returns the outcome of the block's comparison, if that is known.
  std::optional<bool> rewrite(Block& block) {
    std::vector<Instruction> needed;
    for (Instruction& instruction : block.instructions) {
      if (rewrite(instruction)) needed.push_back(std::move(instruction));
    }
    block.instructions = std::move(needed);

    std::vector<Operand>& sides = block.exit.arguments;
    simplify(sides, block.exit.kind == Exit::Kind::select);
    if (block.exit.kind != Exit::Kind::if_equal) return std::nullopt;
    if (sides[0] == sides[1] || (!sides[0].is_var() && !sides[1].is_var())) return sides[0] == sides[1];
    for (const Outcome& outcome : outcomes_) {
      if (same(outcome.sides, sides)) return outcome.equal;
    }
    return std::nullopt;
  }

  const Module& module_;
  Function& function_;
  const Flow flow_;
  std::vector<Var> twin_;  // The earlier variable with the same value, or the variable itself.
  std::vector<std::optional<Word>> known_;
  std::vector<Var> known_vars_;
  std::map<std::tuple<Op, std::uint32_t, std::uint32_t>, Shelf> shelves_;
  std::vector<Shelf*> shelves_used_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

void share_values(const Module& module, Function& function) { Sharing(module, function).run(); }

}  // namespace pleach::ir
