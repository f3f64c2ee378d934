#include "stratego/syntax/cursor.hpp"

#include "stratego/syntax/quotation.hpp"

namespace pleach::internal::stratego::syntax {

Cursor::Cursor(Source source)
    : source_(std::move(source)),
      text_(source_->text),
      is_stratego2_(has_extension(source_->path, ".str2")),
      tokens_(lex(text_, is_stratego2_)) {}

std::size_t Cursor::count_within(Index opener, TokenType type) const {
  std::size_t count = 0;
  for (Index index = opener + 1; index < token(opener).partner; index = after(index))
    count += is(index, type) ? 1U : 0U;
  return count;
}

bool Cursor::starts_section(Index index) const {
  const bool starts_path =
      (is(index + 1, TokenType::dot) || is(index + 1, TokenType::slash)) && touches_previous(index + 1);
  if (starts_path) return false;
  if (is(index, Keyword::imports)) return !starts_definition(index);
  if (is(index, Keyword::rules)) return !is(index + 1, TokenType::open_round);
  return token(index).keyword >= Keyword::constructors;
}

bool Cursor::starts_directive(Index index) const {
  if (!token(index).starts_line) return false;
  if (is(index, Keyword::using_)) return is(index + 1, TokenType::code);
  if (!is(index, Keyword::language) || !token(index + 1).is_identifier() || token(index + 1).starts_line) return false;
  // A line that is indented under `imports` continues that list.
  Index section = index;
  while (section > 0 && !starts_section(section)) --section;
  return !is(section, Keyword::imports) ||
         column_at(text_, token(index).offset) <= column_at(text_, token(section).offset);
}

bool Cursor::is_modifier(Index index) const {
  switch (token(index).keyword) {
    case Keyword::extend:
    case Keyword::external:
    case Keyword::overridable:
    case Keyword::ignored_modifier:
    case Keyword::internal:
    case Keyword::override: return token(index + 1).is_identifier();
    default: return false;
  }
}

bool Cursor::starts_definition(Index index) const {
  if (!token(index).is_identifier()) return false;
  if (is_modifier(index)) return true;
  const TokenType follower = token(after_head(index)).type;
  // `x :: T` declares a strategy's type only at the start of a line. Elsewhere it gives the type of a term.
  return follower == TokenType::equals || follower == TokenType::colon ||
         (follower == TokenType::double_colon && token(index).starts_line);
}

Cursor::Index Cursor::expect_identifier(std::string_view wanted) {
  if (!next().is_identifier()) throw unexpected(wanted);
  return take();
}

Span Cursor::take_path(std::string_view wanted) {
  if (starts_section(here_)) throw unexpected(wanted);
  const Index first = here_;
  const auto is_part = [](char c) { return is_name_character(c) || c == '.' || c == '/'; };
  while (!at(TokenType::end) && (here_ == first || touches_previous(here_)) &&
         std::ranges::all_of(text(here_), is_part)) {
    take();
  }
  if (here_ == first) throw unexpected(wanted);
  return span_from(first);
}

std::string Cursor::found() const {
  constexpr std::size_t longest_shown = 40;
  if (at(TokenType::end)) return "the end of the file";
  if (at(TokenType::string)) return "a string";
  const std::string_view shown = text(here_).substr(0, longest_shown);
  if (next().is_reserved()) return formatted("the keyword `{}`", shown);
  return formatted("{}`{}`", at_boundary() && starts_definition(here_) ? "the definition of " : "", shown);
}

/// Whether the current definition has clearly ended, so that an error belongs before the next token and not at it.
bool Cursor::at_boundary() const {
  return at(TokenType::end) || at(TokenType::annotation) ||
         (next().starts_line && (starts_section(here_) || starts_definition(here_) || starts_directive(here_)));
}

Diagnostic Cursor::lexical_error() const {
  const auto opening = [&](std::uint32_t length) { return Span{source_, next().offset, length}; };
  const std::string_view written = text(here_);
  switch (next().type) {
    case TokenType::unclosed_string: return error(Code::syntax, opening(1), "this string has no closing `\"`");
    case TokenType::unclosed_comment: return error(Code::syntax, opening(2), "this comment has no closing `*/`");
    case TokenType::unclosed_code:
      return error(Code::unbalanced_bracket, opening(2), "this quotation has no closing `]|`");
    case TokenType::unclosed_quotation:
      return error(Code::unbalanced_bracket, opening(2), "this quotation has no closing `{}`",
                   closing_delimiter(written[1]));
    default: break;
  }
  const auto first = static_cast<unsigned char>(written[0]);
  if (first >= 0x80) {
    return error(Code::encoding, span(here_), "characters outside ASCII may stand only in strings and comments");
  }
  if (first < ' ' || first == 0x7f) {
    return error(Code::encoding, span(here_), "the control character {:#04x} cannot stand here", first);
  }
  if (first == '\'') {
    return error(Code::syntax, span(here_), "single quotes hold one character, as in `'a'`")
        .help("a string takes double quotes");
  }
  return error(Code::syntax, span(here_), "`{}` means nothing here", written);
}

Error Cursor::unexpected(std::string_view wanted) const {
  if (at_lexical_error()) return Error(lexical_error());
  if (const Span at = span(here_);
      std::string_view(at.file->text).substr(at.offset).starts_with("|[") && at.length == 1)
    return Error(error(Code::syntax, at, "expected {}, found a `|[` that no `]|` closes", wanted));
  if (here_ > 0 && at_boundary() && !is(here_ - 1, TokenType::string)) {
    return Error(
        error(Code::syntax, span(here_ - 1), "expected {} after `{}`, found {}", wanted, text(here_ - 1), found()));
  }
  return Error(error(Code::syntax, span(here_), "expected {}, found {}", wanted, found()));
}

Error Cursor::unclosed(Index opener, std::string_view wanted) const {
  if (at_lexical_error()) return Error(lexical_error());
  if (at_boundary()) {
    return Error(error(Code::unbalanced_bracket, span(opener), "expected {} before {}, to close this `{}`", wanted,
                       found(), text(opener)));
  }
  return Error(error(next().closes() ? Code::unbalanced_bracket : Code::syntax, span(here_), "expected {}, found {}",
                     wanted, found())
                   .note(formatted("the `{}` at {} is still open", text(opener), place_of(span(opener)))));
}

}  // namespace pleach::internal::stratego::syntax
