#include "vm/interpreter.hpp"

#include <algorithm>
#include <pleach/detail/strategies.hpp>

namespace pleach::vm {

using namespace detail;

namespace {

/// The registers of one call.
struct Frame {
  std::byte* top;

  Word& operator[](Word name) const { return *reinterpret_cast<Word*>(top - name); }

  /// A register or an immediate. It does not branch, because one site serves every instruction of its kind.
  [[nodiscard]] Word value(Word operand) const {
    const Word if_immediate = -(operand & 1);
    return ((*this)[operand & ~if_immediate] & ~if_immediate) | (operand & if_immediate);
  }

  [[nodiscard]] Word& parameter(Word index) const { return (*this)[frame::first_parameter + index * sizeof(Word)]; }
  [[nodiscard]] Word& destination() const { return *reinterpret_cast<Word*>((*this)[frame::destination]); }
  [[nodiscard]] Word times(Word steps, Word amount) const { return steps == 0 ? amount : (*this)[steps] * amount; }

  void start(const Word* return_address, std::byte* caller, Word* result) const {
    (*this)[frame::return_address] = reinterpret_cast<Word>(return_address);
    (*this)[frame::caller] = reinterpret_cast<Word>(caller);
    (*this)[frame::destination] = reinterpret_cast<Word>(result);
    (*this)[frame::owed] = 0;
  }

  [[nodiscard]] Walk& walk(Word name) const { return *reinterpret_cast<Walk*>(top - name); }

  /// The frame of a call, `size` below this one, with the arguments `n v...`.
  [[nodiscard]] Frame call(Word result, Word size, const Word* list) const {
    const Frame callee{top - size};
    const Word count = list[0];
    for (Word i = 0; i < count; ++i) callee.parameter(i) = value(list[1 + i]);
    callee.start(list + 1 + count, top, &(*this)[result]);
    return callee;
  }

