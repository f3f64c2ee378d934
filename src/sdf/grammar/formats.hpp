// What a production's text says about its symbols and about how to print them.
#pragma once

#include "sdf/grammar/grammar.hpp"

namespace pleach::internal::sdf {

struct RightSide {
  std::vector<syntax::Symbol> symbols;
  std::vector<Piece> format;  // Its children are indices into `symbols`.
  /// The literals of a template that end in a letter, a digit or `_`. The `keyword` options apply to them.
  std::vector<syntax::Symbol> keywords = {};
  /// As upstream, a production with nothing but character classes, not even layout between them, gives its text and not
  /// its constructor. `symbols` is then one lexical sequence.
  bool is_text = false;
};

/// Cuts a template into literals at blanks, at `<>`, and where its text passes into or out of the `tokenize`
/// characters. A production that is no template keeps its symbols.
[[nodiscard]] RightSide right_side_of(const syntax::Production& production, const syntax::Module& module);

/// One blank between each two of `children` in a context-free production, and otherwise none.
[[nodiscard]] std::vector<Piece> plain_format(std::size_t children, Level level);

/// Changes `format` so that what it prints meets `constraint`, whose children are resolved.
void honour(const Constraint& constraint, std::vector<Piece>& format);

}  // namespace pleach::internal::sdf
