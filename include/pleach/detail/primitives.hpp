// Calls of Stratego's primitives, with inline fast paths for the most frequent ones. All borrow their arguments.
//
// Generated code calls `inline_NAME` for the names that src/engines/native/inline_primitives.hpp lists.
#pragma once

#include "leaves.hpp"

namespace pleach::detail {

inline Word primitive_from(Machine& m, Half index, const Word* arguments) {
  return m.run_primitive(m, index, arguments);
}

/// Not inlined, so that the array takes no room in the frames of recursive strategies.
template <typename... Words>
[[gnu::noinline]] Word primitive(Machine& m, Half index, Words... arguments) {
  const Word values[] = {arguments..., no_term};
  return primitive_from(m, index, values);
}

constexpr bool are_small_integers(Word left, Word right) {
  return (left & kind_mask) == integer_kind && (right & kind_mask) == integer_kind;
}

constexpr __INT64_TYPE__ as_signed(Word word) { return static_cast<__INT64_TYPE__>(word); }

inline Word inline_add(Machine& m, Half index, Word left, Word right) {
  __INT64_TYPE__ sum = 0;
  if (are_small_integers(left, right) &&
      !__builtin_add_overflow(as_signed(left), as_signed(right - integer_kind), &sum)) [[likely]] {
    return static_cast<Word>(sum);
  }
  return primitive(m, index, left, right);
}

inline Word inline_subtract(Machine& m, Half index, Word left, Word right) {
  __INT64_TYPE__ rest = 0;
  if (are_small_integers(left, right) &&
      !__builtin_sub_overflow(as_signed(left), as_signed(right - integer_kind), &rest)) [[likely]] {
    return static_cast<Word>(rest);
  }
  return primitive(m, index, left, right);
}

inline Word inline_multiply(Machine& m, Half index, Word left, Word right) {
  __INT64_TYPE__ product = 0;
  if (are_small_integers(left, right) &&
      !__builtin_mul_overflow(as_signed(left) >> kind_bits, as_signed(right - integer_kind), &product)) [[likely]] {
    return static_cast<Word>(product) | integer_kind;
  }
  return primitive(m, index, left, right);
}

/// Whether a division needs no test for a zero divisor or for overflow.
constexpr bool is_simple_division(Word left, Word right) {
  return are_small_integers(left, right) && as_signed(right) > as_signed(integer(0));
}

inline Word inline_divide(Machine& m, Half index, Word left, Word right) {
  if (!is_simple_division(left, right)) return primitive(m, index, left, right);
  return integer((as_signed(left) >> kind_bits) / (as_signed(right) >> kind_bits));
}

inline Word inline_remainder(Machine& m, Half index, Word left, Word right) {
  if (!is_simple_division(left, right)) return primitive(m, index, left, right);
  return integer((as_signed(left) >> kind_bits) % (as_signed(right) >> kind_bits));
}

inline Word inline_greater(Machine& m, Half index, Word left, Word right) {
  if (are_small_integers(left, right)) [[likely]] {
    return as_signed(left) > as_signed(right) ? left : no_term;
  }
  return primitive(m, index, left, right);
}

inline bool is_plain(Word term) { return !is_node(term) || (node_of(term)->tag & decorated_flag) == 0; }

inline Word inline_annotate(Machine& m, Half index, Word term, Word annotations) {
  return is_plain(term) && annotations == constant(nil_symbol) ? retain(term) : primitive(m, index, term, annotations);
}

inline Word inline_annotations_of(Machine& m, Half index, Word term) {
  return is_plain(term) ? constant(nil_symbol) : primitive(m, index, term);
}

inline Word inline_children_of(Machine& m, Half index, Word term) {
  if (!is_node(term) || symbol_of(term) <= box_symbol) return constant(nil_symbol);
  return symbol_of(term) == cons_symbol && is_plain(term) ? retain(term) : primitive(m, index, term);
}

inline Word inline_string_key(Machine& /*m*/, Half /*index*/, Word term) { return string_key_of(term); }

// Generated code only tests whether the primitives below fail, so they return an immediate that needs no counting.

constexpr Word succeed_if(bool condition) { return condition ? pending : no_term; }

inline Word inline_is_integer(Machine& /*m*/, Half /*index*/, Word term) {
  const Word leaf = leaf_in(term);
  return succeed_if((leaf & kind_mask) == integer_kind || has_symbol(leaf, wide_integer_symbol));
}

inline Word inline_is_string(Machine& /*m*/, Half /*index*/, Word term) {
  return succeed_if(has_symbol(leaf_in(term), string_symbol));
}

inline Word inline_is_list(Machine& /*m*/, Half /*index*/, Word term) {
  return succeed_if(has_symbol(term, cons_symbol) || leaf_in(term) == constant(nil_symbol));
}

/// Succeeds if `term` equals `literal`, which is a string, a real or a wide integer.
inline Word inline_is_literal(Machine& /*m*/, Half /*index*/, Word term, Word literal) {
  const Word leaf = leaf_in(term);
  return succeed_if(has_symbol(leaf, symbol_of(literal)) && have_same_bytes(leaf, literal));
}

}  // namespace pleach::detail
