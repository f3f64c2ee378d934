// Splits s-expressions into tokens, and decodes their escapes. Skips white space and all comments except `#;`, which
// comments out a whole form and so is left to sexpr_reader.cpp.
#pragma once

#include <string>

#include "formats/sexpr_tokens.hpp"
#include "support/source_file.hpp"

namespace pleach::internal::sexpr {

struct Token {
  enum class Kind : std::uint8_t {
    end,
    opener,  // A bracket, perhaps after the `#` of a vector.
    closer,
    dot,
    quote,    // A prefix such as `'`. `value` is the symbol that it abbreviates.
    comment,  // `#;`
    symbol,
    keyword,
    character,
    string,
    integer,
    real,
    true_value,
    false_value,
  };

  Kind kind;
  std::uint32_t offset;
  std::uint32_t end;
  std::string_view value = {};  // Valid until the next token is read.
  std::int64_t integer = 0;
  double real = 0;
};

class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source), text_(source->text) {}

  /// Returns the next token, or one of kind `end` after the last. Throws Error on malformed text.
  [[nodiscard]] Token next();

 private:
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] char peek() const { return source_->text[at_]; }
  [[nodiscard]] Span since(std::size_t start) const;
  [[nodiscard]] Token token(Token::Kind kind, std::string_view value = {}) const;
  /// Consumes `expected` if it comes next. Needs no bounds check, because the text ends in a NUL and `expected`
  /// contains none.
  bool take(std::string_view expected) {
    if (peek() != expected[0] || (expected.size() > 1 && !rest().starts_with(expected))) return false;
    at_ += expected.size();
    return true;
  }
  void take_content(std::string& bytes);
  char32_t take_code(int base, std::size_t max_digits);

  void skip_blanks();
  void skip_line();
  void skip_block_comment();

  /// Reads a name into `value_`. Returns true if it is spelled without quoting, as in `|a b|` or `a\ b`.
  bool read_name();
  Token read_word();
  Token read_after_hash();
  Token read_integer(std::string_view digits, int base);
  Token read_real(Number kind);
  Token read_character();
  Token read_string(bool is_bytes);
  void read_escape(bool is_bytes);

  const Source& source_;
  std::string_view text_;
  std::size_t start_ = 0;  // The offset of the current token.
  std::size_t at_ = 0;
  std::string value_;
};

}  // namespace pleach::internal::sexpr
