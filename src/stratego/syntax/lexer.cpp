#include "stratego/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "stratego/syntax/quotation.hpp"
#include "support/source_file.hpp"

namespace pleach::internal::stratego::syntax {
namespace {

using Spelling = std::pair<std::string_view, Keyword>;

constexpr auto keywords = std::to_array<Spelling>({
    {"all", Keyword::all},
    {"call", Keyword::call},
    {"case", Keyword::case_},
    {"cast", Keyword::cast},
    {"constructors", Keyword::constructors},
    {"depends", Keyword::depends},
    {"else", Keyword::else_},
    {"end", Keyword::end},
    {"extend", Keyword::extend},
    {"extensible", Keyword::ignored_modifier},
    {"external", Keyword::external},
    {"fail", Keyword::fail},
    {"id", Keyword::id},
    {"if", Keyword::if_},
    {"import-term", Keyword::import_term},
    {"imports", Keyword::imports},
    {"in", Keyword::in},
    {"internal", Keyword::internal},
    {"is", Keyword::is},
    {"language", Keyword::language},
    {"let", Keyword::let},
    {"module", Keyword::module},
    {"not", Keyword::not_},
    {"on", Keyword::on},
    {"one", Keyword::one},
    {"otherwise", Keyword::otherwise},
    {"overlays", Keyword::overlays},
    {"overridable", Keyword::overridable},
    {"override", Keyword::override},
    {"prim", Keyword::prim},
    {"proceed", Keyword::proceed},
    {"rec", Keyword::rec},
    {"rules", Keyword::rules},
    {"sealed", Keyword::ignored_modifier},
    {"signature", Keyword::signature},
    {"some", Keyword::some},
    {"sorts", Keyword::sorts},
    {"specification", Keyword::specification},
    {"strategies", Keyword::strategies},
    {"switch", Keyword::switch_},
    {"test", Keyword::test},
    {"then", Keyword::then},
    {"using", Keyword::using_},
    {"where", Keyword::where},
    {"with", Keyword::with},
});
static_assert(std::ranges::is_sorted(keywords));

Keyword keyword_of(std::string_view name) {
  const auto* entry =
      std::ranges::lower_bound(keywords, name[0], {}, [](const Spelling& keyword) { return keyword.first[0]; });
  for (; entry != keywords.end() && entry->first[0] == name[0]; ++entry) {
    if (entry->first == name) return entry->second;
  }
  return Keyword::none;
}

class Lexer {
 public:
  Lexer(std::string_view text, bool is_stratego2) : text_(text), is_stratego2_(is_stratego2) {}

  std::vector<Token> run() && {
    while (skip_layout()) {
      const auto [type, length] = scan();
      add(type, length);
      if (type == TokenType::name) tokens_.back().keyword = keyword_of(text_.substr(at_ - length, length));
      pair_brackets();
      const TokenType added = tokens_.back().type;
      if (added == TokenType::open_quotation || added == TokenType::close_splice) skip_quoted_text();
    }
    add(TokenType::end, 0);
    return std::move(tokens_);
  }

 private:
  using Scanned = std::pair<TokenType, std::size_t>;

  [[nodiscard]] char peek(std::size_t ahead) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  [[nodiscard]] std::size_t rest() const { return text_.size() - at_; }

  void add(TokenType type, std::size_t length) {
    tokens_.push_back({type, Keyword::none, std::exchange(starts_line_, false), static_cast<std::uint32_t>(at_),
                       static_cast<std::uint32_t>(length), 0});
    at_ += length;
  }

