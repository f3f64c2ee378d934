// Sharing: common subexpression elimination, so that a call which a rule repeats is made once.
//
// Rules have no `let`, so they often repeat calls, and many sorting functions would otherwise take exponential time.
// Since the rules of a symbol share one tree, the result of a call in one rule's condition is available to the next
// rule too. So is a matched term that a right side builds again.
//
// The pass also folds constants. After inlining, that replaces a field of a term that has just been built by the value
// put there, and a select on such a term by the branch that it takes.
//
// It walks the dominator tree, and forgets what it has learnt in a block when it leaves that block's subtree.
#include <algorithm>
#include <map>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

class Sharing {
 public:
  Sharing(const Module& module, Function& function)
      : module_(module),
        function_(function),
        flow_(function),
        known_(function.var_count),
        made_by_(function.var_count),
        is_operand_(function.var_count) {
    for (const Var var : function.vars()) leader_.push_back(var);
  }

  /// Simplifies the function once. Returns whether it replaced any branch by a `go_to`.
  bool run() {
    IdVector<BlockId, std::vector<BlockId>> dominated(function_.blocks.size());
    for (const BlockId block : function_.blocks.ids().without_first())
      dominated[flow_.dominator(block)].push_back(block);
    // Blocks whose branch is known, each with the target taken. The branches are replaced only at the end, since
    // learn_from_entry() still has to read them.
    std::vector<std::pair<BlockId, BlockId>> decided;
    for (std::vector<std::pair<BlockId, Mark>> waiting{{entry_block, {}}}; !waiting.empty();) {
      const auto [block, mark] = waiting.back();
      waiting.pop_back();
      forget_since(mark);
      learn_from_entry(block);
      const std::optional<std::size_t> edge = rewrite(function_.blocks[block]);
      if (edge) decided.emplace_back(block, function_.blocks[block].exit.targets[*edge]);
      for (const BlockId next : dominated[block]) {
        if (edge && next != decided.back().second && !flow_.is_join(next)) continue;
        waiting.emplace_back(next, Mark{available_log_.size(), known_vars_.size(), outcomes_.size()});
      }
    }
    for (const auto& [block, target] : decided)
      function_.blocks[block].exit = {.kind = Exit::Kind::go_to, .targets = {target}};
    sort_blocks(function_);
    return !decided.empty();
  }

 private:
  struct Value {
    Operands arguments;
    Var var;
  };
  using Available = std::vector<Value>;  // The results computed so far by instructions with one op, id and amount.

  struct Outcome {
    Operands sides;
    bool equal;
  };

  struct Mark {
    std::size_t values;
    std::size_t known;
    std::size_t outcomes;
  };

  void forget_since(Mark mark) {
    for (; available_log_.size() > mark.values; available_log_.pop_back()) available_log_.back()->pop_back();
    for (; known_vars_.size() > mark.known; known_vars_.pop_back()) known_[known_vars_.back()].reset();
    outcomes_.resize(mark.outcomes);
  }

  void know(Var var, Shape shape) {
    if (known_[var]) return;
    known_[var] = shape;
    known_vars_.push_back(var);
  }

  void learn_from_entry(BlockId block) {
    if (block == entry_block) return;
    for (const auto& [var, shape] : flow_.revealed(block)) {
      // Do not record that a variable is s(x): only its first shape is kept, and a later test may find the exact
      // numeral.
      if (shape.kind != Shape::Kind::successor) know(leader_[var], shape);
    }
    const Exit& exit = function_.blocks[flow_.dominator(block)].exit;
    if (!flow_.is_join(block) && exit.kind == Exit::Kind::if_equal) {
      outcomes_.push_back({exit.arguments, flow_.edge(block) == 0});
    }
  }

  [[nodiscard]] Operand simplest(Operand operand) const {
    if (!operand.is_var()) return operand;
    const Var var = leader_[operand.var()];
    return known_[var] && known_[var]->kind == Shape::Kind::word ? Operand::of_word(known_[var]->value)
                                                                 : Operand::of_var(var);
  }

  /// Replaces each operand by the constant or the earlier variable that it equals. With `taken_apart` it never uses a
  /// constant, because `field`, `select` and the like need a variable.
  void simplify(Operands& operands, bool taken_apart) const {
    for (Operand& operand : operands)
      operand = taken_apart ? Operand::of_var(leader_[operand.var()]) : simplest(operand);
  }

