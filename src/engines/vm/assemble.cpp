#include <algorithm>
#include <pleach/detail/strategies.hpp>

#include "engines/vm/code_writer.hpp"
#include "ir/analysis.hpp"

namespace pleach::internal::vm {
namespace {

using namespace ir;

class Assembler {
 public:
  Assembler(const Module& module, const Function& function, const Callees& callees)
      : module_(module), function_(function), callees_(callees), registers_(function.var_count) {}

  Bytecode run() && {
    assemble(function_);
    Bytecode bytecode = std::move(out_).finish();
    bytecode.registers = std::move(registers_);
    bytecode.most_arguments = most_arguments_;
    return bytecode;
  }

 private:
  using Operands = std::span<const Operand>;

  void assemble(const Function& function) {
    for (const Var parameter : function.parameters()) define(parameter);

    // Every path into a block assigns that block's parameters. So they get their registers in the block's dominator,
    // where the paths fork.
    IdVector<BlockId, std::vector<Var>> parameters_below(function.blocks.size());
    const Flow flow(function);
    for (const BlockId id : function.blocks.ids().without_first()) {
      for (const Var var : parameters_of(function.blocks[id])) parameters_below[flow.dominator(id)].push_back(var);
    }

    // Sibling branches use the same registers, so a frame is only as large as the path taken needs.
    IdVector<BlockId, Word> frame_size_on_entry(function.blocks.size(), frame_size_);
    for (const BlockId id : function.blocks.ids()) {
      const Block& block = function.blocks[id];
      frame_size_ = frame_size_on_entry[id];
      out_.start_block();
      rule_ = function.rule_at(block);
      const std::span<const Instruction> instructions = block.instructions;
      if (ends_in_tail_call(block)) {
        assemble(instructions.first(instructions.size() - 1), true);
        put_jump(instructions.back().callee(), instructions.back().arguments);
        continue;
      }
      assemble(instructions, block.exit.kind == Exit::Kind::jump);
      for (const Var parameter : parameters_below[id]) define(parameter);
      assemble_exit(block);
      for (const BlockId target : block.exit.targets) {
        frame_size_on_entry[target] = std::max(frame_size_on_entry[target], frame_size_);
      }
    }
  }

  /// Whether the block ends in a call that can reuse the current frame. In Stratego none can, because the frame holds
  /// slots and closures that the callee may use.
  [[nodiscard]] bool ends_in_tail_call(const Block& block) const {
    if (block.instructions.empty() || loop().deferred_family || module_.program->has_strategies) return false;
    const Instruction& last = block.instructions.back();
    return last.op == Op::call && !last.keeps_frame && block.ends_with(last);
  }

  Word new_register() { return register_at(std::exchange(frame_size_, frame_size_ + sizeof(Word))); }
  Word new_registers(std::size_t count) { return register_at((frame_size_ += count * sizeof(Word)) - sizeof(Word)); }
  Word define(Var var) { return registers_[var] = new_register(); }
  [[nodiscard]] Word value(Operand operand) const {
    return operand.is_var() ? registers_[operand.var()] : operand.word();
  }
  [[nodiscard]] const Loop& loop() const { return module_.loops[function_.loop]; }

  void put_move(Word into, Operand operand) {
    out_.put(operand.is_var() ? Opcode::move : Opcode::set, {into, value(operand)});
  }

  Word in_register(Operand operand) {
    if (operand.is_var()) return value(operand);
    const Word made = new_register();
    put_move(made, operand);
    return made;
  }

  void add_callee(FunctionId id) { out_.add({reinterpret_cast<Word>(&callees_[id])}); }

  void add_values(Operands operands) {
    most_arguments_ = std::max(most_arguments_, operands.size());
    out_.add({operands.size()});
    for (const Operand operand : operands) out_.add({value(operand)});
  }

  /// Writes an instruction that ends in a list of `operands`. For 1 to 3 of them it uses a specialised opcode, such as
  /// `call2` for `call`, and otherwise `general` with a count. `add_rest` writes the operands before the list.
  template <typename AddRest>
  void put_with_values(Opcode general, Operands operands, const AddRest& add_rest) {
    std::vector<Word> registers;
    if (operands.size() <= longest_form) {
      for (const Operand operand : operands) registers.push_back(in_register(operand));
    }
    out_.put_form(general, registers.size(), {});
    add_rest();
    if (registers.empty()) add_values(operands);
    for (const Word each : registers) out_.add({each});
  }

  void put_build(Word into, const Instruction& instruction) {
    const Operands arguments = instruction.arguments;
    put_with_values(instruction.cell ? Opcode::rebuild : Opcode::build, arguments, [&] {
      out_.add({into, detail::make_tag(instruction.symbol(), static_cast<detail::Half>(arguments.size()))});
      if (instruction.cell) out_.add({registers_[*instruction.cell]});
    });
  }

