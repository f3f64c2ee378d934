#include "trs/tokens.hpp"

#include <array>
#include <charconv>
#include <utility>

namespace pleach::internal::trs {
namespace {

using Kind = Token::Kind;
using Lexeme = std::pair<Kind, std::size_t>;

constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// Returns the first position at or after `from` whose character does not satisfy `belongs`.
template <typename Predicate>
std::size_t skip_while(std::string_view text, std::size_t from, const Predicate& belongs) {
  while (from < text.size() && belongs(text[from])) ++from;
  return from;
}

/// Returns the kind of a parenthesis or a comma, and `invalid` for any other character. This is the lexer's fast path:
/// in every language, about two thirds of all tokens are one of these.
constexpr Kind bracket_or_comma(char c) {
  switch (c) {
    case '(': return Kind::open;
    case ')': return Kind::close;
    case ',': return Kind::comma;
    default: return Kind::invalid;
  }
}

Lexeme punctuation(std::string_view rest) {
  switch (rest[0]) {
    case ';': return {Kind::semicolon, 1};
    case ':': return {Kind::colon, 1};
    case '=': return {Kind::equals, 1};
    default: break;
  }
  if (rest.starts_with("->")) return {Kind::arrow, 2};
  if (rest.starts_with("<>")) return {Kind::unequal, 2};
  return {Kind::invalid, is_ascii(rest[0]) ? 1 : skip_while(rest, 1, is_continuation_byte)};
}

constexpr std::array<bool, 256> is_in_rec_name = [] {
  std::array<bool, 256> table{};
  for (char c = ' '; c <= '~'; ++c) {
    table[static_cast<unsigned char>(c)] = is_alphanumeric(c) || c == '_' || c == '\'' || c == '"';
  }
  return table;
}();

Lexeme scan_rec(std::string_view rest) {
  if (!is_alphanumeric(rest[0]) && rest[0] != '_') return punctuation(rest);
  const std::size_t length = skip_while(rest, 1, [](char c) { return is_in_rec_name[static_cast<unsigned char>(c)]; });
  if (rest.substr(length).starts_with('-')) {
    for (const std::string_view keyword : {"and-if", "REC-SPEC", "END-SPEC", "END-META"}) {
      if (rest.starts_with(keyword)) return {Kind::name, keyword.size()};
    }
  }
  return {Kind::name, length};
}

Lexeme scan_tram(std::string_view rest) {
  const char c = rest[0];
  if (is_letter(c) || c == '@' || c == '$' || c == '*' || c == '&') {
    return {Kind::name, skip_while(rest, 1, [](char next) { return is_alphanumeric(next) || next == '.'; })};
  }
  if (c == '#') return {Kind::datum, skip_while(rest, rest.starts_with("#-") ? 2 : 1, is_alphanumeric)};
  if (c == '%') return {Kind::kept, skip_while(rest, 1, is_digit)};
  if (c != '\'') return punctuation(rest);
  if (rest.size() >= 3 && rest[2] == '\'') return {Kind::datum, 3};
  if (rest.starts_with("'\r\n'")) return {Kind::datum, 4};
  // A malformed literal such as 'ab'. Take all of it as one token, so that the error of datum_value() covers it.
  const std::size_t end = skip_while(rest, 1, [](char next) { return next != '\'' && !is_space(next); });
  return {Kind::datum, rest.substr(end).starts_with('\'') ? end + 1 : 1};
}

Lexeme scan_ari(std::string_view rest) {
  if (rest[0] == '|') {
    const std::size_t end = skip_while(rest, 1, [](char c) { return c != '|' && !is_line_break(c); });
    return end > 1 && rest.substr(end).starts_with('|') ? Lexeme{Kind::name, end + 1} : Lexeme{Kind::invalid, 1};
  }
  if (rest[0] == '"') {
    const std::size_t end = rest.find('"', 1);
    return end == std::string_view::npos ? Lexeme{Kind::invalid, 1} : Lexeme{Kind::name, end + 1};
  }
  const std::size_t length = skip_while(
      rest, 0, [](char c) { return c > ' ' && c <= '~' && c != '(' && c != ')' && c != ',' && c != ';' && c != '|'; });
  return length > 0 ? Lexeme{Kind::name, length} : punctuation(rest);
}

}  // namespace

Tokens::Tokens(Source source, Language language)
    : source_(std::move(source)), text_(source_->text), language_(language), next_(scan(0)) {}

Token Tokens::scan(std::size_t at) const {
  bool starts_line = at == 0;
  for (const char mark = comment_mark(language_); at < text_.size() && (is_space(text_[at]) || text_[at] == mark);) {
    starts_line = starts_line || is_line_break(text_[at]);
    at = text_[at] == mark ? skip_while(text_, at, [](char c) { return !is_line_break(c); }) : at + 1;
  }
  const auto [kind, length] = at == text_.size() ? Lexeme{Kind::end, 0} : scan_word(text_.substr(at));
  return {kind, starts_line || kind == Kind::end, static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(length)};
}

Lexeme Tokens::scan_word(std::string_view rest) const {
  if (const Kind kind = bracket_or_comma(rest[0]); kind != Kind::invalid) return {kind, 1};
  if (language_ == Language::rec) return scan_rec(rest);
  return language_ == Language::tram ? scan_tram(rest) : scan_ari(rest);
}

[[gnu::flatten]] void Tokens::advance() {
  taken_end_ = next_.end();
  next_ = scan(taken_end_);
}

Token Tokens::expect(Kind kind, std::string_view wanted) {
  if (!at(kind)) throw unexpected(wanted, next_.starts_line);
  return take();
}

Error Tokens::unexpected(std::string_view wanted, bool missing) const {
  const std::string_view found = text(next_);
  if (at(Kind::close)) return Error(error(Code::unbalanced_bracket, span(next_), "this `)` closes nothing"));
  if (at(Kind::invalid) && (!is_ascii(found[0]) || found[0] < ' ')) {
    std::string bytes;
    for (const char c : found.substr(0, 4)) bytes += formatted(" {:02x}", static_cast<unsigned char>(c));
    return Error(error(Code::encoding, span(next_), "unexpected character (bytes{})", bytes)
                     .note(language_ == Language::ari ? "outside comments and |bars|, only printable ASCII is allowed"
                                                      : "outside comments, only printable ASCII is allowed"));
  }
  const Span after_last{source_, taken_end_, 0};
  if (next_.offset == source_->text.size())
    return Error(error(Code::syntax, after_last, "expected {}, but the text ends", wanted));
  if (at(Kind::end) || (missing && taken_end_ > 0 && !at(Kind::invalid)))
    return Error(error(Code::syntax, after_last, "expected {}", wanted));
  return Error(error(Code::syntax, span(next_), "expected {}, found `{}`", wanted, found.substr(0, 40)));
}

bool Tokens::at_left_side(Kind sign) const {
  if (!at(Kind::name)) return false;
  Token token = peek_second();
  if (token.kind != Kind::open) return token.kind == sign;
  for (std::size_t depth = 0; !token.starts_line && token.kind != sign; token = scan(token.end())) {
    if (token.kind == Kind::semicolon && language_ == Language::tram) break;
    if (token.kind == Kind::open) ++depth;
    if (token.kind == Kind::close && --depth == 0) return scan(token.end()).kind == sign;
  }
  return false;
}

Span Tokens::recover(const Token& first, Diagnostic mistake, const std::function<void()>& parse,
                     const std::function<bool(const Token&)>& starts_item, Recovery& recovery) {
  const std::uint32_t reached = next_.offset;
  next_ = first;
  for (Token previous = take(); !at(Kind::end) && (recovery.is_full() || !starts_item(previous));) previous = take();
  const Tokens resumed = *this;
  if (resumed.next_.offset < reached) {
    // The item has run on into the next one. What it lacks shows when it is parsed alone.
    text_ = text_.substr(0, resumed.next_.offset);
    next_ = first;
    try {
      parse();
    } catch (const Error& own) {
      mistake = own.diagnostic();
    }
    *this = resumed;
  }
  recovery.add(std::move(mistake));
  return span_from(first.offset);
}

std::uint32_t datum_value(const Span& datum) {
  constexpr std::int64_t range = 1 << 30;
  const std::string_view text = datum.text();
  if (text == "'\r\n'") return '\n';
  if (text[0] == '\'') {
    if (text.size() == 3) return static_cast<unsigned char>(text[1]);
    throw Error(error(Code::syntax, datum, "a character is one byte between two quotes")
                    .help("write any other as a number, such as #0xe9"));
  }
  const bool is_hex = text.starts_with("#0x");
  const std::string_view digits = text.substr(is_hex ? 3 : 1);
  std::int64_t value = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value, is_hex ? 16 : 10);
  if (failure == std::errc::invalid_argument || end != digits.data() + digits.size()) {
    throw Error(error(Code::syntax, datum, "expected a number such as #12, #-1 or #0xff"));
  }
  if (failure != std::errc() || value >= range || value < -range / 2) {
    throw Error(error(Code::too_large, datum, "this number does not fit in 30 bits"));
  }
  return static_cast<std::uint32_t>(value & (range - 1));
}

}  // namespace pleach::internal::trs
