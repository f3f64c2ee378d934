// How the text form of the IR spells symbols, immediates, shapes and ground terms.
#pragma once

#include <string>

#include "ir/ir.hpp"

namespace pleach::internal::ir {

/// Returns `name` as it is, or in quotes with escapes if it could be mistaken for a variable, a number or punctuation.
[[nodiscard]] std::string escaped_name(std::string_view name);

class TermText {
 public:
  explicit TermText(const Program& program) : program_(program) {}

  /// Returns the name of a symbol, which is empty for the constructor of a tuple.
  [[nodiscard]] std::string symbol(Word id) const;

  /// Returns the name of a family of numerals, which is that of its successor symbol.
  [[nodiscard]] std::string family(Word id) const;

  /// Returns the text of an immediate. A packed term can be decoded only with its `sort`; with no_sort it is shown as
  /// `#` and its bits.
  [[nodiscard]] std::string immediate(Word word, SortId sort) const;

  /// Returns the shape as a pattern, such as `cons(_, _)`.
  [[nodiscard]] std::string shape(Shape shape, SortId sort) const;

  /// Returns the text of a ground term, cut off with `...` once it is longer than `limit`.
  [[nodiscard]] std::string term(FlatView term, std::size_t limit) const;

 private:
  [[nodiscard]] std::string leaf(const FlatNode& node) const;
  [[nodiscard]] std::optional<SymbolId> packed_constructor(Word word, SortId sort) const;
  [[nodiscard]] std::optional<SymbolId> packed_compound(Word word, SortId id) const;
  void append_immediate(Word word, SortId sort, std::string& text) const;

  const Program& program_;
};

}  // namespace pleach::internal::ir
