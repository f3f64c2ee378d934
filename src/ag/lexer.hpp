// The lexer for grammar files. It scans on demand, because only the parser knows where embedded code starts.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

struct Token {
  /// `fixed` is a keyword or a symbol. The `text` of a keyword such as DATA is in capitals, even where --haskellsyntax
  /// has it written `data`.
  enum class Kind { lower, upper, fixed, string, code, end, invalid };
  Kind kind;
  std::string_view text;  // Without quotes or braces.
  std::size_t start;
  std::size_t end;

  [[nodiscard]] bool is(std::string_view spelling) const { return kind == Kind::fixed && text == spelling; }
};

/// The token stream of one grammar file. Its members throw Error on any lexical or syntax error.
class Lexer {
 public:
  Lexer(Source source, const Options& options);

  [[nodiscard]] const Token& peek();
  [[nodiscard]] Token after(const Token& token) const { return scan(token.end); }
  Token take();
  bool take_if(std::string_view spelling);
  void expect(std::string_view spelling);
  [[nodiscard]] Name take_name(Token::Kind kind, std::string_view what);
  [[nodiscard]] Error unexpected(std::string_view wanted);

  /// Takes `{ code }`. In C++ the code may start with a minus sign, as in `{-1}`, which elsewhere would open a comment.
  [[nodiscard]] Snippet take_braced();
  [[nodiscard]] bool brace_follows_on_line() const;

  /// Takes a rule's right-hand side, which is either in braces or ended by the layout rule.
  [[nodiscard]] Snippet take_expression();

  /// If `UPDATE @a.b` comes next, takes it and returns the reference.
  [[nodiscard]] std::optional<Snippet> take_update();

  // These three are for recovery, and never throw.

  /// The offset of the next token, or of a comment that never ends.
  [[nodiscard]] std::size_t next_start() const;

  /// The next token and the one after it. One that cannot be scanned has the kind `invalid`.
  [[nodiscard]] Token look(bool is_second = false);

  /// Moves to the first line after the offset `start` at which `is_wanted` holds, or to the end. It passes over code in
  /// braces. `is_wanted` is given the column of the line's first token, in bytes.
  void skip_to_line(std::size_t start, const std::function<bool(std::size_t)>& is_wanted);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Span span(std::size_t start, std::size_t end) const;
  [[nodiscard]] Span span_since(std::size_t start) const { return span(start, at_); }
  [[nodiscard]] Snippet snippet(std::size_t start, std::size_t end) const;

 private:
  [[nodiscard]] std::size_t skip_comments(std::size_t at) const;
  [[nodiscard]] Token scan(std::size_t at) const;
  [[nodiscard]] Token scan_word(std::size_t at) const;
  [[nodiscard]] Token scan_code(std::size_t at) const;
  void move_to(std::size_t offset);

  Source source_;
  std::string_view text_;
  const Options& options_;
  std::size_t at_ = 0;  // The offset just past the last token taken.
  std::optional<Token> next_;
};

}  // namespace pleach::internal::ag
