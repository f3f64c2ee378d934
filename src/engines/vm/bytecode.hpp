// The VM's code: the IR, flattened. It takes microseconds to make, and needs no compiler.
//
// Code is an array of words: an opcode, then its operands. A frame is a run of registers that grows
// downwards, and a register is named by its offset in bytes, which is even. So where an operand may be
// a *value*, it is a register if it is even and an immediate term if it is odd.
//
// Dispatch costs more than most instructions do. So the common ones have forms for 1, 2 and 3 operands, which need no
// loop, and some combine the work of two instructions.
#pragma once

#include <array>
#include <vector>

#include "ir/ir.hpp"

namespace pleach::internal::vm {

// The comments list operands. r: a register. v: a value. to: an address in the code. callee: the address of a Callee.
// n v...: a count, then the values.
// A *part* of a packed term is `r zero mask rotation`, with BitField::chain in the high half of the last.
// A call or a jump polls for `rule`, unless that is no_rule.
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
  X(call)           /* r callee frame-size rule n v... */ \
  X(call1)          /* r callee frame-size rule r */ \
  X(call2) X(call3) \
  X(jump)           /* callee rule n v... */ \
  X(jump0)          /* callee rule, then `parameter r` for each that changes */ \
  X(jump1) X(jump2) X(jump3) \
  X(link)           /* r node slot: puts r in the hole, and makes that slot of the node the new hole. */ \
  X(apply_deferred) /* r v family rule: wraps the deferred successors around the value. */ \
  X(defer_successors) /* steps(0 for none) amount rule */ \
  X(poll)           /* rule */ \
  X(retain)         /* r */ \
  X(drop)           /* r */ \
  X(drop_successor) /* r */ \
  X(drop_node)      /* r cell(0 for none) n, then a SlotFate for each slot */ \
  X(reuse)          /* A fast drop_node, for when there is a cell and no slot is dropped. */ \
  X(discard)        /* A fast drop_node, for when there is no cell and no slot is dropped. */ \
  X(result)         /* r */ \
  X(result_word)    /* word */ \
  X(result_deferred) /* v family rule: apply_deferred, then result. */ \
  X(go_to)          /* to */ \
  X(if_word)        /* r word to */ \
  X(unless_word) \
  X(if_symbol)      /* r symbol to */ \
  X(unless_symbol) \
  X(if_same)        /* r r to */ \
  X(unless_same) \
  X(if_equal)       /* v v to */ \
  X(if_equal_plain) /* v v to */ \
  X(if_successor)   /* r family symbol to */ \
  X(word_table)     /* r first shift n to...: indexed by ordinal(). An entry of 0 falls through. */ \
  X(word_search)    /* r n word... to...: the words are sorted. */ \
  X(symbol_table)   /* r first n to... */ \
  X(leap)           /* steps to-otherwise n, then for each counter: r family floor stride */ \
  X(memo_is_on)     /* r memo */ \
  X(memo_get)       /* r memo n v... */ \
  X(memo_put)       /* memo n v... */ \
  X(halt) \
  X(enter)          /* function: calls its native code, or assembles it. */ \
  X(probe)          /* Stands in for the first opcode of a block, until the profile has seen enough of it. */ \
  /* For code that relies on sorts. */ \
  X(pack)           /* r base n part... */ \
  X(pack1)          /* r base part */ \
  X(pack2) X(pack3) \
  X(table_get)      /* r table base n part... */ \
  X(table_get1)     /* r table base part */ \
  X(table_get2) X(table_get3) \
  X(unpack)         /* r part, where the part's register has the whole */ \
  X(count_up)       /* r r amount rule */ \
  X(subtract)       /* r r word */ \
  X(if_tag)         /* r tag mask to */ \
  X(unless_tag) \
  X(tag_table)      /* r mask first n to... */ \
  X(set_result)     /* index v */ \
  X(get_result)     /* r index */ \
  X(give_up)        /* chain */ \
  /* For strategies. A walk or a closure takes several registers, and is named by the lowest. */ \
  X(if_aborting)    /* to */ \
  X(unbox)          /* r r */ \
  X(closure)        /* r first callee n v... */ \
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
  X(put_child)      /* walk r kind to-next: falls through when the walk is over. */ \
  X(end_walk)       /* r walk needs-success */
// clang-format on

#define PLEACH_ENUMERATOR(name) name,
enum class Opcode : Word { PLEACH_OPCODES(PLEACH_ENUMERATOR) };
#undef PLEACH_ENUMERATOR

/// The largest N of the specialised opcodes such as `build3` and `call3`, which take exactly N operands.
constexpr std::size_t longest_form = 3;

enum class WalkKind : Word { all, one, some };
enum class SlotFate : Word { dropped, kept, uncounted };

/// Returns the operand that names the register `distance` bytes below the top of its frame.
constexpr Word register_at(Word distance) { return Word{0} - distance; }

/// The registers that every frame starts with. Its parameters follow.
namespace frame {
constexpr Word return_address = register_at(0);
constexpr Word caller = register_at(8);
constexpr Word destination = register_at(16);  // The result's address: in the caller's frame, or a hole in a node.
constexpr Word deferred = register_at(24);
constexpr Word header_size = 32;
constexpr Word parameter(Word index) { return register_at(header_size + index * sizeof(Word)); }
}  // namespace frame

/// The way into a function. Calls and jumps go through it, so that the function can be assembled when it is first
/// needed, and later be replaced by native code.
struct Callee {
  const Word* code;          // The function's bytecode, or else `stub`.
  std::array<Word, 2> stub;  // The instruction `enter`.
  Word native = 0;           // As in detail::Export, or 0.
  Word closure_code = 0;     // `native`, if a closure can call that directly.
  std::uint32_t arity;

  [[nodiscard]] ir::FunctionId id() const { return static_cast<ir::FunctionId>(stub[1]); }
};

using Callees = IdVector<ir::FunctionId, Callee>;

/// A function's assembled code. It holds its own addresses, so it may be moved but not copied.
struct Bytecode {
  std::vector<Word> code;
  std::vector<std::size_t> opcodes;           // The position of each opcode in `code`.
  IdVector<ir::BlockId, std::size_t> blocks;  // The position at which each block starts.
  IdVector<ir::Var, Word> registers;
  std::size_t most_arguments = 0;
};

/// The result holds addresses in `callees`, and those of the module's tables.
[[nodiscard]] Bytecode assemble(const ir::Module& module, const ir::Function& function, const Callees& callees);

}  // namespace pleach::internal::vm