  /// Reads `n v...` into `into`, and returns what follows them.
  const Word* read_values(const Word* list, Word* into) const {
    const Word count = list[0];
    for (Word i = 0; i < count; ++i) into[i] = value(list[i + 1]);
    return list + 1 + count;
  }
};

constexpr Half half(Word operand) { return static_cast<Half>(operand); }

Word fill(Node* cell, Word tag) {
  *cell = {1, half(tag)};
  return word_of(cell);
}

const Word* release(Machine& m, Frame r, const Word* pc) {
  const Word term = r[pc[1]];
  const Word cell = pc[2];
  const Half arity = half(pc[3]);
  const Word* is_kept = pc + 4;
  if (is_unshared_and_plain(term)) {
    for (Half i = 0; i < arity; ++i) {
      if (is_kept[i] == 0) drop(m, field(term, i));
    }
    if (cell != 0) r[cell] = term;
    if (cell == 0) free_cell(m, node_of(term), arity);
  } else {
    for (Half i = 0; i < arity; ++i) {
      if (is_kept[i] != 0) keep(field(term, i));
    }
    drop(m, term);
    if (cell != 0) r[cell] = word_of(allocate(m, arity));
  }
  return is_kept + arity;
}

const Word* leap(const Word* code, Frame r, const Word* pc) {
  Word steps = endless;
  const Word* bound = pc + 4;
  for (Word i = 0; i < pc[3]; ++i, bound += 4) {
    if (!is_at_least(r[bound[0]], half(bound[1]), bound[2])) return code + pc[2];
    if (bound[3] != 0) steps = steps_within(steps, r[bound[0]], bound[2], bound[3]);
  }
  r[pc[1]] = steps;
  return bound;
}

/// Whether the walk goes on. A walk that has failed is left with no term.
bool put_child(Machine& m, Walk& walk, Word child, WalkKind kind) {
  if (child == no_term && (kind == WalkKind::all || m.is_aborting)) {
    walk.whole = walk.give_up(m);
    return false;
  }
  if (child != no_term) {
    walk.put(m, child);
    walk.has_succeeded = true;
    if (kind == WalkKind::one) return false;
  }
  walk.advance();
  return true;
}

/// `table` is `n to...`.
const Word* look_up(const Word* code, const Word* table, Word index) {
  return index < table[0] && table[1 + index] != 0 ? code + table[1 + index] : table + 1 + table[0];
}

/// `table` is `n word... to...`.
const Word* search(const Word* code, const Word* table, Word word) {
  const Word* end = table + 1 + table[0];
  const Word* found = std::lower_bound(table + 1, end, word);
  return found != end && *found == word ? code + found[table[0]] : end + table[0];
}

}  // namespace

Interpreter::Interpreter(const ir::Module& module, Context& context)
    : module_(module),
      bytecode_(assemble(module)),
      context_(context),
      stack_(context.budget()),
      free_(stack_.top() - sizeof(Word)),
      arguments_(bytecode_.most_arguments) {}

Word Interpreter::apply(SymbolId symbol, const Word* arguments) {
  const ir::FunctionId id = *module_.function_of[symbol];
  const ir::Function& function = module_.functions[id];
  const Frame frame{free_};
  Word result = no_term;
  frame.start(bytecode_.code.data(), nullptr, &result);
  for (ir::Var i = 0; i < function.arity(); ++i) frame.parameter(i) = arguments[i];
  run(&bytecode_.code[bytecode_.entries[id]], frame.top);
  free_ = frame.top;
  for (ir::Var i = 0; i < function.arity(); ++i) {
    if (!function.owns[i]) drop(context_, arguments[i]);
  }
  return result;
}

void Interpreter::run(const Word* pc, std::byte* frame) {
  const Word* const code = bytecode_.code.data();
  Machine& m = context_;
  for (Frame r{frame};;) {
    switch (static_cast<Opcode>(*pc)) {
      case Opcode::move:
        r[pc[1]] = r.value(pc[2]);
        pc += 3;
        continue;
      case Opcode::field:
        r[pc[1]] = field(r[pc[2]], pc[3]);
        pc += 4;
        continue;
      case Opcode::predecessor:
        r[pc[1]] = predecessor(r[pc[2]]);
        pc += 3;
        continue;
      case Opcode::ground:
        if (m.grounds[pc[2]] == no_term) [[unlikely]] {
          free_ = r.top - pc[4];
          context_.check_memory(stack_, reinterpret_cast<Word>(free_), half(pc[3]));
        }
        r[pc[1]] = ground(m, half(pc[2]), half(pc[3]));
        pc += 5;
        continue;
      case Opcode::count_down:
        r[pc[1]] = count_down(r[pc[2]], r[pc[3]] * pc[4]);
        pc += 5;
        continue;
      case Opcode::unbound: return m.unbound_variable(m, half(pc[1]));
      case Opcode::build: {
        Node* cell = allocate(m, half(pc[3]));
        r[pc[1]] = fill(cell, pc[2]);
        pc = r.read_values(pc + 3, slots_of(cell));
        continue;
      }
      case Opcode::rebuild: {
        Node* cell = node_of(r[pc[3]]);
        r[pc[1]] = fill(cell, pc[2]);
        pc = r.read_values(pc + 4, slots_of(cell));
        continue;
      }
      case Opcode::successor:
        r[pc[1]] = successors(m, r.value(pc[2]), half(pc[5]), r.times(pc[3], pc[4]), half(pc[6]));
        pc += 7;
        continue;
      case Opcode::call:
        r = r.call(pc[1], pc[3], pc + 4);
        pc = code + pc[2];
        continue;
      case Opcode::link:
        r.destination() = r[pc[1]];
        r[frame::destination] = reinterpret_cast<Word>(slot_at(r[pc[2]], pc[3]));
        pc += 4;
        continue;
      case Opcode::pay:
        r[pc[1]] = pay(m, r.value(pc[2]), half(pc[3]), r[frame::owed], half(pc[4]));
        pc += 5;
        continue;
      case Opcode::owe:
        owe(m, r[frame::owed], r.times(pc[1], pc[2]), half(pc[3]));
        pc += 4;
        continue;
      case Opcode::poll:
        if (reinterpret_cast<Word>(r.top) < stack_.limit()) [[unlikely]] {
          context_.check_memory(stack_, reinterpret_cast<Word>(r.top), half(pc[1]));
        }
        poll(m, half(pc[1]));
        pc += 2;
        continue;
      case Opcode::keep:
        keep(r[pc[1]]);
        pc += 2;
        continue;
      case Opcode::drop:
        drop(m, r[pc[1]]);
        pc += 2;
        continue;
      case Opcode::peel:
        peel(m, r[pc[1]]);
        pc += 2;
        continue;
      case Opcode::release: pc = release(m, r, pc); continue;
      case Opcode::fail:
      case Opcode::result:
        r.destination() = static_cast<Opcode>(*pc) == Opcode::fail ? no_term : r.value(pc[1]);
        pc = reinterpret_cast<const Word*>(r[frame::return_address]);
        r.top = reinterpret_cast<std::byte*>(r[frame::caller]);
        continue;
      case Opcode::jump:
        // A new argument may be read from the place of an old one.
        r.read_values(pc + 2, arguments_.data());
        for (Word i = 0; i < pc[2]; ++i) r.parameter(i) = arguments_[i];
        pc = code + pc[1];
        continue;
      case Opcode::go_to: pc = code + pc[1]; continue;
      case Opcode::if_word: pc = r[pc[1]] == pc[2] ? code + pc[3] : pc + 4; continue;
      case Opcode::if_symbol: pc = has_symbol(r[pc[1]], half(pc[2])) ? code + pc[3] : pc + 4; continue;
      case Opcode::if_successor:
        pc = is_successor(r[pc[1]], half(pc[2]), half(pc[3])) ? code + pc[4] : pc + 5;
        continue;
      case Opcode::if_equal: pc = equal(m, r.value(pc[1]), r.value(pc[2])) ? code + pc[3] : pc + 4; continue;
      case Opcode::word_table: pc = look_up(code, pc + 4, ordinal(r[pc[1]], pc[2], half(pc[3]))); continue;
      case Opcode::word_search: pc = search(code, pc + 2, r[pc[1]]); continue;
      case Opcode::symbol_table:
        pc = look_up(code, pc + 3, is_node(r[pc[1]]) ? symbol_of(r[pc[1]]) - pc[2] : ~Word{0});
        continue;
      case Opcode::leap: pc = leap(code, r, pc); continue;
      case Opcode::halt: return;
      case Opcode::memo_is_on:
        r[pc[1]] = memo_is_on(m, half(pc[2]));
        pc += 3;
        continue;
      case Opcode::recall: {
        const Word* next = r.read_values(pc + 3, arguments_.data());
        r[pc[1]] = m.recall(m, half(pc[2]), arguments_.data());
        pc = next;
        continue;
      }
      case Opcode::remember: {
        const Word* next = r.read_values(pc + 2, arguments_.data());
        m.remember(m, half(pc[1]), arguments_.data());
        pc = next;
        continue;
      }
      case Opcode::if_failed: pc = r[pc[1]] == no_term ? code + pc[2] : pc + 3; continue;
      case Opcode::if_aborting: pc = m.is_aborting ? code + pc[1] : pc + 2; continue;
      case Opcode::unbox:
        r[pc[1]] = leaf_in(r[pc[2]]);
        pc += 3;
        continue;
      case Opcode::closure: {
        Word* closure = &r[pc[2]];
        r[pc[1]] = address_of(closure);
        closure[0] = pc[3];
        pc = r.read_values(pc + 4, closure + 1);
        continue;
      }
      case Opcode::captured:
        r[pc[1]] = captured(r[pc[2]], pc[3]);
        pc += 4;
        continue;
      case Opcode::invoke:
        r = r.call(pc[1], pc[2], pc + 3);
        pc = code + *place_at(r.parameter(0));
        continue;
      case Opcode::primitive: {
        const Word* next = r.read_values(pc + 3, arguments_.data());
        r[pc[1]] = m.run_primitive(m, half(pc[2]), arguments_.data());
        pc = next;
        continue;
      }
      case Opcode::update: {
        const Word* next = r.read_values(pc + 3, arguments_.data());
        r[pc[1]] = update_from(m, r.value(pc[2]), arguments_.data(), pc[3]);
        pc = next;
        continue;
      }
      case Opcode::open_slot:
        r[pc[1]] = open_slot(r[pc[2]]);
        pc += 3;
        continue;
      case Opcode::close_slot:
        close_slot(m, r[pc[1]]);
        pc += 2;
        continue;
      case Opcode::load:
        r[pc[1]] = load(r[pc[2]], pc[3] == 0 ? no_term : r.value(pc[3]));
        pc += 4;
        continue;
      case Opcode::store:
        store(m, r[pc[1]], r.value(pc[2]));
        pc += 3;
        continue;
      case Opcode::trace:
        if (pc[2] == 0) trace(m, half(pc[1]));
        if (pc[2] != 0) trace(m, half(pc[1]), r.value(pc[2]));
        pc += 3;
        continue;
      case Opcode::abort:
        m.abort(m, half(pc[1]), r.value(pc[2]));
        pc += 3;
        continue;
      case Opcode::start_walk:
        r.walk(pc[1]).start(r.value(pc[2]));
        pc += 3;
        continue;
      case Opcode::next_child: {
        const Walk& walk = r.walk(pc[1]);
        if (walk.has_child()) r[pc[2]] = pc[3] != 0 ? walk.take() : *walk.slot;
        pc = walk.has_child() ? pc + 5 : code + pc[4];
        continue;
      }
      case Opcode::put_child:
        pc = put_child(m, r.walk(pc[1]), r[pc[2]], static_cast<WalkKind>(pc[3])) ? code + pc[4] : pc + 5;
        continue;
      case Opcode::end_walk: {
        const Walk& walk = r.walk(pc[2]);
        r[pc[1]] = walk.whole == no_term || pc[3] == 0 || walk.has_succeeded ? walk.whole : walk.give_up(m);
        pc += 4;
        continue;
      }
    }
    __builtin_unreachable();
  }
}

}  // namespace pleach::vm
