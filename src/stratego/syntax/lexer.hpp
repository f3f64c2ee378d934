// The tokens of Stratego.
//
// A file is tokenised in one pass, which also links each bracket to its partner. So the parser can look past a group of
// any size in one step, and tell `(a, b) := t` from a congruence without backtracking.
//
// The lexer reports no errors. Invalid text becomes a token, which the parser reports if it reaches it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace pleach::internal::stratego::syntax {

enum class TokenType : std::uint8_t {
  name,
  integer,
  real,
  string,
  character,
  code,        // All of `|[ ... ]|`.
  annotation,  // `@name`, at the start of a line.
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
enum class Keyword : std::uint8_t {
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
  language,
  module,
  on,
  otherwise,
  override,
  proceed,
  rec,
  specification,
  switch_,
  then,
  using_,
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
  TokenType type;
  Keyword keyword;
  bool starts_line;
  std::uint32_t offset;
  std::uint32_t length;
  std::uint32_t partner;  // For a bracket, the index of the matching one, or 0 if there is none.

  [[nodiscard]] std::uint32_t end() const { return offset + length; }
  [[nodiscard]] bool opens() const { return type >= TokenType::open_round && type < TokenType::close_round; }
  [[nodiscard]] bool closes() const { return type >= TokenType::close_round && type <= TokenType::close_splice; }
  [[nodiscard]] bool is_reserved() const { return keyword >= Keyword::all; }
  [[nodiscard]] bool is_identifier() const { return type == TokenType::name && !is_reserved(); }
};

[[nodiscard]] constexpr TokenType closer_of(TokenType opener) {
  constexpr int distance = static_cast<int>(TokenType::close_round) - static_cast<int>(TokenType::open_round);
  return static_cast<TokenType>(static_cast<int>(opener) + distance);
}

[[nodiscard]] constexpr bool is_name_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '\'';
}

/// Returns the tokens of `text`, of which the last is `end`. The literal text of a `$[..]` quotation gets no tokens;
/// the parser takes it from between the splices.
[[nodiscard]] std::vector<Token> lex(std::string_view text, bool is_stratego2);

}  // namespace pleach::internal::stratego::syntax
