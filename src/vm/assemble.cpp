#include <algorithm>
#include <initializer_list>
#include <pleach/detail/strategies.hpp>

#include "ir/analysis.hpp"
#include "vm/bytecode.hpp"

namespace pleach::vm {
namespace {

using namespace ir;

/// Up to this many cases are tried in turn.
constexpr std::size_t few_cases = 3;

/// A key of a select, and the block that it leads to.
using Case = std::pair<Word, BlockId>;

class Assembler {
 public:
  explicit Assembler(const Module& module) : module_(module), symbols_(module.program->symbols) {}

  Bytecode run() && {
    put(Opcode::halt, {});
    for (const Function& function : module_.functions) assemble(function);
    for (const std::size_t at : calls_) code_[at] = entries_[code_[at]];
    return {std::move(code_), std::move(entries_), most_arguments_};
  }

 private:
  void assemble(const Function& function) {
    function_ = &function;
    entries_.push_back(code_.size());
    registers_.assign(function.var_count, 0);
    frame_size_ = frame::first_parameter;
    for (Var parameter = 0; parameter < function.arity(); ++parameter) define(parameter);

    // Every path to a join writes its parameters, so they get their registers where those paths part.
    std::vector<std::vector<Var>> parameters_below(function.blocks.size());
    if (module_.program->has_strategies) {
      const Flow flow(function);
      for (BlockId id = 1; id < function.blocks.size(); ++id) {
        for (const Var var : parameters_of(function.blocks[id])) parameters_below[flow.dominator(id)].push_back(var);
      }
    }

    // Branches reuse each other's registers, so a frame is only as large as its own path needs.
    std::vector<Word> frame_size_on_entry(function.blocks.size(), frame_size_);
    std::vector<Word> starts;
    for (const Block& block : function.blocks) {
      frame_size_ = frame_size_on_entry[starts.size()];
      starts.push_back(code_.size());
      next_block_ = static_cast<BlockId>(starts.size());
      rule_ = function.rule_at(block);
      for (const Instruction& instruction : block.instructions) assemble(instruction);
      for (const Var parameter : parameters_below[next_block_ - 1]) define(parameter);
      assemble(block.exit);
      for (const BlockId target : block.exit.targets) {
        frame_size_on_entry[target] = std::max(frame_size_on_entry[target], frame_size_);
      }
    }
    for (const std::size_t at : std::exchange(branches_, {})) code_[at] = starts[code_[at]];
  }

  Word new_register() { return std::exchange(frame_size_, frame_size_ + sizeof(Word)); }
  Word new_registers(std::size_t count) { return (frame_size_ += count * sizeof(Word)) - sizeof(Word); }
  Word define(Var var) { return registers_[var] = new_register(); }
  [[nodiscard]] Word value(Operand operand) const {
    return operand.is_var() ? registers_[operand.var()] : operand.word();
  }
  [[nodiscard]] const Loop& loop() const { return module_.loops[function_->loop]; }

  void put(Opcode opcode, std::initializer_list<Word> operands) {
    code_.push_back(static_cast<Word>(opcode));
    code_.insert(code_.end(), operands);
  }

  void put_values(std::span<const Operand> operands) {
    most_arguments_ = std::max(most_arguments_, operands.size());
    code_.push_back(operands.size());
    for (const Operand operand : operands) code_.push_back(value(operand));
  }

  void put_target(BlockId block) {
    branches_.push_back(code_.size());
    code_.push_back(block);
  }

  void put_callee(FunctionId callee) {
    calls_.push_back(code_.size());
    code_.push_back(callee);
  }

  void put_build(Word into, const Instruction& instruction) {
    const Word tag = detail::make_tag(instruction.id, static_cast<detail::Half>(instruction.arguments.size()));
    put(instruction.cell ? Opcode::rebuild : Opcode::build, {into, tag});
    if (instruction.cell) code_.push_back(registers_[*instruction.cell]);
    put_values(instruction.arguments);
  }

  /// The value with the successors that the loop owes round it.
  Word paid(Word term) {
    if (!loop().owes) return term;
    const Word wrapped = new_register();
    put(Opcode::pay, {wrapped, term, *loop().owes, rule_});
    return wrapped;
  }

  void put_call(Word result, FunctionId callee, std::span<const Operand> arguments) {
    put(Opcode::call, {result});
    put_callee(callee);
    code_.push_back(frame_size_);
    put_values(arguments);
  }

