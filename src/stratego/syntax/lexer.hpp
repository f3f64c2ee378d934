// The words of Stratego.
//
// A file is cut up in one go, and each opening bracket learns where it closes. So the parser can look past a
// group of any size in one step, which is how it tells `(a, b) := t` from a congruence without backtracking.
//
// The lexer reports nothing: a mistake is a token, which the parser describes if it gets there.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace pleach::internal::stratego::syntax {

enum class Sign : std::uint8_t {
  name,
  integer,
  real,
  string,
  character,
  code,  // All of `|[ ... ]|`.
  underscore,

  // Opening brackets, then closing ones in the same order.
  open_round,
  open_square,
  open_curly,
  open_scope,  // {|
  open_quotation,
  open_splice,
  close_round,
  close_square,
  close_curly,
  close_scope,
  close_quotation,
  close_splice,

  less,
  greater,
  comma,
  semicolon,
  bar,
  dot,
  at,
  hash,
  caret,
  tilde,
  star,
  slash,
  backslash,
  question,
  bang,
  plus,
  left_choice,   // <+
  right_choice,  // +>
  try_some,      // <*
  arrow,         // ->
  double_arrow,  // =>
  equals,
  colon,
  double_colon,
  colon_equals,
  colon_plus,
  colon_minus,
  colon_plus_equals,

  stray,
  unclosed_string,
  unclosed_comment,
  unclosed_quotation,
  unclosed_code,
  end,
};

/// The names that mean something to the parser.
enum class Word : std::uint8_t {
  none,
  // Keywords only where they make sense, and free to be names elsewhere.
  call,
  case_,
  cast,
  depends,
  else_,
  end,
  extend,
  external,
  if_,
  overridable,
  ignored_modifier,
  imports,
  internal,
  is,
  module,
  on,
  otherwise,
  override,
  proceed,
  rec,
  specification,
  switch_,
  then,
  with,
  // Reserved.
  all,
  fail,
  id,
  import_term,
  in,
  let,
  not_,
  one,
  prim,
  some,
  test,
  where,
  // Reserved, and the start of a section.
  constructors,
  overlays,
  rules,
  signature,
  sorts,
  strategies,
};

struct Token {
  Sign sign;
  Word word;
  bool starts_line;
  std::uint32_t offset;
  std::uint32_t length;
  std::uint32_t partner;  // Of a bracket: the index of the other one, or 0 if there is none.

  [[nodiscard]] std::uint32_t end() const { return offset + length; }
  [[nodiscard]] bool opens() const { return sign >= Sign::open_round && sign < Sign::close_round; }
  [[nodiscard]] bool closes() const { return sign >= Sign::close_round && sign <= Sign::close_splice; }
  [[nodiscard]] bool is_reserved() const { return word >= Word::all; }
  [[nodiscard]] bool is_identifier() const { return sign == Sign::name && !is_reserved(); }
};

[[nodiscard]] constexpr Sign closer_of(Sign opener) {
  constexpr int distance = static_cast<int>(Sign::close_round) - static_cast<int>(Sign::open_round);
  return static_cast<Sign>(static_cast<int>(opener) + distance);
}

[[nodiscard]] constexpr bool is_name_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '\'';
}

/// The last token is `end`. The text of a quotation makes no tokens: it is what lies between its splices.
[[nodiscard]] std::vector<Token> lex(std::string_view text, bool is_stratego2);

}  // namespace pleach::internal::stratego::syntax
