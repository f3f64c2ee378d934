// How terms are represented in code that relies on the declared sorts.
//
// Where the sort of a term is known, its word need not identify it among all terms. So a sort with few enough values is
// *packed*: each value is one immediate, with the number of its constructor in the low bits and the arguments above.
// Numerals made of digits, such as binary ones, are packed too for as long as they fit. Packed terms are never
// allocated or reference-counted. In other sorts, single constructors are packed if their arguments are, and a
// constructor that only wraps a term, as `some` does in an option, takes no room at all.
//
// This representation cannot hold a stuck call (one that no rule matches) or an ill-sorted term. Code that meets one
// throws SortsDoNotHold, and the run restarts in other code. Results are unpacked, so nothing outside an engine sees
// a packed term.
#pragma once

#include <optional>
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
  SortId chain = no_sort;     // That sort, if it is a chain.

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
  /// How the sort's values are stored.
  enum class Kind : std::uint8_t {
    nodes,    // As ordinary terms.
    mixed,    // As ordinary terms, except that the first of `compounds` are packed like those of a record.
    wrapper,  // The sort's only compound has one argument, and is stored as that argument.
    counter,
    record,  // Packed: a constructor with its arguments.
    chain,   // Packed: a numeral made of digits, such as a binary one, digit after digit.
  };

  /// The bits of a chain. The rest of a word let a record add, say, a sign.
  static constexpr unsigned chain_bits = 56;

  Kind kind = Kind::nodes;
  std::vector<SymbolId> constants = {};
  std::vector<SymbolId> compounds = {};  // The constructors that have arguments.

  // For a sort whose values are immediates: a value is a number of `bits` bits, and its word is `zero` plus that number
  // shifted left by `low_bit`.
  unsigned bits = 0;
  Word zero = detail::integer(0);
  unsigned low_bit = detail::kind_bits;

  // For a record, a chain or a mixed sort. A packed value's low `tag_bits` bits are its tag, which selects one of
  // `compounds`.
  unsigned tag_bits = 0;
  Word first_tag = 0;  // The tag of `compounds[0]`.

  bool needs_unpacking = false;  // Terms of this sort may contain a packed term or a wrapper.

  [[nodiscard]] bool is_word() const { return kind == Kind::counter || is_packed(); }
  [[nodiscard]] bool is_packed() const { return kind == Kind::record || kind == Kind::chain; }

  /// The bits of a word that say which of the packed `compounds` it is, or that it is none of them.
  [[nodiscard]] Word tag_mask() const {
    return (((Word{1} << tag_bits) - 1) << detail::kind_bits) | (kind == Kind::mixed ? detail::kind_mask : 0);
  }

  /// Returns the BitField that stores `count` bits of a value of this sort, starting at bit `at` of the enclosing term.
  [[nodiscard]] BitField field_at(unsigned at, unsigned count) const;
};

struct Layouts {
  std::vector<Typing> typings;  // Indexed by symbol. A symbol that has rules is not a constructor.
  std::vector<SortLayout> sorts;
  // Indexed by symbol, and set for the constructors that have no node. For a wrapper it is the identity.
  std::vector<Packing> packings;

  [[nodiscard]] const SortLayout& sort_of(SymbolId id) const { return sorts[typings[id].result]; }
  [[nodiscard]] bool has_no_node(SymbolId id) const { return packings[id].base != detail::no_term; }

  [[nodiscard]] bool is_wrapper(SymbolId id) const {
    return has_no_node(id) && sort_of(id).kind == SortLayout::Kind::wrapper;
  }

  /// Whether `id` is the only constructor of its sort whose terms are nodes.
  [[nodiscard]] bool is_only_node(SymbolId id) const;

  /// If `word`, of the sort `sort`, is a wrapper around a term, returns the wrapper's symbol.
  [[nodiscard]] std::optional<SymbolId> wrapper_of(Word word, SortId sort) const;

  /// Whether `term` is well sorted, and each of its symbols is a constructor or has rules.
  [[nodiscard]] bool admits(FlatView term, const std::vector<bool>& has_rules) const;

  /// Returns `term`, which has the sort `sort`, with ordinary nodes in place of the parts that are packed into
  /// immediates. Takes over the reference to `term`.
  [[nodiscard]] Word unpack(Word term, SortId sort, Heap& heap, const SymbolTable& symbols) const;
};

/// Thrown when code that relies on sorts meets a term that it cannot represent.
struct SortsDoNotHold {
  SortId chain = no_sort;  // Set if the term is only too long to be packed, as a list of bits may be.
};

}  // namespace pleach::internal