  /// Skips white space and comments. Returns false at the end of the text.
  bool skip_layout() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == ' ' || c == '\t' || c == '\f') {
        ++at_;
      } else if (is_line_break(c)) {
        starts_line_ = true;
        ++at_;
      } else if (c == '/' && peek(1) == '/') {
        while (at_ < text_.size() && !is_line_break(text_[at_])) ++at_;
      } else if (c == '/' && peek(1) == '*' && !at_fixed_point()) {
        const std::size_t close = text_.find("*/", at_ + 2);
        if (close == std::string_view::npos) {
          add(TokenType::unclosed_comment, rest());
        } else {
          at_ = close + 2;
        }
      } else {
        return true;
      }
    }
    return false;
  }

  /// Whether this `/*` is the end of the operator `\R/*`, and not the start of a comment as in `\ x /* why */ -> y \`.
  [[nodiscard]] bool at_fixed_point() const {
    if (tokens_.empty() || starts_line_ || at_ > tokens_.back().end() + 1) return false;
    for (std::size_t at = at_ + 2; at < text_.size() && text_.substr(at, 2) != "/*"; ++at) {
      if (text_.substr(at, 2) == "*/") return false;
    }
    std::size_t index = tokens_.size() - 1;
    if (tokens_[index].closes() && tokens_[index].partner > 0) {
      index = tokens_[index].partner - 1;
    } else if (tokens_[index].type != TokenType::name) {
      return false;
    }
    while (index > 2 && tokens_[index].type == TokenType::name && tokens_[index - 1].type == TokenType::comma)
      index -= 2;
    if (index > 0 && tokens_[index].type == TokenType::name) --index;
    return tokens_[index].type == TokenType::backslash || tokens_[index].type == TokenType::tilde;
  }

  [[nodiscard]] Scanned scan() const {
    const auto either = [&](char second, TokenType pair, TokenType single) {
      return peek(1) == second ? Scanned{pair, 2} : Scanned{single, 1};
    };
    switch (const char c = peek(0)) {
      case '(': return {TokenType::open_round, 1};
      case ')': return {TokenType::close_round, 1};
      case '[': return {TokenType::open_square, 1};
      case ']': return {TokenType::close_square, 1};
      case '{': return either('|', TokenType::open_scope, TokenType::open_curly);
      case '}': return {TokenType::close_curly, 1};
      case '|': return peek(1) == '[' ? scan_code() : either('}', TokenType::close_scope, TokenType::bar);
      case '<':
        return peek(1) == '*' ? Scanned{TokenType::try_some, 2} : either('+', TokenType::left_choice, TokenType::less);
      case '>': return {TokenType::greater, 1};
      case ',': return {TokenType::comma, 1};
      case ';': return {TokenType::semicolon, 1};
      case '.': return {TokenType::dot, 1};
      case '@':
        return starts_line_ && peek(1) >= 'a' && peek(1) <= 'z' ? Scanned{TokenType::annotation, scan_name().second}
                                                                : Scanned{TokenType::at, 1};
      case '#': return {TokenType::hash, 1};
      case '^': return {TokenType::caret, 1};
      case '~': return {TokenType::tilde, 1};
      case '*': return {TokenType::star, 1};
      case '/': return {TokenType::slash, 1};
      case '\\': return {TokenType::backslash, 1};
      case '?': return {TokenType::question, 1};
      case '!': return {TokenType::bang, 1};
      case '+': return either('>', TokenType::right_choice, TokenType::plus);
      case '=': return either('>', TokenType::double_arrow, TokenType::equals);
      case '-': return is_digit(peek(1)) ? scan_number() : either('>', TokenType::arrow, TokenType::stray);
      case ':': return scan_colon();
      case '"': return scan_string();
      case '\'': return scan_character();
      case '$':
        return closing_delimiter(peek(1)) != '\0' ? Scanned{TokenType::open_quotation, 2}
                                                  : Scanned{TokenType::stray, 1};
      case '_': return at_wildcard() ? Scanned{TokenType::underscore, 1} : scan_name();
      default:
        return is_letter(c) ? scan_name() : is_digit(c) ? scan_number() : Scanned{TokenType::stray, after_character(0)};
    }
  }

  /// Returns the offset just after the UTF-8 character at `ahead`. Both offsets count from the current position.
  [[nodiscard]] std::size_t after_character(std::size_t ahead) const {
    ++ahead;
    while (is_continuation_byte(peek(ahead))) ++ahead;
    return ahead;
  }

  [[nodiscard]] bool continues_name(std::size_t ahead) const {
    return is_name_character(peek(ahead)) && (peek(ahead) != '-' || peek(ahead + 1) != '>');
  }

  /// Whether the `_` here is a wildcard. In Stratego 1 it may start a name instead, but `_'c'` and `_1.5` are a
  /// wildcard followed by the term that it builds in an overlay.
  [[nodiscard]] bool at_wildcard() const {
    if (is_stratego2_ || !continues_name(1)) return true;
    if (peek(1) == '\'') return peek(peek(2) == '\\' ? 4 : after_character(2)) == '\'';
    std::size_t ahead = peek(1) == '-' ? 2 : 1;
    while (is_digit(peek(ahead))) ++ahead;
    return peek(ahead) == '.' && is_digit(peek(ahead + 1));
  }

  [[nodiscard]] Scanned scan_name() const {
    std::size_t length = 1;
    while (continues_name(length)) ++length;
    return {TokenType::name, peek(length) == '*' ? length + 1 : length};
  }

  [[nodiscard]] Scanned scan_number() const {
    const auto after_digits = [&](std::size_t ahead) {
      while (is_digit(peek(ahead))) ++ahead;
      return ahead;
    };
    const std::size_t whole = after_digits(1);
    if (peek(whole) != '.' || !is_digit(peek(whole + 1))) return {TokenType::integer, whole};
    return {TokenType::real, after_digits(whole + 1)};
  }

  [[nodiscard]] Scanned scan_colon() const {
    switch (peek(1)) {
      case ':': return {TokenType::double_colon, 2};
      case '=': return {TokenType::colon_equals, 2};
      case '+': return peek(2) == '=' ? Scanned{TokenType::colon_plus_equals, 3} : Scanned{TokenType::colon_plus, 2};
      case '-': return is_digit(peek(2)) ? Scanned{TokenType::colon, 1} : Scanned{TokenType::colon_minus, 2};
      default: return {TokenType::colon, 1};
    }
  }

  [[nodiscard]] Scanned scan_string() const {
    for (std::size_t ahead = 1; ahead < rest(); ++ahead) {
      if (peek(ahead) == '"') return {TokenType::string, ahead + 1};
      if (peek(ahead) == '\\') ++ahead;
    }
    return {TokenType::unclosed_string, rest()};
  }

  /// Scans `|[`, which starts either a quotation of source code, `|[ ... ]|`, or a bar and a list, as in `f(|[a])` and
  /// `[a|[b]]`. It is a quotation if a bar follows the matching `]`, or if it stands where a term must start.
  [[nodiscard]] Scanned scan_code() const {
    // Limits the nesting of `[` to bound the time: each nested `|[` scans again.
    constexpr std::size_t max_depth = 100;
    std::size_t depth = 1;
    std::size_t ahead = 2;
    for (; ahead < rest() && depth > 0 && depth < max_depth; ++ahead) {
      if (peek(ahead) == '[') ++depth;
      if (peek(ahead) == ']') --depth;
      if (peek(ahead) == '"' || peek(ahead) == '\'') ahead = closing_quote(ahead);
    }
    if (depth == 0 && peek(ahead) == '|') return {TokenType::code, ahead + 1};

    constexpr std::array before_terms = {TokenType::colon,        TokenType::arrow, TokenType::double_arrow,
                                         TokenType::colon_equals, TokenType::bang,  TokenType::question,
                                         TokenType::comma,        TokenType::at,    TokenType::bar};
    if (tokens_.empty() || std::ranges::count(before_terms, tokens_.back().type) == 0) return {TokenType::bar, 1};
    const std::size_t close = text_.find("]|", at_ + 2);
    return close == std::string_view::npos ? Scanned{TokenType::unclosed_code, rest()}
                                           : Scanned{TokenType::code, close + 2 - at_};
  }

  /// Returns the offset of the quote that closes the one at `opening`. Returns `opening` if its line has none, as for
  /// an apostrophe.
  [[nodiscard]] std::size_t closing_quote(std::size_t opening) const {
    for (std::size_t ahead = opening + 1; ahead < rest() && !is_line_break(peek(ahead)); ++ahead) {
      if (peek(ahead) == peek(opening)) return ahead;
      if (peek(opening) == '\'' && peek(ahead) == ']' && peek(ahead + 1) == '|') break;
      if (peek(ahead) == '\\') ++ahead;
    }
    return opening;
  }

  /// Scans a character such as `'c'` or `'\n'`, or the quoted name `'abc`.
  [[nodiscard]] Scanned scan_character() const {
    if (peek(1) == '\\' && peek(3) == '\'') return {TokenType::character, 4};
    const std::size_t close = after_character(1);
    if (peek(1) != '\'' && !is_line_break(peek(1)) && peek(close) == '\'') return {TokenType::character, close + 1};
    std::size_t length = 1;
    while (peek(length) >= 'a' && peek(length) <= 'z') ++length;
    return {length > 1 && peek(length) != '\'' ? TokenType::name : TokenType::stray, length};
  }

  /// If the newest token closes the innermost open bracket, links the two as partners. A mismatched closing bracket is
  /// ignored, so that one typo leaves the other pairs intact.
  void pair_brackets() {
    Token& token = tokens_.back();
    const auto index = static_cast<std::uint32_t>(tokens_.size() - 1);
    if (token.opens()) return open_.push_back(index);
    if (open_.empty()) return;

    Token& opener = tokens_[open_.back()];
    // `<` and `>` count as brackets only directly inside a splice of `$<..>`, where the matching `>` ends the splice.
    const bool in_angles = text_[opener.offset] == '<';
    if (in_angles && token.type == TokenType::less) return open_.push_back(index);
    if (opener.type == TokenType::open_splice && text_[token.offset] == closing_delimiter(text_[opener.offset])) {
      token.type = TokenType::close_splice;
    }
    if (token.type == (opener.opens() ? closer_of(opener.type) : TokenType::greater)) {
      opener.partner = index;
      token.partner = open_.back();
      open_.pop_back();
    }
  }

  /// Skips the literal text of the innermost quotation, up to its next splice or its end.
  void skip_quoted_text() {
    const char opening = text_[tokens_[open_.back()].offset + 1];
    for (; at_ < text_.size(); ++at_) {
      if (starts_with_escaped_delimiter(text_.substr(at_), opening)) {
        at_ += 2;
      } else if (peek(0) == opening || peek(0) == closing_delimiter(opening)) {
        add(peek(0) == opening ? TokenType::open_splice : TokenType::close_quotation, 1);
        return pair_brackets();
      }
    }
    tokens_[open_.back()].type = TokenType::unclosed_quotation;
  }

  std::string_view text_;
  bool is_stratego2_;
  std::size_t at_ = 0;
  bool starts_line_ = true;
  std::vector<Token> tokens_;
  std::vector<std::uint32_t> open_;  // The token indices of the brackets that are not closed yet.
};

}  // namespace

std::vector<Token> lex(std::string_view text, bool is_stratego2) { return Lexer(text, is_stratego2).run(); }

}  // namespace pleach::internal::stratego::syntax
