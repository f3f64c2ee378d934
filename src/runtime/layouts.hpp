// How code that relies on declared sorts keeps its terms.
//
// Where the sort of a term is known, its word need not say what it is. So a sort with few enough values is *packed*:
// each value is one immediate, with the number of its constructor in the low bits and the arguments above. So are
// numerals with digits, such as binary ones, for as long as they fit. Packed terms are never allocated or counted.
//
// None of this holds a stuck call, or a term that was not declared. Code that meets one gives up, and general code
// starts again. Results are unpacked, so nothing outside an engine sees a packed term.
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

/// Where one immediate stands within another.
struct BitField {
  Word zero;                  // The argument's word for the value 0.
  Word mask;                  // The other bits that it may have.
  int shift;                  // To the left, or if negative to the right.
  bool may_overflow = false;  // Its sort has values beyond `mask`.

  [[nodiscard]] bool holds(Word argument) const { return argument - zero <= mask; }
  [[nodiscard]] Word placed(Word argument) const { return detail::placed(argument, zero, shift); }
  [[nodiscard]] Word taken_from(Word whole) const { return detail::unpacked(whole, zero, shift, mask); }
};

struct Packing {
  Word base = detail::no_term;  // The word with all fields at 0.
  std::vector<BitField> fields = {};

  /// no_term if an argument is too large.
  [[nodiscard]] Word pack(std::span<const Word> arguments) const;
};

struct SortLayout {
  enum class Kind : std::uint8_t { nodes, counter, record, chain };

  Kind kind = Kind::nodes;
  std::vector<SymbolId> constants = {};
  std::vector<SymbolId> compounds = {};  // The constructors that have arguments.

  // Unless it has nodes.
  unsigned bits = 0;
  Word zero = detail::integer(0);
  unsigned low_bit = detail::kind_bits;

  // If it is packed.
  unsigned tag_bits = 0;
  Word first_tag = 0;  // That of the first compound.

  bool needs_unpacking = false;  // It, or a sort within it, is packed.

  [[nodiscard]] bool is_word() const { return kind != Kind::nodes; }
  [[nodiscard]] bool is_packed() const { return kind == Kind::record || kind == Kind::chain; }

  /// For `count` bits of a value of this sort, at bit `at` of a packed one.
  [[nodiscard]] BitField field_at(unsigned at, unsigned count) const;
};

struct Layouts {
  std::vector<Typing> typings;  // By symbol. Only the symbols that a term may hold are constructors.
  std::vector<SortLayout> sorts;
  std::vector<Packing> packings;  // By symbol, for the constructors of packed sorts.

  [[nodiscard]] const SortLayout& sort_of(SymbolId id) const { return sorts[typings[id].result]; }
  [[nodiscard]] bool is_packed(SymbolId id) const { return packings[id].base != detail::no_term; }

  /// Whether `term` is well sorted, and holds only constructors and the symbols that `has_rules`.
  [[nodiscard]] bool admits(FlatView term, const std::vector<bool>& has_rules) const;

  /// The same term as general code has it. Consumes it.
  [[nodiscard]] Word unpack(Word term, SortId sort, Heap& heap, const SymbolTable& symbols) const;
};

/// What code that relies on sorts ends its run with when it cannot go on.
struct SortsDoNotHold {};

}  // namespace pleach::internal
