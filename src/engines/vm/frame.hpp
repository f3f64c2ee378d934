// The registers of one call, with the instructions that are too long to write inside the interpreter's loop.
#pragma once

#include <algorithm>
#include <bit>
#include <pleach/detail/strategies.hpp>

#include "engines/vm/bytecode.hpp"

namespace pleach::internal::vm {

constexpr detail::Half half(Word operand) { return static_cast<detail::Half>(operand); }
inline const Word* address(Word operand) { return reinterpret_cast<const Word*>(operand); }
inline const Callee& callee_at(Word operand) { return *reinterpret_cast<const Callee*>(operand); }

struct Frame {
  static constexpr std::size_t part_size = 4;

  std::byte* top;

  Word& operator[](Word name) const { return *reinterpret_cast<Word*>(top + static_cast<std::ptrdiff_t>(name)); }

  /// Returns the value of an operand that is a register or an immediate. It uses masks, since the processor would often
  /// mispredict a branch here.
  [[nodiscard]] Word value(Word operand) const {
    const Word if_immediate = -(operand & 1);
    return ((*this)[operand & ~if_immediate] & ~if_immediate) | (operand & if_immediate);
  }

  [[nodiscard]] Word& parameter(Word index) const { return (*this)[frame::parameter(index)]; }
  [[nodiscard]] Word& destination() const { return *reinterpret_cast<Word*>((*this)[frame::destination]); }
  [[nodiscard]] Word times(Word steps, Word amount) const { return steps == 0 ? amount : (*this)[steps] * amount; }
  [[nodiscard]] detail::Walk& walk(Word name) const { return reinterpret_cast<detail::Walk&>((*this)[name]); }

  void start(const Word* return_address, std::byte* caller, Word* result) const {
    (*this)[frame::return_address] = reinterpret_cast<Word>(return_address);
    (*this)[frame::caller] = reinterpret_cast<Word>(caller);
    (*this)[frame::destination] = reinterpret_cast<Word>(result);
    (*this)[frame::deferred] = 0;
  }

  /// Returns from the call: delivers the result, becomes the caller's frame, and returns the address to resume at.
  const Word* leave(Word result) {
    const Word* next = address((*this)[frame::return_address]);
    Word& place = destination();
    top = reinterpret_cast<std::byte*>((*this)[frame::caller]);
    place = result;
    return next;
  }

  /// Sets up and returns a callee's frame, `size` bytes below this one. `list` is the number of arguments followed by
  /// the arguments. The callee's result will go into the register `result`.
  [[nodiscard]] Frame call(Word result, Word size, const Word* list) const {
    const Frame callee{top - size};
    const Word count = list[0];
    for (Word i = 0; i < count; ++i) callee.parameter(i) = value(list[1 + i]);
    callee.start(list + 1 + count, top, &(*this)[result]);
    return callee;
  }

  /// Like the call() above, for exactly `count` arguments that are all in registers.
  template <Word count>
  [[nodiscard, gnu::always_inline]] Frame call(Word result, Word size, const Word* registers) const {
    const Frame callee{top - size};
#pragma GCC unroll 3
    for (Word i = 0; i < count; ++i) callee.parameter(i) = (*this)[registers[i]];
    callee.start(registers + count, top, &(*this)[result]);
    return callee;
  }

  /// Performs `count` moves, each a pair of registers `to from`. It reads all before it writes any, since a jump may
  /// read a parameter that it also overwrites.
  template <Word count>
  [[gnu::always_inline]] void move_together(const Word* moves) const {
    const Word source = (*this)[moves[1]];
    if constexpr (count > 1) move_together<count - 1>(moves + 2);
    (*this)[moves[0]] = source;
  }

  /// `list` is a count followed by that many operands. Copies their values to `into`, and returns the code after them.
  const Word* read_values(const Word* list, Word* into) const {
    const Word count = list[0];
    for (Word i = 0; i < count; ++i) into[i] = value(list[i + 1]);
    return list + 1 + count;
  }

  /// Starts a node in `cell` with the tag `operands[1]`, and puts it in the register `operands[0]`. Returns the node's
  /// argument slots, which the caller must fill.
  Word* open_node(detail::Node* cell, const Word* operands) const {
    *cell = {1, half(operands[1])};
    (*this)[operands[0]] = detail::word_of(cell);
    return detail::slots_of(cell);
  }

  template <Word count>
  [[gnu::always_inline]] const Word* read_registers(const Word* registers, Word* into) const {
#pragma GCC unroll 3
    for (Word i = 0; i < count; ++i) into[i] = (*this)[registers[i]];
    return registers + count;
  }

  /// Copies `count` fields of a node into registers. The operands are the node's register, and then a register and an
  /// index for each field. Returns the code after them.
  template <Word count>
  [[gnu::always_inline]] const Word* take_fields(const Word* operands) const {
    const Word node = (*this)[operands[0]];
#pragma GCC unroll 3
    for (Word i = 0; i < count; ++i) (*this)[operands[1 + 2 * i]] = detail::field(node, operands[2 + 2 * i]);
    return operands + 1 + 2 * count;
  }

  [[nodiscard, gnu::always_inline]] Word pack(detail::Machine& m, Word base, Word count, const Word* parts) const {
#pragma GCC unroll 3
    for (Word i = 0; i < count; ++i, parts += part_size) {
      base += std::rotl(detail::at_most(m, (*this)[parts[0]] - parts[1], parts[2], half(parts[3] >> 32)),
                        static_cast<int>(parts[3]));
    }
    return base;
  }

  [[nodiscard]] Word unpack(const Word* part) const {
    return (std::rotr((*this)[part[0]], static_cast<int>(part[3])) & part[2]) + part[1];
  }
};

}  // namespace pleach::internal::vm