  /// Whether two lists of operands have the same values. They are compared on demand and not hashed, because a variable
  /// may since have become a known constant.
  [[nodiscard]] bool same(const Operands& a, const Operands& b) const {
    return std::ranges::equal(a, b, [&](Operand x, Operand y) { return simplest(x) == simplest(y); });
  }

  std::optional<Var> find(const Instruction& instruction) {
    // The first use of a variable repeats nothing. Without this test, a deep term would take quadratic time.
    for (const Operand argument : instruction.arguments) {
      if (const Operand value = simplest(argument); value.is_var() && !is_operand_[value.var()]) return std::nullopt;
    }
    const Available& available = available_[{instruction.op, instruction.id, instruction.amount}];
    for (auto value = available.rbegin(); value != available.rend(); ++value) {
      // The operand of `returned` stands for a call, and different calls may have equal first results.
      const bool is_same = instruction.op == Op::returned ? value->arguments == instruction.arguments
                                                          : same(value->arguments, instruction.arguments);
      if (is_same) return value->var;
    }
    return std::nullopt;
  }

  void note(const Instruction& instruction) {
    for (const Operand argument : instruction.arguments) {
      if (argument.is_var()) is_operand_[leader_[argument.var()]] = true;
    }
    available_log_.push_back(&available_[{instruction.op, instruction.id, instruction.amount}]);
    available_log_.back()->push_back({instruction.arguments, *instruction.result});
  }

  /// `part` loads an argument of a term. If all arguments are now loaded, records that rebuilding the term from them
  /// gives the term itself. If its symbol has rules, the term is a stuck call, and making that call again gives it too.
  void note_whole(const Instruction& part) {
    const Var whole = part.arguments[0].var();
    if (part.op == Op::predecessor) return note({Op::successor, whole, part.id, 1, {Operand::of_var(*part.result)}});
    const SymbolId symbol = part.symbol();
    if (part.amount + 1 < module_.program->symbols[symbol].arity) return;
    const std::optional<FunctionId> callee = module_.function_of[symbol];
    if (!callee && module_.program->defines(symbol)) return;
    Instruction rebuild = callee ? Instruction{Op::call, whole, *callee}
                                 : Instruction{part.op == Op::unpack ? Op::pack : Op::build, whole, part.id};
    for (Instruction sibling{part.op, {}, part.id, 0, part.arguments}; sibling.amount <= part.amount;
         ++sibling.amount) {
      const std::optional<Var> name = find(sibling);
      if (!name) return;
      rebuild.arguments.push_back(Operand::of_var(*name));
    }
    note(rebuild);
  }

  /// `instruction` takes a part out of the term that `maker` built. Returns that part, if it is known.
  static std::optional<Operand> part_of(const Instruction& instruction, const Instruction& maker) {
    if (instruction.op == Op::predecessor)
      return maker.op == Op::successor && maker.amount == 1 ? std::optional(maker.arguments[0]) : std::nullopt;
    if (maker.op == Op::successor || maker.id != instruction.id) return std::nullopt;
    return maker.arguments[instruction.amount];
  }

  /// The result of the instruction, if it follows from what is known of the operands.
  [[nodiscard]] std::optional<Operand> folded(const Instruction& instruction) const {
    std::vector<Word> words;
    for (const Operand argument : instruction.arguments) {
      if (const Operand known = simplest(argument); !known.is_var()) words.push_back(known.word());
    }
    if (words.size() < instruction.arguments.size()) {
      const std::optional<Instruction>& maker =
          takes_apart(instruction) ? made_by_[instruction.arguments[0].var()] : std::nullopt;
      return maker ? part_of(instruction, *maker) : std::nullopt;
    }
    const bool is_counter = (instruction.op == Op::predecessor || instruction.op == Op::successor) &&
                            detail::is_counter(words[0], instruction.family());
    Word word = detail::no_term;
    if (instruction.op == Op::literal) word = words[0];
    if (instruction.packs()) word = module_.packing_by(instruction).pack(words);
    if (instruction.unpacks()) word = module_.bits_taken_by(instruction).taken_from(words[0]);
    if (instruction.op == Op::table_get) word = module_.tables[instruction.table()].at(words);
    if (instruction.op == Op::predecessor && is_counter && detail::count_of(words[0]) > 0)
      word = words[0] - detail::counter_step;
    if (instruction.op == Op::successor && is_counter &&
        detail::count_of(words[0]) + instruction.amount <= detail::max_count) {
      word = words[0] + instruction.amount * detail::counter_step;
    }
    return word == detail::no_term ? std::nullopt : std::optional(Operand::of_word(word));
  }