  void put_traversal(const Instruction& instruction) {
    const bool is_all = instruction.op == Op::all;
    const WalkKind kind = is_all ? WalkKind::all : instruction.op == Op::one ? WalkKind::one : WalkKind::some;
    const Word child = registers_[*instruction.result];
    const Word size_before = frame_size_;
    const Word walk = new_registers(sizeof(detail::Walk) / sizeof(Word));
    std::vector<Operand> arguments = instruction.arguments;
    if (!is_all && arguments[0].is_var()) put(Opcode::keep, {value(arguments[0])});
    put(Opcode::start_walk, {walk, value(arguments[0])});
    const std::size_t next = code_.size();
    put(Opcode::next_child, {walk, child, is_all ? 1U : 0U, 0});
    arguments[0] = Operand::of_var(*instruction.result);
    put_call(child, instruction.id, arguments);
    put(Opcode::put_child, {walk, child, static_cast<Word>(kind), next});
    code_[next + 4] = code_.size();
    put(Opcode::end_walk, {child, walk, is_all ? 0U : 1U});
    frame_size_ = size_before;
  }

  void assemble(const Instruction& instruction) {
    if (instruction.op == Op::parameter) return;
    const auto argument = [&](std::size_t i) {
      return i < instruction.arguments.size() ? value(instruction.arguments[i]) : 0;
    };
    const Word result = instruction.result ? define(*instruction.result) : 0;
    switch (instruction.op) {
      case Op::literal: return put(Opcode::move, {result, argument(0)});
      case Op::field: return put(Opcode::field, {result, argument(0), instruction.amount});
      case Op::predecessor: return put(Opcode::predecessor, {result, argument(0)});
      case Op::ground: return put(Opcode::ground, {result, instruction.id, rule_, frame_size_});
      case Op::count_down: return put(Opcode::count_down, {result, argument(0), argument(1), instruction.amount});
      case Op::unbound: return put(Opcode::unbound, {rule_});
      case Op::build:
      case Op::stuck: return put_build(result, instruction);
      case Op::successor:
        return put(Opcode::successor, {result, argument(0), argument(1), instruction.amount, instruction.id, rule_});
      case Op::call: return put_call(result, instruction.id, instruction.arguments);
      case Op::memo_is_on: return put(Opcode::memo_is_on, {result, instruction.id});
      case Op::recall: put(Opcode::recall, {result, instruction.id}); return put_values(instruction.arguments);
      case Op::remember: put(Opcode::remember, {instruction.id}); return put_values(instruction.arguments);
      case Op::closure:
        put(Opcode::closure, {result, new_registers(1 + instruction.arguments.size())});
        put_callee(instruction.id);
        return put_values(instruction.arguments);
      case Op::captured: return put(Opcode::captured, {result, argument(0), instruction.amount});
      case Op::invoke: put(Opcode::invoke, {result, frame_size_}); return put_values(instruction.arguments);
      case Op::primitive: put(Opcode::primitive, {result, instruction.id}); return put_values(instruction.arguments);
      case Op::update:
        put(Opcode::update, {result, argument(0)});
        return put_values(std::span(instruction.arguments).subspan(1));
      case Op::all:
      case Op::one:
      case Op::some: return put_traversal(instruction);
      case Op::slot: return put(Opcode::open_slot, {result, new_register()});
      case Op::close: return put(Opcode::close_slot, {argument(0)});
      case Op::load: return put(Opcode::load, {result, argument(0), argument(1)});
      case Op::store: return put(Opcode::store, {argument(0), argument(1)});
      case Op::trace: return put(Opcode::trace, {instruction.id, argument(0)});
      case Op::abort: return put(Opcode::abort, {instruction.id, argument(0)});
      case Op::parameter:
      case Op::hold: return;
      case Op::extend: {
        const Word node = new_register();
        put_build(node, instruction);
        return put(Opcode::link, {paid(node), node, instruction.amount});
      }
      case Op::owe: return put(Opcode::owe, {argument(0), instruction.amount, rule_});
      case Op::poll: return put(Opcode::poll, {rule_});
      case Op::keep: return put(Opcode::keep, {argument(0)});
      case Op::drop: return put(Opcode::drop, {argument(0)});
      case Op::peel: return put(Opcode::peel, {argument(0)});
      case Op::release:
        put(Opcode::release, {argument(0), result, instruction.arguments.size() - 1});
        for (const Operand slot : std::span(instruction.arguments).subspan(1)) code_.push_back(slot.is_var() ? 1 : 0);
        return;
    }
  }

