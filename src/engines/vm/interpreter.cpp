#include "engines/vm/interpreter.hpp"

#include "engines/vm/frame.hpp"

namespace pleach::internal::vm {

using namespace detail;

namespace {

const Word* release(Machine& m, Frame r, const Word* pc) {
  const Word term = r[pc[1]];
  const Word cell = pc[2];
  const Half arity = half(pc[3]);
  const Word* fates = pc + 4;
  if (is_unshared_and_plain(term)) {
    for (Half i = 0; i < arity; ++i) {
      if (static_cast<SlotFate>(fates[i]) == SlotFate::dropped) drop(m, field(term, i));
    }
    if (cell != 0) r[cell] = term;
    if (cell == 0) free_cell(m, node_of(term), arity);
  } else {
    for (Half i = 0; i < arity; ++i) {
      if (static_cast<SlotFate>(fates[i]) == SlotFate::kept) keep(field(term, i));
    }
    drop(m, term);
    if (cell != 0) r[cell] = word_of(allocate(m, arity));
  }
  return fates + arity;
}

const Word* leap(Frame r, const Word* pc) {
  Word steps = endless;
  const Word* bound = pc + 4;
  for (Word i = 0; i < pc[3]; ++i, bound += 4) {
    if (!is_at_least(r[bound[0]], half(bound[1]), bound[2])) return address(pc[2]);
    // A division is slow, and most strides are 1.
    if (bound[3] == 1) steps = steps_within(steps, r[bound[0]], bound[2], 1);
    if (bound[3] > 1) steps = steps_within(steps, r[bound[0]], bound[2], bound[3]);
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

Word end_walk(Machine& m, const Walk& walk, bool needs_success) {
  return walk.whole == no_term || !needs_success || walk.has_succeeded ? walk.whole : walk.give_up(m);
}

/// `table` is `n to...`.
const Word* target_in(const Word* table, Word index) {
  return index < table[0] && table[1 + index] != 0 ? address(table[1 + index]) : table + 1 + table[0];
}

/// `table` is `n word... to...`.
const Word* search(const Word* table, Word word) {
  const Word* end = table + 1 + table[0];
  const Word* place = std::lower_bound(table + 1, end, word);
  return place != end && *place == word ? address(place[table[0]]) : end + table[0];
}

}  // namespace

Interpreter::Interpreter(const ir::Module& module, Context& context)
    : module_(module),
      bytecode_(assemble(module)),
      context_(context),
      stack_(context.budget()),
      free_(stack_.top() - sizeof(Word)),
      arguments_(bytecode_.most_arguments) {
  run(nullptr, nullptr);
}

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

void Interpreter::release_stack() {
  stack_.release();
  free_ = stack_.top() - sizeof(Word);
}

void Interpreter::attend(std::byte* frame, Word rule) {
  if (rule == no_rule) return;
  if (reinterpret_cast<Word>(frame) < stack_.limit()) {
    context_.check_memory(stack_, reinterpret_cast<Word>(frame), half(rule));
  }
  poll(context_, half(rule));
}

// Each instruction ends in a jump of its own to the next, which a processor predicts better than one shared switch.
// Addresses of labels are an extension that GCC and Clang both have.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"

// NOLINTBEGIN(bugprone-macro-parentheses): labels take none.
#define PLEACH_HANDLER(name) &&name,
#define GO_ON_AT(next) goto* reinterpret_cast<const void*>(*(pc = (next)))
// NOLINTEND(bugprone-macro-parentheses)

void Interpreter::run(const Word* pc, std::byte* frame) {
  if (pc == nullptr) {
    const void* const handlers[] = {PLEACH_OPCODES(PLEACH_HANDLER)};
    for (const std::size_t at : bytecode_.opcodes) {
      bytecode_.code[at] = reinterpret_cast<Word>(handlers[bytecode_.code[at]]);
    }
    return;
  }
  Machine& m = context_;
  Frame r{frame};
  const auto poll_for = [this, &m](Frame now, const Word* rule) {
    const bool is_interrupted = __atomic_load_n(&m.stack_limit, __ATOMIC_RELAXED) == ~Word{0};
    if (is_interrupted || reinterpret_cast<Word>(now.top) < stack_.limit()) [[unlikely]] {
      attend(now.top, *rule);
    }
  };
  GO_ON_AT(pc);

move:
  r[pc[1]] = r[pc[2]];
  GO_ON_AT(pc + 3);
set:
  r[pc[1]] = pc[2];
  GO_ON_AT(pc + 3);
field1:
  GO_ON_AT(r.take_fields<1>(pc + 1));
field2:
  GO_ON_AT(r.take_fields<2>(pc + 1));
field3:
  GO_ON_AT(r.take_fields<3>(pc + 1));
predecessor:
  r[pc[1]] = predecessor(r[pc[2]]);
  GO_ON_AT(pc + 3);
ground:
  if (m.grounds[pc[2]] == no_term) [[unlikely]] {
    free_ = r.top - pc[4];
    context_.check_memory(stack_, reinterpret_cast<Word>(free_), half(pc[3]));
  }
  r[pc[1]] = ground(m, half(pc[2]), half(pc[3]));
  GO_ON_AT(pc + 5);
count_down:
  r[pc[1]] = count_down(r[pc[2]], r[pc[3]] * pc[4]);
  GO_ON_AT(pc + 5);
unbound:
  return m.unbound_variable(m, half(pc[1]));
build:
  GO_ON_AT(r.read_values(pc + 3, r.open_node(allocate(m, half(pc[3])), pc + 1)));
build1:
  GO_ON_AT(r.read_registers<1>(pc + 3, r.open_node(allocate(m, 1), pc + 1)));
build2:
  GO_ON_AT(r.read_registers<2>(pc + 3, r.open_node(allocate(m, 2), pc + 1)));
build3:
  GO_ON_AT(r.read_registers<3>(pc + 3, r.open_node(allocate(m, 3), pc + 1)));
rebuild:
  GO_ON_AT(r.read_values(pc + 4, r.open_node(node_of(r[pc[3]]), pc + 1)));
rebuild1:
  GO_ON_AT(r.read_registers<1>(pc + 4, r.open_node(node_of(r[pc[3]]), pc + 1)));
rebuild2:
  GO_ON_AT(r.read_registers<2>(pc + 4, r.open_node(node_of(r[pc[3]]), pc + 1)));
rebuild3:
  GO_ON_AT(r.read_registers<3>(pc + 4, r.open_node(node_of(r[pc[3]]), pc + 1)));
successor:
  r[pc[1]] = successors(m, r.value(pc[2]), half(pc[5]), r.times(pc[3], pc[4]), half(pc[6]));
  GO_ON_AT(pc + 7);
call:
  poll_for(r, pc + 4);
  r = r.call(pc[1], pc[3], pc + 5);
  GO_ON_AT(address(pc[2]));
call1:
  poll_for(r, pc + 4);
  r = r.call<1>(pc[1], pc[3], pc + 5);
  GO_ON_AT(address(pc[2]));
call2:
  poll_for(r, pc + 4);
  r = r.call<2>(pc[1], pc[3], pc + 5);
  GO_ON_AT(address(pc[2]));
call3:
  poll_for(r, pc + 4);
  r = r.call<3>(pc[1], pc[3], pc + 5);
  GO_ON_AT(address(pc[2]));
jump:
  poll_for(r, pc + 2);
  r.read_values(pc + 3, arguments_.data());
  for (Word i = 0; i < pc[3]; ++i) r.parameter(i) = arguments_[i];
  GO_ON_AT(address(pc[1]));
jump0:
  poll_for(r, pc + 2);
  GO_ON_AT(address(pc[1]));
jump1:
  poll_for(r, pc + 2);
  r.move_together<1>(pc + 3);
  GO_ON_AT(address(pc[1]));
jump2:
  poll_for(r, pc + 2);
  r.move_together<2>(pc + 3);
  GO_ON_AT(address(pc[1]));
jump3:
  poll_for(r, pc + 2);
  r.move_together<3>(pc + 3);
  GO_ON_AT(address(pc[1]));
link:
  r.destination() = r[pc[1]];
  r[frame::destination] = reinterpret_cast<Word>(slot_at(r[pc[2]], pc[3]));
  GO_ON_AT(pc + 4);
pay:
  r[pc[1]] = pay(m, r.value(pc[2]), half(pc[3]), r[frame::owed], half(pc[4]));
  GO_ON_AT(pc + 5);
owe:
  owe(m, r[frame::owed], r.times(pc[1], pc[2]), half(pc[3]));
  GO_ON_AT(pc + 4);
poll:
  poll_for(r, pc + 1);
  GO_ON_AT(pc + 2);
keep:
  keep(r[pc[1]]);
  GO_ON_AT(pc + 2);
drop:
  drop(m, r[pc[1]]);
  GO_ON_AT(pc + 2);
peel:
  peel(m, r[pc[1]]);
  GO_ON_AT(pc + 2);
release:
  GO_ON_AT(release(m, r, pc));
reuse:
  if (!is_unshared_and_plain(r[pc[1]])) goto release;
  r[pc[2]] = r[pc[1]];
  GO_ON_AT(pc + 4 + pc[3]);
discard:
  if (!is_unshared_and_plain(r[pc[1]])) goto release;
  free_cell(m, node_of(r[pc[1]]), half(pc[3]));
  GO_ON_AT(pc + 4 + pc[3]);
result:
  GO_ON_AT(r.leave(r[pc[1]]));
result_word:
  GO_ON_AT(r.leave(pc[1]));
result_paid:
  GO_ON_AT(r.leave(pay(m, r.value(pc[1]), half(pc[2]), r[frame::owed], half(pc[3]))));
go_to:
  GO_ON_AT(address(pc[1]));
if_word:
  if (r[pc[1]] == pc[2]) GO_ON_AT(address(pc[3]));
  GO_ON_AT(pc + 4);
unless_word:
  if (r[pc[1]] != pc[2]) GO_ON_AT(address(pc[3]));
  GO_ON_AT(pc + 4);
if_symbol:
  if (has_symbol(r[pc[1]], half(pc[2]))) GO_ON_AT(address(pc[3]));
  GO_ON_AT(pc + 4);
unless_symbol:
  if (!has_symbol(r[pc[1]], half(pc[2]))) GO_ON_AT(address(pc[3]));
  GO_ON_AT(pc + 4);
if_same:
  if (r[pc[1]] == r[pc[2]]) GO_ON_AT(address(pc[3]));
  GO_ON_AT(pc + 4);
unless_same:
  if (r[pc[1]] != r[pc[2]]) GO_ON_AT(address(pc[3]));
  GO_ON_AT(pc + 4);
if_equal:
  if (equal(m, r.value(pc[1]), r.value(pc[2]))) GO_ON_AT(address(pc[3]));
  GO_ON_AT(pc + 4);
if_successor:
  if (is_successor(r[pc[1]], half(pc[2]), half(pc[3]))) GO_ON_AT(address(pc[4]));
  GO_ON_AT(pc + 5);
word_table:
  GO_ON_AT(target_in(pc + 4, ordinal(r[pc[1]], pc[2], half(pc[3]))));
word_search:
  GO_ON_AT(search(pc + 2, r[pc[1]]));
symbol_table:
  GO_ON_AT(target_in(pc + 3, is_node(r[pc[1]]) ? symbol_of(r[pc[1]]) - pc[2] : ~Word{0}));
leap:
  GO_ON_AT(leap(r, pc));
memo_is_on:
  r[pc[1]] = memo_is_on(m, half(pc[2]));
  GO_ON_AT(pc + 3);
recall:
  r.read_values(pc + 3, arguments_.data());
  r[pc[1]] = m.recall(m, half(pc[2]), arguments_.data());
  GO_ON_AT(pc + 4 + pc[3]);
remember:
  r.read_values(pc + 2, arguments_.data());
  m.remember(m, half(pc[1]), arguments_.data());
  GO_ON_AT(pc + 3 + pc[2]);
halt:
  return;

pack:
  r[pc[1]] = r.pack(m, pc[2], pc[3], pc + 4);
  GO_ON_AT(pc + 4 + pc[3] * Frame::part_size);
pack1:
  r[pc[1]] = r.pack(m, pc[2], 1, pc + 3);
  GO_ON_AT(pc + 3 + Frame::part_size);
pack2:
  r[pc[1]] = r.pack(m, pc[2], 2, pc + 3);
  GO_ON_AT(pc + 3 + 2 * Frame::part_size);
pack3:
  r[pc[1]] = r.pack(m, pc[2], 3, pc + 3);
  GO_ON_AT(pc + 3 + 3 * Frame::part_size);
look_up:
  r[pc[1]] = found(m, entry_of(address(pc[2]), r.pack(m, pc[3], pc[4], pc + 5)));
  GO_ON_AT(pc + 5 + pc[4] * Frame::part_size);
look_up1:
  r[pc[1]] = found(m, entry_of(address(pc[2]), r.pack(m, pc[3], 1, pc + 4)));
  GO_ON_AT(pc + 4 + Frame::part_size);
look_up2:
  r[pc[1]] = found(m, entry_of(address(pc[2]), r.pack(m, pc[3], 2, pc + 4)));
  GO_ON_AT(pc + 4 + 2 * Frame::part_size);
look_up3:
  r[pc[1]] = found(m, entry_of(address(pc[2]), r.pack(m, pc[3], 3, pc + 4)));
  GO_ON_AT(pc + 4 + 3 * Frame::part_size);
unpack:
  r[pc[1]] = r.unpack(pc + 2);
  GO_ON_AT(pc + 2 + Frame::part_size);
count_up:
  r[pc[1]] = count_up(m, r[pc[2]], pc[3], half(pc[4]));
  GO_ON_AT(pc + 5);
subtract:
  r[pc[1]] = r[pc[2]] - pc[3];
  GO_ON_AT(pc + 4);
give_up:
  give_up(m);

if_aborting:
  if (m.is_aborting) GO_ON_AT(address(pc[1]));
  GO_ON_AT(pc + 2);
unbox:
  r[pc[1]] = leaf_in(r[pc[2]]);
  GO_ON_AT(pc + 3);
closure:
  r[pc[1]] = address_of(&r[pc[2]]);
  r[pc[2]] = pc[3];
  GO_ON_AT(r.read_values(pc + 4, &r[pc[2]] + 1));
captured:
  r[pc[1]] = captured(r[pc[2]], pc[3]);
  GO_ON_AT(pc + 4);
invoke:
  r = r.call(pc[1], pc[2], pc + 3);
  GO_ON_AT(address(*place_at(r.parameter(0))));
primitive:
  r.read_values(pc + 3, arguments_.data());
  r[pc[1]] = m.run_primitive(m, half(pc[2]), arguments_.data());
  GO_ON_AT(pc + 4 + pc[3]);
update:
  r.read_values(pc + 3, arguments_.data());
  r[pc[1]] = update_from(m, r.value(pc[2]), arguments_.data(), pc[3]);
  GO_ON_AT(pc + 4 + pc[3]);
open_slot:
  r[pc[1]] = open_slot(r[pc[2]]);
  GO_ON_AT(pc + 3);
close_slot:
  close_slot(m, r[pc[1]]);
  GO_ON_AT(pc + 2);
load:
  r[pc[1]] = load(r[pc[2]], pc[3] == 0 ? no_term : r.value(pc[3]));
  GO_ON_AT(pc + 4);
store:
  store(m, r[pc[1]], r.value(pc[2]));
  GO_ON_AT(pc + 3);
trace:
  if (pc[2] == 0) detail::trace(m, half(pc[1]));
  if (pc[2] != 0) detail::trace(m, half(pc[1]), r.value(pc[2]));
  GO_ON_AT(pc + 3);
abort:
  m.abort(m, half(pc[1]), r.value(pc[2]));
  GO_ON_AT(pc + 3);
start_walk:
  r.walk(pc[1]).start(r.value(pc[2]));
  GO_ON_AT(pc + 3);
next_child:
  if (!r.walk(pc[1]).has_child()) GO_ON_AT(address(pc[4]));
  r[pc[2]] = pc[3] != 0 ? r.walk(pc[1]).take() : *r.walk(pc[1]).slot;
  GO_ON_AT(pc + 5);
put_child:
  if (put_child(m, r.walk(pc[1]), r[pc[2]], static_cast<WalkKind>(pc[3]))) GO_ON_AT(address(pc[4]));
  GO_ON_AT(pc + 5);
end_walk:
  r[pc[1]] = end_walk(m, r.walk(pc[2]), pc[3] != 0);
  GO_ON_AT(pc + 4);
}

#undef GO_ON_AT
#undef PLEACH_HANDLER
#pragma GCC diagnostic pop

}  // namespace pleach::internal::vm
