// How terms are represented in code that relies on the declared sorts.
//
// Where the sort of a term is known, its word need not identify it among all terms. So a sort with few enough values is
// *packed*: each value is one immediate, with the number of its constructor in the low bits and the arguments above.
// Numerals made of digits, such as binary ones, are packed too for as long as they fit. Packed terms are never
// allocated or reference-counted.
//
// This representation cannot hold a stuck call (one that no rule matches) or an ill-sorted term. Code that meets one
// throws SortsDoNotHold, and the run restarts in general code. Results are unpacked, so nothing outside an engine sees
// a packed term.
#pragma once

#include <pleach/detail/prelude.hpp>
#include <span>
#include <vector>

#include "term/flat_term.hpp"
#include "term/heap.hpp"

namespace pleach::internal {

using SortId = std::uint32_t;
constexpr SortId no_sort = ~SortId{0};

struct Typing {
  std::vector<SortId> arguments = {};
  SortId result = no_sort;
  bool is_constructor = false;
};

/// Where one argument of a constructor lies among the bits of a packed term: one stored in a single immediate.
struct BitField {
  Word zero;                  // The word for the argument's value number 0, subtracted before packing.
  Word mask;                  // The bits of the argument that the field holds, after `zero` is subtracted.
  int shift;                  // How far those bits are shifted to the left; if negative, to the right.
  bool may_overflow = false;  // The argument's sort has values that do not fit in `mask`.

  [[nodiscard]] bool holds(Word argument) const { return argument - zero <= mask; }
  [[nodiscard]] Word placed(Word argument) const { return detail::placed(argument, zero, shift); }
  [[nodiscard]] Word taken_from(Word whole) const { return detail::unpacked(whole, zero, shift, mask); }
};

struct Packing {
  Word base = detail::no_term;  // The packed term in which all of `fields` are 0.
  std::vector<BitField> fields = {};

  /// Returns the immediate for the constructor applied to `arguments`, or no_term if one does not fit in its field.
  [[nodiscard]] Word pack(std::span<const Word> arguments) const;
};

struct SortLayout {
  /// How the sort's values are stored: as ordinary terms, as counters, or packed into one immediate. A `record` packs a
  /// constructor with its arguments. A `chain` packs a numeral made of digits, such as a binary one, digit after digit.
  enum class Kind : std::uint8_t { nodes, counter, record, chain };

  Kind kind = Kind::nodes;
  std::vector<SymbolId> constants = {};
  std::vector<SymbolId> compounds = {};  // The constructors that have arguments.

  // For a sort whose values are immediates: a value is a number of `bits` bits, and its word is `zero` plus that number
  // shifted left by `low_bit`.
  unsigned bits = 0;
  Word zero = detail::integer(0);
  unsigned low_bit = detail::kind_bits;

  // For a record or a chain only. A value's low `tag_bits` bits are its tag, which selects one of `compounds`.
  unsigned tag_bits = 0;
  Word first_tag = 0;  // The tag of `compounds[0]`.

  bool needs_unpacking = false;  // This sort, or one that its terms can contain, is packed.

  [[nodiscard]] bool is_word() const { return kind != Kind::nodes; }
  [[nodiscard]] bool is_packed() const { return kind == Kind::record || kind == Kind::chain; }

  /// Returns the BitField that stores `count` bits of a value of this sort, starting at bit `at` of the enclosing term.
  [[nodiscard]] BitField field_at(unsigned at, unsigned count) const;
};

struct Layouts {
  std::vector<Typing> typings;  // Indexed by symbol. A symbol that has rules is not a constructor.
  std::vector<SortLayout> sorts;
  std::vector<Packing> packings;  // Indexed by symbol, and set for the constructors of packed sorts.

  [[nodiscard]] const SortLayout& sort_of(SymbolId id) const { return sorts[typings[id].result]; }
  [[nodiscard]] bool is_packed(SymbolId id) const { return packings[id].base != detail::no_term; }

  /// Whether `term` is well sorted, and each of its symbols is a constructor or has rules.
  [[nodiscard]] bool admits(FlatView term, const std::vector<bool>& has_rules) const;

  /// Returns `term`, which has the sort `sort`, with ordinary nodes in place of the parts that are packed into
  /// immediates. Takes over the reference to `term`.
  [[nodiscard]] Word unpack(Word term, SortId sort, Heap& heap, const SymbolTable& symbols) const;
};

/// Thrown when code that relies on sorts meets a term that it cannot represent.
struct SortsDoNotHold {};

}  // namespace pleach::internal