  static bool takes_apart(const Instruction& instruction) {
    return instruction.is_projection() || instruction.op == Op::unpack;
  }

  /// Simplifies an instruction. Returns false if an earlier variable already has its value.
  bool rewrite(Instruction& instruction) {
    if (instruction.op == Op::parameter) return true;
    const Var result = *instruction.result;
    simplify(instruction.arguments, takes_apart(instruction) || instruction.op == Op::returned);
    const std::optional<Operand> value = folded(instruction);
    if (value && !value->is_var()) {
      instruction = {Op::literal, result, {}, 0, {*value}};
      know(result, {Shape::Kind::word, value->word()});
      return true;
    }
    if (const auto earlier = value ? value->var() : find(instruction)) {
      leader_[result] = *earlier;
      return false;
    }
    note(instruction);
    if (takes_apart(instruction)) note_whole(instruction);
    if (instruction.op == Op::build) know(result, {Shape::Kind::node, instruction.symbol()});
    if (instruction.op == Op::build || instruction.op == Op::pack || instruction.op == Op::successor)
      made_by_[result] = instruction;
    return true;
  }

  [[nodiscard]] std::optional<std::size_t> decide_select(const Exit& exit) const {
    const Var subject = exit.arguments[0].var();
    const std::span<const Shape> shapes = exit.tested_shapes();
    const auto edge_of = [&](Shape shape) {
      return static_cast<std::size_t>(std::ranges::find(shapes, shape) - shapes.begin());
    };
    if (known_[subject] && known_[subject]->kind != Shape::Kind::word) return edge_of(*known_[subject]);
    if (known_[subject]) {
      const std::size_t edge = edge_for(exit, known_[subject]->value);
      // On a path that is never taken, a wrapper's constant may stand for the term that it wraps. That is no node.
      const bool is_impossible = edge < exit.shapes.size() && exit.shapes[edge].kind == Shape::Kind::node;
      return is_impossible ? std::nullopt : std::optional(edge);
    }
    if (!made_by_[subject]) return std::nullopt;
    const Instruction& maker = *made_by_[subject];
    if (maker.op == Op::pack) return edge_for_packed(exit, module_.packing(maker.symbol()).base);
    const auto may_fit = [&](Shape shape) {
      return shape.kind == Shape::Kind::word && detail::is_counter(shape.value, maker.family()) &&
             detail::count_of(shape.value) > 0;
    };
    return std::ranges::any_of(shapes, may_fit) ? std::nullopt
                                                : std::optional(edge_of({Shape::Kind::successor, maker.family()}));
  }

  /// Simplifies a block's instructions and exit. Returns the index of the target that the exit takes, if that is known.
  std::optional<std::size_t> rewrite(Block& block) {
    std::vector<Instruction> needed;
    for (Instruction& instruction : block.instructions) {
      if (rewrite(instruction)) needed.push_back(std::move(instruction));
    }
    block.instructions = std::move(needed);

    Operands& sides = block.exit.arguments;
    simplify(sides, block.exit.kind == Exit::Kind::select);
    if (block.exit.kind == Exit::Kind::select) return decide_select(block.exit);
    if (block.exit.kind != Exit::Kind::if_equal) return std::nullopt;
    if (sides[0] == sides[1] || (!sides[0].is_var() && !sides[1].is_var())) return sides[0] == sides[1] ? 0 : 1;
    for (const Outcome& outcome : outcomes_) {
      if (same(outcome.sides, sides)) return outcome.equal ? 0 : 1;
    }
    return std::nullopt;
  }

  const Module& module_;
  Function& function_;
  const Flow flow_;
  IdVector<Var, Var> leader_;  // The earlier variable with the same value, or the variable itself.
  IdVector<Var, std::optional<Shape>> known_;
  IdVector<Var, std::optional<Instruction>> made_by_;  // The `build`, `pack` or `successor` that defines the variable.
  IdVector<Var, bool> is_operand_;  // Whether a value in `available_` has ever had the variable as an operand.
  std::vector<Var> known_vars_;     // The undo log of `known_`.
  std::map<std::tuple<Op, EntityId, std::uint32_t>, Available> available_;
  std::vector<Available*> available_log_;  // The undo log of `available_`.
  std::vector<Outcome> outcomes_;
};

}  // namespace

void simplify(const Module& module, Function& function) {
  constexpr int max_rounds = 8;
  for (int round = 0; Sharing(module, function).run() && round < max_rounds; ++round) merge_blocks(function);
  merge_blocks(function);
  remove_dead_code(function);
}

}  // namespace pleach::internal::ir
