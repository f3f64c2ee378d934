#include "ag/lexer.hpp"

#include <algorithm>

#include "ag/host_code.hpp"

namespace pleach::internal::ag {
namespace {

constexpr std::string_view lower_case_keywords[] = {"loc",     "lhs",      "inst",      "optpragmas",
                                                    "imports", "toplevel", "datablock", "recblock"};
constexpr std::string_view capital_keywords[] = {
    "DATA",   "RECORD",   "ATTR",      "SEM",     "TYPE",   "USE",       "INCLUDE",    "EXTENDS",
    "SET",    "DERIVING", "WRAPPER",   "NOCATAS", "MAYBE",  "EITHER",    "MAP",        "INTMAP",
    "INTSET", "PRAGMA",   "SEMPRAGMA", "MODULE",  "ATTACH", "UNIQUEREF", "INH",        "SYN",
    "CHN",    "AUGMENT",  "AROUND",    "MERGE",   "AS",     "SELF",      "INCREMENTAL"};
// A symbol must come before any other that is a prefix of it.
constexpr std::string_view symbols[] = {"<<-", "<-", "<=", "=>", ":=", "::", "/\\", "->", ".", "@", ",", "_",
                                        "~",   "+",  "<",  "[",  "]",  "(",  ")",   "=",  ":", "|", "-", "*"};

bool is_in_lower_case(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, [](char small, char capital) { return small == capital - 'A' + 'a'; });
}

}  // namespace

Lexer::Lexer(Source source, const Options& options)
    : source_(std::move(source)), text_(source_->text), options_(options) {}

Span Lexer::span(std::size_t start, std::size_t end) const {
  return {source_, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)};
}

std::size_t Lexer::skip_comments(std::size_t at) const {
  while (true) {
    at = skip_blanks(text_, at);
    const std::string_view rest = text_.substr(at);
    if (rest.starts_with("--") || (options_.host == Host::cpp && rest.starts_with("//"))) {
      at = end_of_line(text_, at);
    } else if (rest.starts_with("{-")) {
      const std::size_t end = end_of_nested_comment(text_, at);
      if (end == nowhere) throw Error(error(Code::unbalanced_bracket, span(at, at + 2), "this comment never ends"));
      at = end;
    } else {
      return at;
    }
  }
}

Token Lexer::scan_word(std::size_t at) const {
  std::size_t end = at;
  while (end < text_.size() && (is_word(text_[end]) || text_[end] == '\'')) ++end;
  const std::string_view word = text_.substr(at, end - at);
  if (std::ranges::count(lower_case_keywords, word) > 0) return {Token::Kind::fixed, word, at, end};
  for (const std::string_view keyword : capital_keywords) {
    if (keyword == "INCREMENTAL" && options_.host == Host::haskell) continue;
    if (options_.haskell_syntax ? is_in_lower_case(word, keyword) : word == keyword) {
      return {Token::Kind::fixed, keyword, at, end};
    }
  }
  return {is_upper(word[0]) ? Token::Kind::upper : Token::Kind::lower, word, at, end};
}

Token Lexer::scan_code(std::size_t at) const {
  const std::size_t close = closing_brace(text_, at, options_.host);
  if (close == nowhere) throw Error(error(Code::unbalanced_bracket, span(at, at + 1), "this `{{` is never closed"));
  return {Token::Kind::code, text_.substr(at + 1, close - at - 1), at, close + 1};
}

Token Lexer::scan(std::size_t at) const {
  at = skip_comments(at);
  const std::string_view rest = text_.substr(at);
  if (rest.empty()) return {Token::Kind::end, {}, at, at};
  if (constexpr std::string_view colons = "\u2237"; rest.starts_with(colons)) {
    return {Token::Kind::fixed, "::", at, at + colons.size()};
  }
  if (is_lower(rest[0]) || is_upper(rest[0])) return scan_word(at);
  if (rest[0] == '{') return scan_code(at);
  if (rest[0] == '"') {
    const std::size_t close = rest.find_first_of("\"\r\n", 1);
    if (close == nowhere || rest[close] != '"') {
      throw Error(error(Code::syntax, span(at, at + 1), "this string never ends"));
    }
    return {Token::Kind::string, rest.substr(1, close - 1), at, at + close + 1};
  }
  for (const std::string_view symbol : symbols) {
    if (rest.starts_with(symbol)) return {Token::Kind::fixed, symbol, at, at + symbol.size()};
  }
  throw Error(error(Code::syntax, span(at, at + 1), "`{}` has no meaning here", rest[0])
                  .help("indent each line of an expression as far as its start, or put the expression in braces"));
}

const Token& Lexer::peek() {
  if (!next_) next_ = scan(at_);
  return *next_;
}

void Lexer::move_to(std::size_t offset) {
  at_ = offset;
  next_.reset();
}

