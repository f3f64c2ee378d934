// Stratego's leaves, as generated code and the runtime both test them: strings, wide numbers and the empty list.
//
// A string, a real or a wide integer is a *raw* node, which holds bytes in place of slots. Zeros fill up its last word,
// so raw nodes can be compared a word at a time.
#pragma once

#include "prelude.hpp"

namespace pleach::detail {

constexpr Half string_symbol = 0;
constexpr Half wide_integer_symbol = 2;
constexpr Half nil_symbol = 4;
constexpr Half cons_symbol = 5;

/// Returns the constant or literal that a box (see box_symbol) holds, or `term` itself if it is not a box.
inline Word leaf_in(Word term) { return has_symbol(term, box_symbol) ? field(term, 0) : term; }

inline Word byte_count(Word raw) { return irregular_size(node_of(raw)) >> 32; }

/// Whether two raw nodes hold the same bytes. For long strings, memcmp is faster.
inline bool have_same_bytes(Word left, Word right) {
  const Word size = byte_count(left);
  if (size != byte_count(right)) return false;
  for (Word i = 0; i * sizeof(Word) < size; ++i) {
    if (field(left, i) != field(right, i)) return false;
  }
  return true;
}

// A string of 1 to 7 bytes has a *key*: a small integer that holds its bytes and its size. A pattern tests for such a
// string by comparing keys, and a choice among many is a `switch`.

constexpr bool has_string_key(Word size) { return size - 1 < sizeof(Word) - 1; }

/// `bytes` is the string's word as it lies in memory.
constexpr Word string_key(Word bytes, Word size) {
  const Word low_bytes = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? bytes : bytes >> 8;
  return integer(static_cast<__INT64_TYPE__>(low_bytes * sizeof(Word) + size));
}

/// Returns the key of `term`, ignoring its decoration. For a term that has none, returns the integer 0.
inline Word string_key_of(Word term) {
  const Word leaf = leaf_in(term);
  if (!has_symbol(leaf, string_symbol) || !has_string_key(byte_count(leaf))) return integer(0);
  return string_key(field(leaf, 0), byte_count(leaf));
}

}  // namespace pleach::detail