  /// Writes code that wraps `term` in the successors that the loop has deferred, and returns the register with the
  /// result. Returns `term` itself if the loop defers none.
  Word with_deferred(Word term) {
    if (!loop().deferred_family) return term;
    const Word wrapped = new_register();
    out_.put(Opcode::apply_deferred, {wrapped, term, *loop().deferred_family, rule_});
    return wrapped;
  }

  [[nodiscard]] Word take_poll() { return std::exchange(has_poll_waiting_, false) ? rule_ : no_rule; }

  void put_call(Word result, FunctionId callee, Operands arguments) {
    const Word size_before = frame_size_;
    put_with_values(Opcode::call, arguments, [&] {
      out_.add({result});
      add_callee(callee);
      out_.add({frame_size_, take_poll()});
    });
    frame_size_ = size_before;
  }

  void put_jump(FunctionId callee, Operands arguments) {
    std::vector<std::size_t> changing;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (value(arguments[i]) != frame::parameter(i)) changing.push_back(i);
    }
    if (changing.size() > longest_form) {
      out_.put(Opcode::jump);
      add_callee(callee);
      out_.add({take_poll()});
      return add_values(arguments);
    }
    std::vector<Word> sources;
    sources.reserve(changing.size());
    for (const std::size_t i : changing) sources.push_back(in_register(arguments[i]));
    out_.put_form(Opcode::jump0, changing.size(), {});
    add_callee(callee);
    out_.add({take_poll()});
    for (std::size_t i = 0; i < changing.size(); ++i) out_.add({frame::parameter(changing[i]), sources[i]});
  }

  void put_traversal(const Instruction& instruction) {
    const bool is_all = instruction.op == Op::all;
    const WalkKind kind = is_all ? WalkKind::all : instruction.op == Op::one ? WalkKind::one : WalkKind::some;
    const Word child = registers_[*instruction.result];
    const Word size_before = frame_size_;
    const Word walk = new_registers(sizeof(detail::Walk) / sizeof(Word));
    std::vector<Operand> arguments = instruction.arguments;
    if (!is_all && arguments[0].is_var()) out_.put(Opcode::retain, {value(arguments[0])});
    out_.put(Opcode::start_walk, {walk, value(arguments[0])});
    const std::size_t next = out_.position();
    out_.put(Opcode::next_child, {walk, child, is_all ? 1U : 0U, 0});
    arguments[0] = Operand::of_var(*instruction.result);
    put_call(child, instruction.callee(), arguments);
    out_.put(Opcode::put_child, {walk, child, static_cast<Word>(kind), 0});
    out_.set_address(out_.position() - 1, next);
    out_.set_address(next + 4, out_.position());
    out_.put(Opcode::end_walk, {child, walk, is_all ? 0U : 1U});
    frame_size_ = size_before;
  }

  void add_part(Word source, const BitField& field) {
    out_.add({source, field.zero, field.mask, Word{field.chain} << 32 | static_cast<Word>(field.shift) % 64});
  }

