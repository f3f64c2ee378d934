// Sharing: a call that a rule repeats is made once.
//
// Rules have no `let`, so they repeat calls as a matter of course, and many a sort is exponential
// unless this is done. Since the rules of a symbol share one tree, a call made for one rule's
// condition is at hand for the next rule's too. So is a matched term that a right side spells out again.
//
// After inlining, it also takes apart what has just been built, and takes only the branch that such a term selects.
//
// This walks the dominator tree, and forgets what a block taught when it leaves it.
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
        made_by_(function.var_count) {
    for (Var var = 0; var < function.var_count; ++var) twin_.push_back(var);
  }

  bool run() {
    std::vector<std::vector<BlockId>> dominated(function_.blocks.size());
    for (BlockId block = 1; block < function_.blocks.size(); ++block)
      dominated[flow_.dominator(block)].push_back(block);
    // Deciding a test changes a block's exit, which its targets still have to read.
    std::vector<std::pair<BlockId, BlockId>> decided;
    for (std::vector<std::pair<BlockId, Mark>> waiting{{0, {}}}; !waiting.empty();) {
      const auto [block, mark] = waiting.back();
      waiting.pop_back();
      forget_since(mark);
      learn_from_entry(block);
      const std::optional<std::size_t> edge = rewrite(function_.blocks[block]);
      if (edge) decided.emplace_back(block, function_.blocks[block].exit.targets[*edge]);
      for (const BlockId next : dominated[block]) {
        if (edge && next != decided.back().second && !flow_.is_join(next)) continue;
        waiting.emplace_back(next, Mark{shelves_used_.size(), known_vars_.size(), outcomes_.size()});
      }
    }
    for (const auto& [block, target] : decided)
      function_.blocks[block].exit = {.kind = Exit::Kind::go_to, .targets = {target}};
    sort_blocks(function_);
    return !decided.empty();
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

  void know(Var var, Shape shape) {
    if (known_[var]) return;
    known_[var] = shape;
    known_vars_.push_back(var);
  }

  void learn_from_entry(BlockId block) {
    if (block == 0) return;
    for (const auto& [var, shape] : flow_.revealed(block)) {
      // A successor may yet turn out to be a certain numeral.
      if (shape.kind != Shape::Kind::successor) know(twin_[var], shape);
    }
    const Exit& exit = function_.blocks[flow_.dominator(block)].exit;
    if (!flow_.is_join(block) && exit.kind == Exit::Kind::if_equal) {
      outcomes_.push_back({exit.arguments, flow_.edge(block) == 0});
    }
  }

  [[nodiscard]] Operand simplest(Operand operand) const {
    if (!operand.is_var()) return operand;
    const Var var = twin_[operand.var()];
    return known_[var] && known_[var]->kind == Shape::Kind::word ? Operand::of_word(known_[var]->value)
                                                                 : Operand::of_var(var);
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
    const SymbolTable& symbols = module_.program->symbols;
    if (part.id >= symbols.size() || part.amount + 1 < symbols[part.id].arity) return;
    const std::optional<FunctionId> callee = module_.function_of[part.id];
    if (!callee && module_.program->defines(part.id)) return;
    Instruction rebuild{callee                  ? Op::call
                        : part.op == Op::unpack ? Op::pack
                                                : Op::build,
                        whole, callee.value_or(part.id)};
    for (Instruction sibling{part.op, {}, part.id, 0, part.arguments}; sibling.amount <= part.amount;
         ++sibling.amount) {
      const std::optional<Var> name = find(sibling);
      if (!name) return;
      rebuild.arguments.push_back(Operand::of_var(*name));
    }
    note(rebuild);
  }

  /// The part that `instruction` takes out of a term that was made here.
  [[nodiscard]] std::optional<Operand> part_of(const Instruction& instruction, const Instruction& maker) const {
    if (instruction.op == Op::predecessor)
      return maker.op == Op::successor && maker.amount == 1 ? std::optional(maker.arguments[0]) : std::nullopt;
    if (maker.op == Op::successor) return std::nullopt;
    if (maker.id == instruction.id) return maker.arguments[instruction.amount];
    if (instruction.id < module_.program->symbols.size()) return std::nullopt;
    return Operand::of_word(module_.packings[instruction.id].fields[0].taken_from(module_.packings[maker.id].base));
  }

  /// Its result, if the arguments tell.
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
    const bool is_counter = !words.empty() && detail::is_counter(words[0], instruction.id);
    Word word = detail::no_term;
    if (instruction.op == Op::literal) word = words[0];
    if (instruction.op == Op::pack) word = module_.packings[instruction.id].pack(words);
    if (instruction.op == Op::unpack)
      word = module_.packings[instruction.id].fields[instruction.amount].taken_from(words[0]);
    if (instruction.op == Op::look_up) word = module_.tables[instruction.id].at(words);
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

  /// False if the instruction is not needed.
  bool rewrite(Instruction& instruction) {
    if (instruction.op == Op::parameter) return true;
    const Var result = *instruction.result;
    simplify(instruction.arguments, takes_apart(instruction));
    const std::optional<Operand> value = folded(instruction);
    if (value && !value->is_var()) {
      instruction = {Op::literal, result, 0, 0, {*value}};
      know(result, {Shape::Kind::word, value->word()});
      return true;
    }
    if (const auto earlier = value ? value->var() : find(instruction)) {
      twin_[result] = *earlier;
      return false;
    }
    note(instruction);
    if (takes_apart(instruction)) note_whole(instruction);
    if (instruction.op == Op::build) know(result, {Shape::Kind::node, instruction.id});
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
    if (known_[subject])
      return known_[subject]->kind == Shape::Kind::word ? edge_for(exit, known_[subject]->value)
                                                        : edge_of(*known_[subject]);
    if (!made_by_[subject]) return std::nullopt;
    // The words that a packed term is tested for are constants.
    const Instruction& maker = *made_by_[subject];
    if (maker.op == Op::pack) return shapes.size();
    const auto may_fit = [&](Shape shape) {
      return shape.kind == Shape::Kind::word && detail::is_counter(shape.value, maker.id) &&
             detail::count_of(shape.value) > 0;
    };
    return std::ranges::any_of(shapes, may_fit) ? std::nullopt
                                                : std::optional(edge_of({Shape::Kind::successor, maker.id}));
  }

  /// Returns the edge that the block's test takes, if that is known.
  std::optional<std::size_t> rewrite(Block& block) {
    std::vector<Instruction> needed;
    for (Instruction& instruction : block.instructions) {
      if (rewrite(instruction)) needed.push_back(std::move(instruction));
    }
    block.instructions = std::move(needed);

    std::vector<Operand>& sides = block.exit.arguments;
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
  std::vector<Var> twin_;  // The earlier variable with the same value, or the variable itself.
  std::vector<std::optional<Shape>> known_;
  std::vector<std::optional<Instruction>> made_by_;  // For what is built or packed.
  std::vector<Var> known_vars_;
  std::map<std::tuple<Op, std::uint32_t, std::uint32_t>, Shelf> shelves_;
  std::vector<Shelf*> shelves_used_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

bool share_values(const Module& module, Function& function) { return Sharing(module, function).run(); }

void simplify(const Module& module, Function& function) {
  constexpr int max_rounds = 8;
  for (int round = 0; share_values(module, function) && round < max_rounds; ++round) straighten(function);
  straighten(function);
  tidy(function);
}

}  // namespace pleach::internal::ir
