// Parses a quotation, such as `|[ 2 * $e ]|`, by the program's grammar.
//
// The text is parsed with a mark in place of each variable, by a copy of the grammar in which the mark is a phrase of
// every sort. It is an expression if it can be one. Otherwise it has the one reading that no other is a part of.
#pragma once

#include "sdf/language.hpp"
#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego::grammars {

/// In the terms that a QuotationReader returns, a variable is a `name` or a `wildcard` whose `number` is one more than
/// the id of its grammar symbol. A sequence variable, such as `$xs...`, is a `splice` around one, as an element of a
/// list.
class QuotationReader {
 public:
  explicit QuotationReader(const sdf::Language& language);

  /// `quotation` includes the delimiters. Throws Error.
  [[nodiscard]] syntax::Node read(const Span& quotation);

  /// Whether a variable of the symbol `number` stands for a string.
  [[nodiscard]] bool is_text(std::int64_t number);

  /// Puts constructors around `variable` so that it is a string of the lexical symbol `text`, as `Var(x)` does for an
  /// expression. Returns false if the grammar has no single way to do that.
  [[nodiscard]] bool narrow(syntax::Node& variable, std::int64_t text);

 private:
  class Reading;

  [[nodiscard]] std::vector<sdf::ProductionId> expression_starts() const;

  sdf::Grammar grammar_;
  sdf::Parser parser_{grammar_};
  sdf::Routes routes_{grammar_};
};

}  // namespace pleach::internal::stratego::grammars
