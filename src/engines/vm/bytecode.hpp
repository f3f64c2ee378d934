// The VM's code: the IR, flattened. It takes microseconds to make, and needs no compiler.
//
// Code is an array of words: an opcode, then its operands. A frame is a run of registers that grows
// downwards, and a register is named by its offset in bytes, which is even. So where an operand may be
// a *value*, it is a register if it is even and an immediate term if it is odd.
//
// Going from one instruction to the next costs more than most of them do. So the common ones have forms for 1, 2 and 3
// operands, which need no loop, and some do the work of two.
#pragma once

#include <vector>

#include "ir/ir.hpp"

namespace pleach::internal::vm {

// r: a register. v: a value. to: an address in the code. n v...: a count, then that many values.
// A *part* of a packed term is `r zero mask rotation`. A call or a jump polls for `rule`, unless that is no_rule.
// clang-format off
#define PLEACH_OPCODES(X) \
  X(move)           /* r r */ \
  X(set)            /* r word */ \
  X(field1)         /* node, then `r slot` once */ \
  X(field2) X(field3) \
  X(predecessor)    /* r r */ \
  X(ground)         /* r index rule frame-size */ \
  X(count_down)     /* r r steps amount */ \
  X(unbound)        /* rule */ \
  X(build)          /* r tag n v... */ \
  X(build1)         /* r tag r */ \
  X(build2) X(build3) \
  X(rebuild)        /* r tag cell n v... */ \
  X(rebuild1)       /* r tag cell r */ \
  X(rebuild2) X(rebuild3) \
  X(successor)      /* r v steps(0 for none) amount family rule */ \
  X(call)           /* r to frame-size rule n v... */ \
  X(call1)          /* r to frame-size rule r */ \
  X(call2) X(call3) \
  X(jump)           /* to rule n v... */ \
  X(jump0)          /* to rule, then `parameter r` for each that changes */ \
  X(jump1) X(jump2) X(jump3) \
  X(link)           /* r node slot: makes the term the result so far, and the slot the place for the rest. */ \
  X(pay)            /* r v family rule: wraps the owed successors round the value. */ \
  X(owe)            /* steps(0 for none) amount rule */ \
  X(poll)           /* rule */ \
  X(keep)           /* r */ \
  X(drop)           /* r */ \
  X(peel)           /* r */ \
  X(release)        /* r cell(0 for none) n, then a SlotFate for each slot */ \
  X(reuse)          /* Likewise, with a cell, and with no slot to drop. */ \
  X(discard)        /* Likewise, with neither. */ \
  X(result)         /* r */ \
  X(result_word)    /* word */ \
  X(result_paid)    /* v family rule */ \
  X(go_to)          /* to */ \
  X(if_word)        /* r word to */ \
  X(unless_word) \
  X(if_symbol)      /* r symbol to */ \
  X(unless_symbol) \
  X(if_same)        /* r r to */ \
  X(unless_same) \
  X(if_equal)       /* v v to */ \
  X(if_successor)   /* r family symbol to */ \
  X(word_table)     /* r first shift n to...: by ordinal. 0 goes on below. */ \
  X(word_search)    /* r n word... to...: the words are sorted. */ \
  X(symbol_table)   /* r first n to... */ \
  X(leap)           /* steps to-otherwise n, then for each counter: r family floor stride */ \
  X(memo_is_on)     /* r memo */ \
  X(recall)         /* r memo n v... */ \
  X(remember)       /* memo n v... */ \
  X(halt) \
  /* For code that relies on sorts. */ \
  X(pack)           /* r base n part... */ \
  X(pack1)          /* r base part */ \
  X(pack2) X(pack3) \
  X(look_up)        /* r table base n part... */ \
  X(look_up1)       /* r table base part */ \
  X(look_up2) X(look_up3) \
  X(unpack)         /* r part, where the part's register has the whole */ \
  X(count_up)       /* r r amount rule */ \
  X(subtract)       /* r r word */ \
  X(give_up) \
  /* For strategies. A walk takes several registers, and is named by the lowest. So is a closure. */ \
  X(if_aborting)    /* to */ \
  X(unbox)          /* r r */ \
  X(closure)        /* r first to n v... */ \
  X(captured)       /* r r index */ \
  X(invoke)         /* r frame-size n v...: the first value is the closure. */ \
  X(primitive)      /* r index n v... */ \
  X(update)         /* r v n v... */ \
  X(open_slot)      /* r storage */ \
  X(close_slot)     /* r */ \
  X(load)           /* r r v(0 for none) */ \
  X(store)          /* r v */ \
  X(trace)          /* site v(0 for none) */ \
  X(abort)          /* site v */ \
  X(start_walk)     /* walk v */ \
  X(next_child)     /* walk r takes to-when-done */ \
  X(put_child)      /* walk r kind to-next: goes on below when the walk is over. */ \
  X(end_walk)       /* r walk needs-success */
// clang-format on

#define PLEACH_ENUMERATOR(name) name,
enum class Opcode : Word { PLEACH_OPCODES(PLEACH_ENUMERATOR) };
#undef PLEACH_ENUMERATOR

/// The most operands that an opcode has a form for.
constexpr std::size_t longest_form = 3;

enum class WalkKind : Word { all, one, some };
enum class SlotFate : Word { dropped, kept, uncounted };

/// The register that lies this many bytes into its frame.
constexpr Word register_at(Word distance) { return Word{0} - distance; }

/// The registers that every frame starts with. Its parameters follow.
namespace frame {
constexpr Word return_address = register_at(0);
constexpr Word caller = register_at(8);
constexpr Word destination = register_at(16);  // Where the result goes: a register of the caller, or a slot.
constexpr Word owed = register_at(24);
constexpr Word header_size = 32;
constexpr Word parameter(Word index) { return register_at(header_size + index * sizeof(Word)); }
}  // namespace frame

/// It holds its own addresses and those of its module's tables, so it may be moved but not copied.
struct Bytecode {
  std::vector<Word> code;            // Starts with halt.
  std::vector<std::size_t> opcodes;  // Where each stands.
  std::vector<std::size_t> entries;  // By function.
  std::size_t most_arguments;
};

[[nodiscard]] Bytecode assemble(const ir::Module& module);

}  // namespace pleach::internal::vm
