// The parser's position in a file's tokens, with lookahead and the errors for unexpected tokens.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "stratego/syntax/lexer.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego::syntax {

class Cursor {
 public:
  using Index = std::size_t;

  explicit Cursor(Source source);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] bool is_stratego2() const { return is_stratego2_; }
  [[nodiscard]] Index here() const { return here_; }
  void go_to(Index index) { here_ = std::min(index, tokens_.size() - 1); }

  /// Returns the token at `index`, or the `end` token for any index past the last.
  [[nodiscard]] const Token& token(Index index) const { return tokens_[std::min(index, tokens_.size() - 1)]; }
  [[nodiscard]] const Token& next() const { return tokens_[here_]; }
  [[nodiscard]] const Token& last() const { return token(tokens_.size() - 2); }

  [[nodiscard]] bool is(Index index, TokenType type) const { return token(index).type == type; }
  [[nodiscard]] bool is(Index index, Keyword keyword) const { return token(index).keyword == keyword; }
  [[nodiscard]] bool at(TokenType type) const { return next().type == type; }
  [[nodiscard]] bool at(Keyword keyword) const { return next().keyword == keyword; }
  [[nodiscard]] bool touches_previous(Index index) const { return token(index - 1).end() == token(index).offset; }

  [[nodiscard]] std::string_view text(Index index) const {
    return text_.substr(token(index).offset, token(index).length);
  }
  [[nodiscard]] Span span(Index index) const { return {source_, token(index).offset, token(index).length}; }

  /// The span from the token `first` to the last token taken. Empty if none has been taken since `first`.
  [[nodiscard]] Span span_from(Index first) const {
    const std::uint32_t offset = token(first).offset;
    return {source_, offset, first < here_ ? token(here_ - 1).end() - offset : 0};
  }

  /// Returns the index after the token at `index` or, if that is an opening bracket, after its closing bracket.
  [[nodiscard]] Index after(Index index) const {
    return (token(index).opens() && token(index).partner != 0 ? token(index).partner : index) + 1;
  }

  /// The index after a name and its parenthesised arguments, if it has any.
  [[nodiscard]] Index after_head(Index name) const {
    return is(name + 1, TokenType::open_round) ? after(name + 1) : name + 1;
  }

  /// Counts the tokens of this type between the bracket `opener` and its closing bracket, outside nested brackets.
  [[nodiscard]] std::size_t count_within(Index opener, TokenType type) const;

  /// False if the parser has reached an unclosed string, comment or quotation, which takes in the rest of the file.
  [[nodiscard]] bool is_closed() const { return next().type <= TokenType::stray || at(TokenType::end); }

  [[nodiscard]] bool starts_section(Index index) const;
  /// Whether a `using` or a `language` line starts at `index`. Elsewhere those words are ordinary names.
  [[nodiscard]] bool starts_directive(Index index) const;
  [[nodiscard]] bool is_modifier(Index index) const;
  [[nodiscard]] bool starts_definition(Index index) const;

  Index take() {
    const Index taken = here_;
    go_to(here_ + 1);
    return taken;
  }

  template <typename What>
  bool accept(What what) {
    if (!at(what)) return false;
    take();
    return true;
  }

  template <typename What>
  Index expect(What what, std::string_view wanted) {
    if (!at(what)) throw unexpected(wanted);
    return take();
  }

  Index expect_identifier(std::string_view wanted);

  /// Takes the token `what`, which ends the construct that began at `opener`. Throws Error if it is missing.
  template <typename What>
  void close(Index opener, What what, std::string_view wanted) {
    if (!accept(what)) throw unclosed(opener, wanted);
  }

  /// Consumes the name of a module or a file, and returns its span. A name such as `a/b.c` is several adjacent tokens.
  /// `wanted` describes it in an error.
  Span take_path(std::string_view wanted);

  /// Returns the error "expected `wanted`" or, if the next token is itself invalid, the lexical error.
  [[nodiscard]] Error unexpected(std::string_view wanted) const;
  [[nodiscard]] Error unclosed(Index opener, std::string_view wanted) const;

 private:
  [[nodiscard]] std::string found() const;
  [[nodiscard]] bool at_boundary() const;
  [[nodiscard]] bool at_lexical_error() const { return next().type >= TokenType::stray && !at(TokenType::end); }
  [[nodiscard]] Diagnostic lexical_error() const;

  Source source_;
  std::string_view text_;
  bool is_stratego2_;
  std::vector<Token> tokens_;
  Index here_ = 0;
};

}  // namespace pleach::internal::stratego::syntax
