// The lexer for REC, Tram and ARI. Their tokens differ only in names, comments and data literals.
#pragma once

#include <string_view>

#include "support/recovery.hpp"

namespace pleach::internal::trs {

enum class Language { rec, tram, ari };

[[nodiscard]] constexpr char comment_mark(Language language) {
  if (language == Language::rec) return '#';
  return language == Language::tram ? '!' : ';';
}

struct Token {
  enum class Kind : std::uint8_t {
    name,
    datum,  // A Tram literal: #12 or 'c'.
    kept,   // A Tram reference to an earlier term: %1.
    open,
    close,
    comma,
    semicolon,
    colon,
    arrow,
    equals,
    unequal,
    invalid,
    end,
  };

  Kind kind;
  bool starts_line;
  std::uint32_t offset;
  std::uint32_t length;

  [[nodiscard]] std::uint32_t end() const { return offset + length; }
};

class Tokens {
 public:
  Tokens(Source source, Language language);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] Language language() const { return language_; }
  [[nodiscard]] const Token& peek() const { return next_; }
  [[nodiscard]] Token peek_second() const { return scan(next_.end()); }
  [[nodiscard]] bool at(Token::Kind kind) const { return next_.kind == kind; }
  [[nodiscard]] bool at(std::string_view word) const { return at(Token::Kind::name) && text(next_) == word; }
  [[nodiscard]] std::string_view text(const Token& token) const { return text_.substr(token.offset, token.length); }
  [[nodiscard]] Span span(const Token& token) const { return {source_, token.offset, token.length}; }

  /// Returns the span from `offset` to the end of the last token taken.
  [[nodiscard]] Span span_from(std::uint32_t offset) const { return {source_, offset, taken_end_ - offset}; }

  Token take() {
    const Token taken = next_;
    advance();
    return taken;
  }

  template <typename What>
  bool accept(What what) {
    if (!at(what)) return false;
    advance();
    return true;
  }

  /// Takes a token of this kind, or throws unexpected(`wanted`).
  Token expect(Token::Kind kind, std::string_view wanted);

  /// Returns the error "expected `wanted`". The error points at the next token or, if `missing` is set, just past the
  /// previous token.
  [[nodiscard]] Error unexpected(std::string_view wanted, bool missing = false) const;

  /// Whether a term comes next that is followed on its line by `sign`, as the left side of a rule is.
  [[nodiscard]] bool at_left_side(Token::Kind sign) const;

  /// Recovers from `mistake`, which `parse` threw for the item that starts with `first`. Moves to the first later token
  /// at which `starts_item` holds, and returns the text before it. `starts_item` is given the previous token.
  Span recover(const Token& first, Diagnostic mistake, const std::function<void()>& parse,
               const std::function<bool(const Token&)>& starts_item, Recovery& recovery);

 private:
  void advance();
  [[nodiscard]] Token scan(std::size_t at) const;
  [[nodiscard]] std::pair<Token::Kind, std::size_t> scan_word(std::string_view rest) const;

  Source source_;
  std::string_view text_;  // The source, or only its start while recover() parses an item again.
  Language language_;
  Token next_;
  std::uint32_t taken_end_ = 0;
};

/// Returns the 30-bit value of a Tram literal such as #12 or 'c'. Throws Error if it is malformed or out of range.
[[nodiscard]] std::uint32_t datum_value(const Span& datum);

}  // namespace pleach::internal::trs
