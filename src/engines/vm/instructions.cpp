// The VM's instructions.
#include "engines/vm/frame.hpp"
#include "engines/vm/interpreter.hpp"

namespace pleach::internal::vm {

using namespace detail;

namespace {

const Word* drop_node(Machine& m, Frame r, const Word* pc) {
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
      if (static_cast<SlotFate>(fates[i]) == SlotFate::kept) retain(field(term, i));
    }
    drop(m, term);
    if (cell != 0) r[cell] = word_of(allocate(m, arity));
  }
  return fates + arity;
}

const Word* leap(Frame r, const Word* pc) {
  Word steps = unbounded_steps;
  const Word* bound = pc + 4;
  for (Word i = 0; i < pc[3]; ++i, bound += 4) {
    if (!is_at_least(r[bound[0]], half(bound[1]), bound[2])) return address(pc[2]);
    // Division is slow, and most loops count down by 1, so that case gets a constant divisor.
    if (bound[3] == 1) steps = steps_within(steps, r[bound[0]], bound[2], 1);
    if (bound[3] > 1) steps = steps_within(steps, r[bound[0]], bound[2], bound[3]);
  }
  r[pc[1]] = steps;
  return bound;
}

/// Gives a traversal `child`, the result for its current child, and returns whether the traversal continues. If it has
/// failed, `walk.whole` becomes no_term.
bool put_child(Machine& m, Walk& walk, Word child, WalkKind kind) {
  if (child == no_term && (kind == WalkKind::all || m.is_aborting)) {
    walk.whole = walk.abandon(m);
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
  return walk.whole == no_term || !needs_success || walk.has_succeeded ? walk.whole : walk.abandon(m);
}

/// Returns the target at `index` in a jump table, which is a count followed by that many addresses. If there is none,
/// returns the instruction after the table.
const Word* target_in(const Word* table, Word index) {
  return index < table[0] && table[1 + index] != 0 ? address(table[1 + index]) : table + 1 + table[0];
}

/// Returns the target for `word` in a table of a count, that many sorted words, and an address for each. If the word is
/// absent, returns the instruction after the table.
const Word* search(const Word* table, Word word) {
  const Word* end = table + 1 + table[0];
  const Word* place = std::lower_bound(table + 1, end, word);
  return place != end && *place == word ? address(place[table[0]]) : end + table[0];
}

}  // namespace

// Each instruction ends in a jump of its own to the next, which a processor predicts better than one shared switch.
// Addresses of labels are an extension that GCC and Clang both have.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"

// NOLINTBEGIN(bugprone-macro-parentheses): a label cannot stand in parentheses.
#define PLEACH_HANDLER(name) &&name,
#define DISPATCH(next) goto* reinterpret_cast<const void*>(*(pc = (next)))
// NOLINTEND(bugprone-macro-parentheses)

