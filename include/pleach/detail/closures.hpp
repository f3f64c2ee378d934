// Stratego's slots and closures, which live in the frame of the strategy that makes them.
//
// Their addresses are passed with the lowest bit set, so reference counting treats them as immediates.
#pragma once

#include "module.hpp"

namespace pleach::detail {

inline Word address_of(const Word* place) { return reinterpret_cast<Word>(place) | 1; }
inline Word* place_at(Word address) { return reinterpret_cast<Word*>(address - 1); }

/// Makes `place` an empty slot (a mutable variable), and returns the slot's address.
inline Word open_slot(Word& place) {
  place = no_term;
  return address_of(&place);
}

inline void close_slot(Machine& m, Word slot) {
  if (*place_at(slot) != no_term) drop(m, *place_at(slot));
}

/// Returns a new reference to the term in `slot` or, if the slot is empty, to `otherwise`.
inline Word load(Word slot, Word otherwise = no_term) {
  const Word term = *place_at(slot) != no_term ? *place_at(slot) : otherwise;
  return term == no_term ? no_term : retain(term);
}

/// Replaces the content of a slot. Consumes the term.
inline void store(Machine& m, Word slot, Word term) {
  close_slot(m, slot);
  *place_at(slot) = term;
}

// A closure is an array of words: the address of its function's compiled code, or 0; the function's id, for the VM; and
// the captured values.
constexpr Word closure_header_size = 2;

inline Word captured(Word closure, Word index) { return place_at(closure)[closure_header_size + index]; }

/// Calls a closure, which borrows the arguments.
template <typename... Words>
[[gnu::always_inline]] inline Word invoke(Machine& m, Word closure, Words... arguments) {
  const Word* parts = place_at(closure);
  if (parts[0] == 0) [[unlikely]] {
    return interpret(m, static_cast<Half>(parts[1]), 0, closure, arguments...);
  }
  return reinterpret_cast<Word (*)(Machine&, Word, Words...)>(parts[0])(m, closure, arguments...);
}

}  // namespace pleach::detail
