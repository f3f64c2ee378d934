// How the text form of the IR spells symbols, immediates, shapes and ground terms.
#pragma once

#include <string>

#include "ir/ir.hpp"

namespace pleach::internal::ir {

/// The name as it is, or in quotes with escapes if it could be mistaken for a variable, a number or punctuation.
[[nodiscard]] std::string escaped_name(std::string_view name);

class TermText {
 public:
  explicit TermText(const Program& program) : program_(program) {}

  /// Empty for the constructor of a tuple.
  [[nodiscard]] std::string symbol(Word id) const;

  /// The successor symbol of a family of numerals.
  [[nodiscard]] std::string family(Word id) const;

  /// A packed term can be decoded only with its sort. With no_sort it is shown as `#` and its bits.
  [[nodiscard]] std::string immediate(Word word, SortId sort) const;

  /// A tag of this sort, as the pattern of the constructor that it stands for.
  [[nodiscard]] std::string tag(Word word, SortId sort) const;

  /// As a pattern, such as `cons(_, _)`.
  [[nodiscard]] std::string shape(Shape shape, SortId sort) const;

  /// Ends in `...` once it is longer than `limit`.
  [[nodiscard]] std::string term(FlatView term, std::size_t limit) const;

 private:
  [[nodiscard]] std::string leaf(const FlatNode& node) const;
  [[nodiscard]] std::optional<SymbolId> packed_constructor(Word word, const SortLayout& sort) const;
  void append_immediate(Word word, SortId sort, std::string& text) const;

  const Program& program_;
};

}  // namespace pleach::internal::ir
