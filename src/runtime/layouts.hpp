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

/// The position of one argument within a packed term.
struct BitField {
  Word zero;                  // The argument's word for the value 0.
  Word mask;                  // The bits of the argument that the field holds, after `zero` is subtracted.
  int shift;                  // How far those bits are shifted to the left; if negative, to the right.
  bool may_overflow = false;  // The argument's sort has values that do not fit in `mask`.

  [[nodiscard]] bool holds(Word argument) const { return argument - zero <= mask; }
  [[nodiscard]] Word placed(Word argument) const { return detail::placed(argument, zero, shift); }
  [[nodiscard]] Word taken_from(Word whole) const { return detail::unpacked(whole, zero, shift, mask); }
};

struct Packing {
  Word base = detail::no_term;  // The word with all fields at 0.
  std::vector<BitField> fields = {};

  /// Returns the packed term, or no_term if an argument does not fit in its field.
  [[nodiscard]] Word pack(std::span<const Word> arguments) const;
};

struct SortLayout {
  /// A record packs the arguments of one constructor. A chain packs a numeral, one digit after another.
  enum class Kind : std::uint8_t { nodes, counter, record, chain };

  Kind kind = Kind::nodes;
  std::vector<SymbolId> constants = {};
  std::vector<SymbolId> compounds = {};  // The constructors that have arguments.

  // These are unused for Kind::nodes.
  unsigned bits = 0;
  Word zero = detail::integer(0);
  unsigned low_bit = detail::kind_bits;

  // These are used only for a packed sort.
  unsigned tag_bits = 0;
  Word first_tag = 0;  // The tag of `compounds[0]`.

  bool needs_unpacking = false;  // This sort, or one that its terms can contain, is packed.

  [[nodiscard]] bool is_word() const { return kind != Kind::nodes; }
  [[nodiscard]] bool is_packed() const { return kind == Kind::record || kind == Kind::chain; }

  /// The field that holds `count` bits of a value of this sort, starting at bit `at` of a packed term.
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

  /// Converts `term` to the general representation. Consumes it.
  [[nodiscard]] Word unpack(Word term, SortId sort, Heap& heap, const SymbolTable& symbols) const;
};

/// Thrown when code that relies on sorts meets a term that it cannot represent.
struct SortsDoNotHold {};

}  // namespace pleach::internal