  void assemble(const Exit& exit) {
    switch (exit.kind) {
      case Exit::Kind::result: return put(Opcode::result, {paid(value(exit.arguments[0]))});
      case Exit::Kind::jump:
        put(Opcode::jump, {});
        put_callee(exit.callee);
        return put_values(exit.arguments);
      case Exit::Kind::fail: return put(Opcode::fail, {});
      case Exit::Kind::go_to: put_moves(exit); break;
      case Exit::Kind::if_failed:
        put(Opcode::if_failed, {value(exit.arguments[0])});
        put_target(exit.targets[0]);
        break;
      case Exit::Kind::if_aborting:
        put(Opcode::if_aborting, {});
        put_target(exit.targets[0]);
        break;
      case Exit::Kind::select: put_select(exit); break;
      case Exit::Kind::if_equal:
        put(Opcode::if_equal, {value(exit.arguments[0]), value(exit.arguments[1])});
        put_target(exit.targets[0]);
        break;
      case Exit::Kind::leap:
        put(Opcode::leap, {define(exit.steps)});
        put_target(exit.targets[1]);
        code_.push_back(exit.bounds.size());
        for (std::size_t i = 0; i < exit.bounds.size(); ++i) {
          const Bound& bound = exit.bounds[i];
          code_.insert(code_.end(), {value(exit.arguments[i]), bound.family, bound.floor, bound.stride});
        }
        return go_to(exit.targets[0]);
    }
    go_to(exit.targets.back());
  }

  void put_moves(const Exit& exit) {
    if (exit.arguments.empty()) return;
    const std::vector<Var> parameters = parameters_of(function_->blocks[exit.targets[0]]);
    for (std::size_t i = 0; i < parameters.size(); ++i)
      put(Opcode::move, {registers_[parameters[i]], value(exit.arguments[i])});
  }

  void go_to(BlockId target) {
    if (target == next_block_) return;
    put(Opcode::go_to, {});
    put_target(target);
  }

  void put_select(const Exit& exit) {
    const Word subject = value(exit.arguments[0]);
    for (const WordGroup& group : word_groups(exit)) {
      std::vector<Case> cases;
      for (const std::size_t i : group.cases) cases.emplace_back(exit.shapes[i].value, exit.targets[i]);
      const Word leaf = exit.sees_through_boxes ? new_register() : subject;
      if (exit.sees_through_boxes) put(Opcode::unbox, {leaf, subject});
      put_words(leaf, std::move(cases), group.shift);
    }
    std::vector<Case> nodes;
    for (std::size_t i = 0; i < exit.shapes.size(); ++i) {
      const Shape shape = exit.shapes[i];
      if (shape.kind == Shape::Kind::node) nodes.emplace_back(shape.value, exit.targets[i]);
      if (shape.kind != Shape::Kind::successor) continue;
      put(Opcode::if_successor, {subject, shape.value, symbols_.numerals()[shape.value].successor});
      put_target(exit.targets[i]);
    }
    std::ranges::sort(nodes);
    if (!suits_table(nodes, 0)) return put_each(Opcode::if_symbol, subject, nodes);
    put(Opcode::symbol_table, {subject, nodes[0].first});
    put_table(nodes, 0);
  }

  void put_words(Word subject, std::vector<Case> cases, unsigned shift) {
    std::ranges::sort(cases);
    if (cases.size() <= few_cases) return put_each(Opcode::if_word, subject, cases);
    if (suits_table(cases, shift)) {
      put(Opcode::word_table, {subject, cases[0].first, shift});
      return put_table(cases, shift);
    }
    put(Opcode::word_search, {subject, cases.size()});
    for (const auto& [key, target] : cases) code_.push_back(key);
    for (const auto& [key, target] : cases) put_target(target);
  }

  void put_each(Opcode test, Word subject, const std::vector<Case>& cases) {
    for (const auto& [key, target] : cases) {
      put(test, {subject, key});
      put_target(target);
    }
  }

  static bool suits_table(const std::vector<Case>& sorted, unsigned shift) {
    return sorted.size() > few_cases && (sorted.back().first - sorted[0].first) >> shift < 16 * sorted.size();
  }

  void put_table(const std::vector<Case>& sorted, unsigned shift) {
    code_.push_back(((sorted.back().first - sorted[0].first) >> shift) + 1);
    const std::size_t start = code_.size();
    for (const auto& [key, target] : sorted) {
      code_.resize(start + ((key - sorted[0].first) >> shift));
      put_target(target);
    }
  }

  const Module& module_;
  const SymbolTable& symbols_;
  std::vector<Word> code_;
  std::vector<Word> entries_;
  std::size_t most_arguments_ = 0;
  std::vector<std::size_t> calls_;     // Places that hold a function's number until its entry is known.
  std::vector<std::size_t> branches_;  // Likewise for a block.

  const Function* function_ = nullptr;
  std::vector<Word> registers_;
  Word frame_size_ = 0;
  BlockId next_block_ = 0;
  RuleId rule_ = no_rule;
};

}  // namespace

Bytecode assemble(const ir::Module& module) { return Assembler(module).run(); }

}  // namespace pleach::vm
