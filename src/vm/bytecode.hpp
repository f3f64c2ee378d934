// The VM's code: the IR, flattened. It takes microseconds to make, and needs no compiler.
//
// Code is an array of words: an opcode, then its operands. A frame is a run of registers that grows
// downwards, and a register is named by its distance in bytes, which is even. So where an operand may be
// a *value*, it is a register if it is even and an immediate term if it is odd.
#pragma once

#include <vector>

#include "ir/ir.hpp"

namespace pleach::vm {

// r: a register. v: a value. to: a position in the code. n v...: a count, then that many values.
enum class Opcode : Word {
  move,          // r v
  field,         // r r slot
  predecessor,   // r r
  ground,        // r index rule frame-size
  count_down,    // r r steps amount
  unbound,       // rule
  build,         // r tag n v...
  rebuild,       // r tag cell n v...
  successor,     // r v steps(0 for none) amount family rule
  call,          // r to frame-size n v...
  link,          // r node slot: makes the term the result so far, and the slot the place for the rest.
  pay,           // r v family rule: wraps the owed successors round the value.
  owe,           // steps(0 for none) amount rule
  poll,          // rule
  keep,          // r
  drop,          // r
  peel,          // r
  release,       // r cell(0 for none) n, then for each slot whether it is kept
  result,        // v
  jump,          // to n v...
  go_to,         // to
  if_word,       // r word to
  if_symbol,     // r symbol to
  if_successor,  // r family symbol to
  if_equal,      // v v to
  word_table,    // r first shift n to...: by ordinal. 0 goes on below.
  word_search,   // r n word... to...: the words are sorted.
  symbol_table,  // r first n to...
  leap,          // steps to-otherwise n, then for each counter: r family floor stride
  memo_is_on,    // r memo
  recall,        // r memo n v...
  remember,      // memo n v...
  halt,

  // For strategies. A walk takes several registers, and is named by the one at the lowest address. So is a closure.
  fail,
  if_failed,    // r to
  if_aborting,  // to
  unbox,        // r r
  closure,      // r first to n v...
  captured,     // r r index
  invoke,       // r frame-size n v...: the first value is the closure.
  primitive,    // r index n v...
  update,       // r v n v...
  open_slot,    // r storage
  close_slot,   // r
  load,         // r r v(0 for none)
  store,        // r v
  trace,        // site v(0 for none)
  abort,        // site v
  start_walk,   // walk v
  next_child,   // walk r takes to-when-done
  put_child,    // walk r kind to-next: goes on below when the walk is over.
  end_walk,     // r walk needs-success
};

enum class WalkKind : Word { all, one, some };

/// The registers that every frame starts with. Its parameters follow.
namespace frame {
constexpr Word return_address = 0;
constexpr Word caller = 8;
constexpr Word destination = 16;  // Where the result goes: a register of the caller, or a slot.
constexpr Word owed = 24;
constexpr Word first_parameter = 32;
}  // namespace frame

struct Bytecode {
  std::vector<Word> code;     // Starts with halt, so no function is at 0.
  std::vector<Word> entries;  // By function.
  std::size_t most_arguments;
};

[[nodiscard]] Bytecode assemble(const ir::Module& module);

}  // namespace pleach::vm