  /// Writes a `pack` or `table_get` instruction, which combines `parts` into one word. `head` is its first operands.
  /// Parts that are constants are combined at once, into the `base` operand.
  void put_packing(Opcode general, std::initializer_list<Word> head, const Packing& packing, Operands parts) {
    Word base = packing.base;
    std::vector<std::size_t> unknown;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].is_var()) {
        unknown.push_back(i);
        continue;
      }
      if (!packing.fields[i].holds(parts[i].word())) out_.put(Opcode::give_up, {packing.fields[i].chain});
      base += packing.fields[i].placed(parts[i].word());
    }
    const bool has_form = !unknown.empty() && unknown.size() <= longest_form;
    out_.put_form(general, has_form ? unknown.size() : 0, head);
    out_.add({base});
    if (!has_form) out_.add({unknown.size()});
    for (const std::size_t i : unknown) add_part(value(parts[i]), packing.fields[i]);
  }

  void put_drop_node(Word cell, const Instruction& instruction) {
    const Operands slots = std::span(instruction.arguments).subspan(1);
    const bool drops = std::ranges::count(slots, Operand::blank()) > 0;
    const Opcode without_drops = instruction.result ? Opcode::reuse : Opcode::discard;
    out_.put(drops ? Opcode::drop_node : without_drops, {value(instruction.arguments[0]), cell, slots.size()});
    for (const Operand slot : slots) {
      const SlotFate unused = slot == Operand::blank() ? SlotFate::dropped : SlotFate::uncounted;
      out_.add({static_cast<Word>(slot.is_var() ? SlotFate::kept : unused)});
    }
  }

  /// Writes one bytecode instruction for up to three `field` instructions at the start of `rest` that read the same
  /// node. Returns how many it covers.
  std::size_t put_fields(std::span<const Instruction> rest) {
    std::size_t count = 1;
    while (count < std::min(longest_form, rest.size()) && rest[count].op == Op::field &&
           rest[count].arguments == rest[0].arguments) {
      ++count;
    }
    out_.put_form(Opcode::field1, count - 1, {value(rest[0].arguments[0])});
    for (const Instruction& field : rest.first(count)) out_.add({define(*field.result), field.amount});
    return count;
  }

  void assemble(std::span<const Instruction> rest, bool ends_in_jump) {
    while (!rest.empty()) {
      if (rest[0].op == Op::field) {
        rest = rest.subspan(put_fields(rest));
        continue;
      }
      const bool is_polled_by_next = rest.size() == 1 ? ends_in_jump : rest[1].op == Op::call;
      if (rest[0].op == Op::poll && is_polled_by_next) {
        has_poll_waiting_ = true;
      } else {
        assemble(rest[0]);
      }
      rest = rest.subspan(1);
    }
  }

  void assemble(const Instruction& instruction) {
    if (instruction.op == Op::parameter) return;
    const auto argument = [&](std::size_t i) {
      return i < instruction.arguments.size() ? value(instruction.arguments[i]) : 0;
    };
    const Word result = instruction.result ? define(*instruction.result) : 0;
    const auto put_list = [&](Opcode opcode, std::initializer_list<Word> operands, std::size_t first = 0) {
      out_.put(opcode, operands);
      add_values(std::span(instruction.arguments).subspan(first));
    };
    switch (instruction.op) {
      case Op::literal: return put_move(result, instruction.arguments[0]);
      case Op::predecessor:
        if (module_.relies_on_sorts()) return out_.put(Opcode::subtract, {result, argument(0), detail::counter_step});
        return out_.put(Opcode::predecessor, {result, argument(0)});
      case Op::ground: return out_.put(Opcode::ground, {result, index_of(instruction.ground()), rule_, frame_size_});
      case Op::count_down: return out_.put(Opcode::count_down, {result, argument(0), argument(1), instruction.amount});
      case Op::unbound: return out_.put(Opcode::unbound, {rule_});
      case Op::build:
      case Op::stuck: return put_build(result, instruction);
      case Op::successor:
        if (module_.relies_on_sorts() && instruction.arguments.size() == 1) {
          return out_.put(Opcode::count_up, {result, in_register(instruction.arguments[0]), instruction.amount, rule_});
        }
        return out_.put(Opcode::successor,
                        {result, argument(0), argument(1), instruction.amount, instruction.family(), rule_});
      case Op::pack:
      case Op::join_bits:
        return put_packing(Opcode::pack, {result}, module_.packing_by(instruction), instruction.arguments);
      case Op::table_get: {
        const Table& table = module_.tables[instruction.table()];
        return put_packing(Opcode::table_get, {result, reinterpret_cast<Word>(table.results.data())}, table.index,
                           instruction.arguments);
      }
      case Op::unpack:
      case Op::low_bits:
      case Op::high_bits: {
        const Word whole = in_register(instruction.arguments[0]);
        out_.put(Opcode::unpack, {result});
        return add_part(whole, module_.bits_taken_by(instruction));
      }
      case Op::call: return put_call(result, instruction.callee(), instruction.arguments);
      case Op::returned: return out_.put(Opcode::get_result, {result, instruction.amount});
      case Op::memo_is_on: return out_.put(Opcode::memo_is_on, {result, index_of(instruction.memo())});
      case Op::memo_get: return put_list(Opcode::memo_get, {result, index_of(instruction.memo())});
      case Op::memo_put: return put_list(Opcode::memo_put, {index_of(instruction.memo())});
      case Op::closure:
        out_.put(Opcode::closure, {result, new_registers(detail::closure_header_size + instruction.arguments.size())});
        add_callee(instruction.callee());
        return add_values(instruction.arguments);
      case Op::captured: return out_.put(Opcode::captured, {result, argument(0), instruction.amount});
      case Op::invoke: return put_list(Opcode::invoke, {result, frame_size_});
      case Op::primitive: return put_list(Opcode::primitive, {result, index_of(instruction.primitive())});
      case Op::update: return put_list(Opcode::update, {result, argument(0)}, 1);
      case Op::all:
      case Op::one:
      case Op::some: return put_traversal(instruction);
      case Op::slot: return out_.put(Opcode::open_slot, {result, new_register()});
      case Op::close_slot: return out_.put(Opcode::close_slot, {argument(0)});
      case Op::load: return out_.put(Opcode::load, {result, argument(0), argument(1)});
      case Op::store: return out_.put(Opcode::store, {argument(0), argument(1)});
      case Op::trace: return out_.put(Opcode::trace, {instruction.site(), argument(0)});
      case Op::abort: return out_.put(Opcode::abort, {instruction.site(), argument(0)});
      case Op::field:
      case Op::parameter:
      case Op::keep_alive: return;
      case Op::extend: {
        const Word node = new_register();
        put_build(node, instruction);
        return out_.put(Opcode::link, {with_deferred(node), node, instruction.amount});
      }
      case Op::defer_successors: return out_.put(Opcode::defer_successors, {argument(0), instruction.amount, rule_});
      case Op::poll: return out_.put(Opcode::poll, {rule_});
      case Op::retain: return out_.put(Opcode::retain, {argument(0)});
      case Op::drop: return out_.put(Opcode::drop, {argument(0)});
      case Op::drop_successor: return out_.put(Opcode::drop_successor, {argument(0)});
      case Op::drop_node: return put_drop_node(result, instruction);
    }
  }

  void assemble_exit(const Block& block) {
    const Exit& exit = block.exit;
    const Word first = exit.arguments.empty() ? 0 : value(exit.arguments[0]);
    switch (exit.kind) {
      case Exit::Kind::result:
        for (std::size_t i = 1; i < exit.arguments.size(); ++i) {
          if (!is_passed_on(block, i)) out_.put(Opcode::set_result, {i, value(exit.arguments[i])});
        }
        if (loop().deferred_family) return out_.put(Opcode::result_deferred, {first, *loop().deferred_family, rule_});
        return out_.put(exit.arguments[0].is_var() ? Opcode::result : Opcode::result_word, {first});
      case Exit::Kind::jump: return put_jump(exit.callee, exit.arguments);
      case Exit::Kind::fail: return out_.put(Opcode::result_word, {detail::no_term});
      case Exit::Kind::interpret: throw std::logic_error("the VM was given code that is only for the compiler");
      case Exit::Kind::give_up: return out_.put(Opcode::give_up, {no_sort});
      case Exit::Kind::go_to: return put_go_to(exit);
      case Exit::Kind::if_failed:
        return out_.branch(Opcode::if_word, std::array{first, detail::no_term}, exit.targets[0], exit.targets[1]);
      case Exit::Kind::if_aborting:
        out_.put(Opcode::if_aborting);
        out_.add_target(exit.targets[0]);
        return out_.go_to(exit.targets[1]);
      case Exit::Kind::select: {
        const bool unboxes = exit.sees_through_boxes && std::ranges::any_of(exit.shapes, &Shape::is_immediate);
        const Word leaf = unboxes ? new_register() : first;
        if (unboxes) out_.put(Opcode::unbox, {leaf, first});
        return put_select(exit, first, leaf, *module_.program, out_);
      }
      case Exit::Kind::if_equal: return put_comparison(exit);
      case Exit::Kind::leap:
        out_.put(Opcode::leap, {define(exit.steps)});
        out_.add_target(exit.targets[1]);
        out_.add({exit.bounds.size()});
        for (std::size_t i = 0; i < exit.bounds.size(); ++i) {
          const Bound& bound = exit.bounds[i];
          out_.add({value(exit.arguments[i]), bound.family, bound.floor, bound.stride});
        }
        return out_.go_to(exit.targets[0]);
    }
  }

  void put_comparison(const Exit& exit) {
    Operand left = exit.arguments[0];
    Operand right = exit.arguments[1];
    if (exit.compares_words) {
      if (!left.is_var()) std::swap(left, right);
      const Opcode test = right.is_var() ? Opcode::if_same : Opcode::if_word;
      return out_.branch(test, std::array{in_register(left), value(right)}, exit.targets[0], exit.targets[1]);
    }
    out_.put(module_.program->has_strategies ? Opcode::if_equal : Opcode::if_equal_plain, {value(left), value(right)});
    out_.add_target(exit.targets[0]);
    out_.go_to(exit.targets[1]);
  }

  void put_go_to(const Exit& exit) {
    if (!exit.arguments.empty()) {
      const std::vector<Var> parameters = parameters_of(function_.blocks[exit.targets[0]]);
      for (std::size_t i = 0; i < parameters.size(); ++i) put_move(registers_[parameters[i]], exit.arguments[i]);
    }
    out_.go_to(exit.targets[0]);
  }

  const Module& module_;
  const Function& function_;
  const Callees& callees_;
  CodeWriter out_;
  std::size_t most_arguments_ = 0;
  IdVector<Var, Word> registers_;
  Word frame_size_ = frame::header_size;
  RuleId rule_ = no_rule;
  bool has_poll_waiting_ = false;  // A `poll` instruction was left out, for the next call or jump to perform.
};

}  // namespace

Bytecode assemble(const Module& module, const Function& function, const Callees& callees) {
  return Assembler(module, function, callees).run();
}

}  // namespace pleach::internal::vm