const void* const* Interpreter::run(const Word* pc, std::byte* frame) {
  static const void* const handlers[] = {PLEACH_OPCODES(PLEACH_HANDLER)};
  if (pc == nullptr) return handlers;
  Machine& m = context_;
  Frame r{frame};
  const auto poll_for = [this, &m](Frame now, const Word* rule) {
    const bool is_interrupted = __atomic_load_n(&m.stack_limit, __ATOMIC_RELAXED) == ~Word{0};
    if (is_interrupted || reinterpret_cast<Word>(now.top) < stack_.limit()) [[unlikely]] {
      handle_poll(now.top, *rule);
    }
  };
  DISPATCH(pc);

move:
  r[pc[1]] = r[pc[2]];
  DISPATCH(pc + 3);
set:
  r[pc[1]] = pc[2];
  DISPATCH(pc + 3);
field1:
  DISPATCH(r.take_fields<1>(pc + 1));
field2:
  DISPATCH(r.take_fields<2>(pc + 1));
field3:
  DISPATCH(r.take_fields<3>(pc + 1));
predecessor:
  r[pc[1]] = predecessor(r[pc[2]]);
  DISPATCH(pc + 3);
ground:
  if (m.grounds[pc[2]] == no_term) [[unlikely]] {
    free_ = r.top - pc[4];
    context_.check_memory(stack_, reinterpret_cast<Word>(free_), half(pc[3]));
  }
  r[pc[1]] = ground(m, half(pc[2]), half(pc[3]));
  DISPATCH(pc + 5);
count_down:
  r[pc[1]] = count_down(r[pc[2]], r[pc[3]] * pc[4]);
  DISPATCH(pc + 5);
unbound:
  m.unbound_variable(m, half(pc[1]));
  return nullptr;
build:
  DISPATCH(r.read_values(pc + 3, r.open_node(allocate(m, half(pc[3])), pc + 1)));
build1:
  DISPATCH(r.read_registers<1>(pc + 3, r.open_node(allocate(m, 1), pc + 1)));
build2:
  DISPATCH(r.read_registers<2>(pc + 3, r.open_node(allocate(m, 2), pc + 1)));
build3:
  DISPATCH(r.read_registers<3>(pc + 3, r.open_node(allocate(m, 3), pc + 1)));
rebuild:
  DISPATCH(r.read_values(pc + 4, r.open_node(node_of(r[pc[3]]), pc + 1)));
rebuild1:
  DISPATCH(r.read_registers<1>(pc + 4, r.open_node(node_of(r[pc[3]]), pc + 1)));
rebuild2:
  DISPATCH(r.read_registers<2>(pc + 4, r.open_node(node_of(r[pc[3]]), pc + 1)));
rebuild3:
  DISPATCH(r.read_registers<3>(pc + 4, r.open_node(node_of(r[pc[3]]), pc + 1)));
successor:
  r[pc[1]] = successors(m, r.value(pc[2]), half(pc[5]), r.times(pc[3], pc[4]), half(pc[6]));
  DISPATCH(pc + 7);
call:
  poll_for(r, pc + 4);
  r = r.call(pc[1], pc[3], pc + 5);
  DISPATCH(callee_at(pc[2]).code);
call1:
  poll_for(r, pc + 4);
  r = r.call<1>(pc[1], pc[3], pc + 5);
  DISPATCH(callee_at(pc[2]).code);
call2:
  poll_for(r, pc + 4);
  r = r.call<2>(pc[1], pc[3], pc + 5);
  DISPATCH(callee_at(pc[2]).code);
call3:
  poll_for(r, pc + 4);
  r = r.call<3>(pc[1], pc[3], pc + 5);
  DISPATCH(callee_at(pc[2]).code);
jump:
  poll_for(r, pc + 2);
  r.read_values(pc + 3, code_.scratch());
  for (Word i = 0; i < pc[3]; ++i) r.parameter(i) = code_.scratch()[i];
  DISPATCH(callee_at(pc[1]).code);
jump0:
  poll_for(r, pc + 2);
  DISPATCH(callee_at(pc[1]).code);
jump1:
  poll_for(r, pc + 2);
  r.move_together<1>(pc + 3);
  DISPATCH(callee_at(pc[1]).code);
jump2:
  poll_for(r, pc + 2);
  r.move_together<2>(pc + 3);
  DISPATCH(callee_at(pc[1]).code);
jump3:
  poll_for(r, pc + 2);
  r.move_together<3>(pc + 3);
  DISPATCH(callee_at(pc[1]).code);
link:
  r.destination() = r[pc[1]];
  r[frame::destination] = reinterpret_cast<Word>(slot_at(r[pc[2]], pc[3]));
  DISPATCH(pc + 4);
apply_deferred:
  r[pc[1]] = apply_deferred(m, r.value(pc[2]), half(pc[3]), r[frame::deferred], half(pc[4]));
  DISPATCH(pc + 5);
defer_successors:
  defer_successors(m, r[frame::deferred], r.times(pc[1], pc[2]), half(pc[3]));
  DISPATCH(pc + 4);
poll:
  poll_for(r, pc + 1);
  DISPATCH(pc + 2);
retain:
  retain(r[pc[1]]);
  DISPATCH(pc + 2);
drop:
  drop(m, r[pc[1]]);
  DISPATCH(pc + 2);
drop_successor:
  drop_successor(m, r[pc[1]]);
  DISPATCH(pc + 2);
drop_node:
  DISPATCH(drop_node(m, r, pc));
reuse:
  if (!is_unshared_and_plain(r[pc[1]])) goto drop_node;
  r[pc[2]] = r[pc[1]];
  DISPATCH(pc + 4 + pc[3]);
discard:
  if (!is_unshared_and_plain(r[pc[1]])) goto drop_node;
  free_cell(m, node_of(r[pc[1]]), half(pc[3]));
  DISPATCH(pc + 4 + pc[3]);
result:
  DISPATCH(r.leave(r[pc[1]]));
result_word:
  DISPATCH(r.leave(pc[1]));
result_deferred:
  DISPATCH(r.leave(apply_deferred(m, r.value(pc[1]), half(pc[2]), r[frame::deferred], half(pc[3]))));
go_to:
  DISPATCH(address(pc[1]));
if_word:
  if (r[pc[1]] == pc[2]) DISPATCH(address(pc[3]));
  DISPATCH(pc + 4);
unless_word:
  if (r[pc[1]] != pc[2]) DISPATCH(address(pc[3]));
  DISPATCH(pc + 4);
if_symbol:
  if (has_symbol(r[pc[1]], half(pc[2]))) DISPATCH(address(pc[3]));
  DISPATCH(pc + 4);
unless_symbol:
  if (!has_symbol(r[pc[1]], half(pc[2]))) DISPATCH(address(pc[3]));
  DISPATCH(pc + 4);
if_same:
  if (r[pc[1]] == r[pc[2]]) DISPATCH(address(pc[3]));
  DISPATCH(pc + 4);
unless_same:
  if (r[pc[1]] != r[pc[2]]) DISPATCH(address(pc[3]));
  DISPATCH(pc + 4);
if_equal:
  if (equal(m, r.value(pc[1]), r.value(pc[2]))) DISPATCH(address(pc[3]));
  DISPATCH(pc + 4);
if_equal_plain:
  if (equal_plain(m, r.value(pc[1]), r.value(pc[2]))) DISPATCH(address(pc[3]));
  DISPATCH(pc + 4);
if_successor:
  if (is_successor(r[pc[1]], half(pc[2]), half(pc[3]))) DISPATCH(address(pc[4]));
  DISPATCH(pc + 5);
word_table:
  DISPATCH(target_in(pc + 4, ordinal(r[pc[1]], pc[2], half(pc[3]))));
word_search:
  DISPATCH(search(pc + 2, r[pc[1]]));
symbol_table:
  DISPATCH(target_in(pc + 3, is_node(r[pc[1]]) ? symbol_of(r[pc[1]]) - pc[2] : ~Word{0}));
leap:
  DISPATCH(leap(r, pc));
memo_is_on:
  r[pc[1]] = memo_is_on(m, half(pc[2]));
  DISPATCH(pc + 3);
memo_get:
  r.read_values(pc + 3, code_.scratch());
  r[pc[1]] = m.memo_get(m, half(pc[2]), code_.scratch());
  DISPATCH(pc + 4 + pc[3]);
memo_put:
  r.read_values(pc + 2, code_.scratch());
  m.memo_put(m, half(pc[1]), code_.scratch());
  DISPATCH(pc + 3 + pc[2]);
halt:
  return nullptr;
enter : {
  Frame current = r;  // A copy, so that `r` can stay in a register.
  const Word* next = enter(static_cast<ir::FunctionId>(pc[1]), current);
  r = current;
  DISPATCH(next);
}
probe:
  goto* reinterpret_cast<const void*>(code_.take_probe(pc));

pack:
  r[pc[1]] = r.pack(m, pc[2], pc[3], pc + 4);
  DISPATCH(pc + 4 + pc[3] * Frame::part_size);
pack1:
  r[pc[1]] = r.pack(m, pc[2], 1, pc + 3);
  DISPATCH(pc + 3 + Frame::part_size);
pack2:
  r[pc[1]] = r.pack(m, pc[2], 2, pc + 3);
  DISPATCH(pc + 3 + 2 * Frame::part_size);
pack3:
  r[pc[1]] = r.pack(m, pc[2], 3, pc + 3);
  DISPATCH(pc + 3 + 3 * Frame::part_size);
table_get:
  r[pc[1]] = checked_entry(m, entry_of(address(pc[2]), r.pack(m, pc[3], pc[4], pc + 5)));
  DISPATCH(pc + 5 + pc[4] * Frame::part_size);
table_get1:
  r[pc[1]] = checked_entry(m, entry_of(address(pc[2]), r.pack(m, pc[3], 1, pc + 4)));
  DISPATCH(pc + 4 + Frame::part_size);
table_get2:
  r[pc[1]] = checked_entry(m, entry_of(address(pc[2]), r.pack(m, pc[3], 2, pc + 4)));
  DISPATCH(pc + 4 + 2 * Frame::part_size);
table_get3:
  r[pc[1]] = checked_entry(m, entry_of(address(pc[2]), r.pack(m, pc[3], 3, pc + 4)));
  DISPATCH(pc + 4 + 3 * Frame::part_size);
unpack:
  r[pc[1]] = r.unpack(pc + 2);
  DISPATCH(pc + 2 + Frame::part_size);
count_up:
  r[pc[1]] = count_up(m, r[pc[2]], pc[3], half(pc[4]));
  DISPATCH(pc + 5);
subtract:
  r[pc[1]] = r[pc[2]] - pc[3];
  DISPATCH(pc + 4);
if_tag:
  if ((r[pc[1]] & pc[3]) == pc[2]) DISPATCH(address(pc[4]));
  DISPATCH(pc + 5);
unless_tag:
  if ((r[pc[1]] & pc[3]) != pc[2]) DISPATCH(address(pc[4]));
  DISPATCH(pc + 5);
tag_table:
  DISPATCH(target_in(pc + 4, ordinal(r[pc[1]] & pc[2], pc[3], kind_bits)));
set_result:
  m.results[pc[1]] = r.value(pc[2]);
  DISPATCH(pc + 3);
get_result:
  r[pc[1]] = m.results[pc[2]];
  DISPATCH(pc + 3);
give_up:
  give_up(m, half(pc[1]));

if_aborting:
  if (m.is_aborting) DISPATCH(address(pc[1]));
  DISPATCH(pc + 2);
unbox:
  r[pc[1]] = leaf_in(r[pc[2]]);
  DISPATCH(pc + 3);
closure:
  r[pc[1]] = address_of(&r[pc[2]]);
  (&r[pc[2]])[0] = callee_at(pc[3]).closure_code;
  (&r[pc[2]])[1] = index_of(callee_at(pc[3]).id());
  DISPATCH(r.read_values(pc + 4, &r[pc[2]] + closure_header_size));
captured:
  r[pc[1]] = captured(r[pc[2]], pc[3]);
  DISPATCH(pc + 4);
invoke:
  r = r.call(pc[1], pc[2], pc + 3);
  DISPATCH(code_[static_cast<ir::FunctionId>(place_at(r.parameter(0))[1])].code);
primitive:
  r.read_values(pc + 3, code_.scratch());
  r[pc[1]] = primitive_from(m, half(pc[2]), code_.scratch());
  DISPATCH(pc + 4 + pc[3]);
update:
  r.read_values(pc + 3, code_.scratch());
  r[pc[1]] = update_from(m, r.value(pc[2]), code_.scratch(), pc[3]);
  DISPATCH(pc + 4 + pc[3]);
open_slot:
  r[pc[1]] = open_slot(r[pc[2]]);
  DISPATCH(pc + 3);
close_slot:
  close_slot(m, r[pc[1]]);
  DISPATCH(pc + 2);
load:
  r[pc[1]] = load(r[pc[2]], pc[3] == 0 ? no_term : r.value(pc[3]));
  DISPATCH(pc + 4);
store:
  store(m, r[pc[1]], r.value(pc[2]));
  DISPATCH(pc + 3);
trace:
  if (pc[2] == 0) detail::trace(m, half(pc[1]));
  if (pc[2] != 0) detail::trace(m, half(pc[1]), r.value(pc[2]));
  DISPATCH(pc + 3);
abort:
  m.abort(m, half(pc[1]), r.value(pc[2]));
  DISPATCH(pc + 3);
start_walk:
  r.walk(pc[1]).start(r.value(pc[2]));
  DISPATCH(pc + 3);
next_child:
  if (!r.walk(pc[1]).has_child()) DISPATCH(address(pc[4]));
  r[pc[2]] = pc[3] != 0 ? r.walk(pc[1]).take() : *r.walk(pc[1]).slot;
  DISPATCH(pc + 5);
put_child:
  if (put_child(m, r.walk(pc[1]), r[pc[2]], static_cast<WalkKind>(pc[3]))) DISPATCH(address(pc[4]));
  DISPATCH(pc + 5);
end_walk:
  r[pc[1]] = end_walk(m, r.walk(pc[2]), pc[3] != 0);
  DISPATCH(pc + 4);
}

#undef DISPATCH
#undef PLEACH_HANDLER
#pragma GCC diagnostic pop

}  // namespace pleach::internal::vm