std::size_t Lexer::next_start() const {
  try {
    return next_ ? next_->start : skip_comments(at_);
  } catch (const Error& failure) {
    return failure.diagnostic().span.offset;
  }
}

Token Lexer::look(bool is_second) {
  try {
    return is_second ? after(peek()) : peek();
  } catch (const Error&) {
    return {Token::Kind::invalid, {}, at_, at_};
  }
}

void Lexer::skip_to_line(std::size_t start, const std::function<bool(std::size_t)>& is_wanted) {
  // Finding that a brace is never closed takes a scan of the whole file, so only a few are tried.
  int tries_left = 4;
  for (std::size_t at = start; at < text_.size();) {
    for (; at < text_.size() && !is_line_break(text_[at]); ++at) {
      if (text_[at] != '{' || tries_left == 0) continue;
      const std::size_t close = closing_brace(text_, at, options_.host);
      if (close != nowhere) at = close;
      if (close == nowhere) --tries_left;
    }
    move_to(at);
    at = next_start();
    if (text_.substr(at).starts_with("{-")) break;
    if (at == text_.size() || is_wanted(bytes_before_on_line(text_, at))) return;
  }
  move_to(text_.size());
}

Token Lexer::take() {
  const Token token = peek();
  move_to(token.end);
  return token;
}

bool Lexer::take_if(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view spelling) {
  if (!take_if(spelling)) throw unexpected(formatted("`{}`", spelling));
}

Name Lexer::take_name(Token::Kind kind, std::string_view what) {
  if (peek().kind != kind) throw unexpected(what);
  const Token token = take();
  return {std::string(token.text), span(token.start, token.end)};
}

Error Lexer::unexpected(std::string_view wanted) {
  const Token& token = peek();
  const Span place = span(token.start, token.end);
  std::string found = formatted("`{}`", place.text());
  if (token.kind == Token::Kind::end) found = "the end of the file";
  if (token.kind == Token::Kind::code) found = "code in braces";
  Diagnostic diagnostic = error(Code::syntax, place, "expected {}, but found {}", wanted, found);
  const bool is_other_syntax = std::ranges::any_of(capital_keywords, [&](std::string_view keyword) {
    return options_.haskell_syntax ? token.text == keyword : is_in_lower_case(token.text, keyword);
  });
  if (is_other_syntax && token.kind != Token::Kind::fixed) {
    diagnostic.advice = "keywords are in lower case with --haskellsyntax, and in capitals without it";
  }
  return Error(std::move(diagnostic));
}

Snippet Lexer::snippet(std::size_t start, std::size_t end) const {
  const Span place = span(start, end);
  return {.span = place, .column = start - position_of(place).line_offset};
}

bool Lexer::brace_follows_on_line() const {
  const std::size_t at = text_.find_first_not_of(" \t", at_);
  return at != nowhere && text_[at] == '{' && text_.substr(at, 3) != "{- ";
}

Snippet Lexer::take_braced() {
  const std::size_t at = skip_blanks(text_, at_);
  const std::string_view start = text_.substr(at, 3);
  if (options_.host == Host::cpp && start.starts_with('{') && start != "{- ") next_ = scan_code(at);
  if (peek().kind != Token::Kind::code) throw unexpected("code in braces");
  const Token token = take();
  return snippet(token.start + 1, token.end - 1);
}

Snippet Lexer::take_expression() {
  const std::size_t start = skip_blanks(text_, at_);
  const std::size_t first = options_.host == Host::cpp ? start : skip_comments(start);
  const bool is_braced = text_.substr(first).starts_with('{');
  if (start == text_.size()) throw unexpected("an expression");
  Snippet result = is_braced ? take_braced() : snippet(start, end_of_layout(text_, start, options_.host));
  if (options_.host == Host::cpp && !is_braced && result.column == 0) throw unexpected("an indented expression");
  if (!is_braced) move_to(start + result.span.length);
  scan_references(result, options_.host);
  result.is_body &= is_braced;
  result.is_braced = is_braced;
  return result;
}

std::optional<Snippet> Lexer::take_update() {
  const std::string_view keyword = options_.haskell_syntax ? "update" : "UPDATE";
  const std::size_t at = skip_blanks(text_, at_);
  if (options_.host != Host::cpp || !text_.substr(at).starts_with(keyword)) return std::nullopt;
  const std::size_t start = skip_blanks(text_, at + keyword.size());
  if (!text_.substr(start).starts_with('@')) return std::nullopt;
  std::size_t end = start + 1;
  while (end < text_.size() && (is_word(text_[end]) || text_[end] == '.')) ++end;
  Snippet result = snippet(start, end);
  scan_references(result, Host::cpp);
  move_to(end);
  return result;
}

}  // namespace pleach::internal::ag
