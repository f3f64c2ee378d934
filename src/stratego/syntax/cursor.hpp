// A place among the tokens of a file: what comes next, and how to say that it is wrong.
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

  /// Every index past the last token has `end`.
  [[nodiscard]] const Token& token(Index index) const { return tokens_[std::min(index, tokens_.size() - 1)]; }
  [[nodiscard]] const Token& next() const { return tokens_[here_]; }
  [[nodiscard]] const Token& last() const { return token(tokens_.size() - 2); }

  [[nodiscard]] bool is(Index index, Sign sign) const { return token(index).sign == sign; }
  [[nodiscard]] bool is(Index index, Word word) const { return token(index).word == word; }
  [[nodiscard]] bool at(Sign sign) const { return next().sign == sign; }
  [[nodiscard]] bool at(Word word) const { return next().word == word; }
  [[nodiscard]] bool touches_previous(Index index) const { return token(index - 1).end() == token(index).offset; }

  [[nodiscard]] std::string_view text(Index index) const {
    return text_.substr(token(index).offset, token(index).length);
  }
  [[nodiscard]] Span span(Index index) const { return {source_, token(index).offset, token(index).length}; }

  /// From the token `first` to the last one taken. Empty if none was.
  [[nodiscard]] Span span_from(Index first) const {
    const std::uint32_t offset = token(first).offset;
    return {source_, offset, first < here_ ? token(here_ - 1).end() - offset : 0};
  }

  /// Past a token, or past the whole group that it opens.
  [[nodiscard]] Index after(Index index) const {
    return (token(index).opens() && token(index).partner != 0 ? token(index).partner : index) + 1;
  }

  /// Past a name, and the round brackets that follow it if any do.
  [[nodiscard]] Index after_head(Index name) const {
    return is(name + 1, Sign::open_round) ? after(name + 1) : name + 1;
  }

  /// How often `sign` stands directly within the group that `opener` opens.
  [[nodiscard]] std::size_t count_within(Index opener, Sign sign) const;

  [[nodiscard]] bool starts_section(Index index) const;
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

  /// Takes the token that ends what `opener` began.
  template <typename What>
  void close(Index opener, What what, std::string_view wanted) {
    if (!accept(what)) throw unclosed(opener, wanted);
  }

  /// Takes the name of a module or a file, which is several tokens unless it is a plain name.
  Span take_path(std::string_view wanted);

  /// "expected `wanted`", unless the next token is a mistake in itself.
  [[nodiscard]] Error unexpected(std::string_view wanted) const;
  [[nodiscard]] Error unclosed(Index opener, std::string_view wanted) const;

 private:
  [[nodiscard]] std::string found() const;
  [[nodiscard]] bool at_boundary() const;
  [[nodiscard]] bool at_mistake() const { return next().sign >= Sign::stray && !at(Sign::end); }
  [[nodiscard]] Diagnostic mistake() const;

  Source source_;
  std::string_view text_;
  bool is_stratego2_;
  std::vector<Token> tokens_;
  Index here_ = 0;
};

}  // namespace pleach::internal::stratego::syntax
