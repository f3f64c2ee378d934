#include "stratego/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "stratego/syntax/quotation.hpp"
#include "support/source_file.hpp"

namespace pleach::internal::stratego::syntax {
namespace {

using Spelling = std::pair<std::string_view, Word>;

constexpr auto words = std::to_array<Spelling>({
    {"all", Word::all},
    {"call", Word::call},
    {"case", Word::case_},
    {"cast", Word::cast},
    {"constructors", Word::constructors},
    {"depends", Word::depends},
    {"else", Word::else_},
    {"end", Word::end},
    {"extend", Word::extend},
    {"extensible", Word::ignored_modifier},
    {"external", Word::external},
    {"fail", Word::fail},
    {"id", Word::id},
    {"if", Word::if_},
    {"import-term", Word::import_term},
    {"imports", Word::imports},
    {"in", Word::in},
    {"internal", Word::internal},
    {"is", Word::is},
    {"let", Word::let},
    {"module", Word::module},
    {"not", Word::not_},
    {"on", Word::on},
    {"one", Word::one},
    {"otherwise", Word::otherwise},
    {"overlays", Word::overlays},
    {"overridable", Word::overridable},
    {"override", Word::override},
    {"prim", Word::prim},
    {"proceed", Word::proceed},
    {"rec", Word::rec},
    {"rules", Word::rules},
    {"sealed", Word::ignored_modifier},
    {"signature", Word::signature},
    {"some", Word::some},
    {"sorts", Word::sorts},
    {"specification", Word::specification},
    {"strategies", Word::strategies},
    {"switch", Word::switch_},
    {"test", Word::test},
    {"then", Word::then},
    {"where", Word::where},
    {"with", Word::with},
});
static_assert(std::ranges::is_sorted(words));

Word word_of(std::string_view name) {
  const auto* entry = std::ranges::lower_bound(words, name[0], {}, [](const Spelling& word) { return word.first[0]; });
  for (; entry != words.end() && entry->first[0] == name[0]; ++entry) {
    if (entry->first == name) return entry->second;
  }
  return Word::none;
}

class Lexer {
 public:
  Lexer(std::string_view text, bool is_stratego2) : text_(text), is_stratego2_(is_stratego2) {}

  std::vector<Token> run() && {
    while (skip_layout()) {
      const auto [sign, length] = scan();
      add(sign, length);
      if (sign == Sign::name) tokens_.back().word = word_of(text_.substr(at_ - length, length));
      pair_brackets();
      const Sign added = tokens_.back().sign;
      if (added == Sign::open_quotation || added == Sign::close_splice) skip_quoted_text();
    }
    add(Sign::end, 0);
    return std::move(tokens_);
  }

 private:
  using Scanned = std::pair<Sign, std::size_t>;

  [[nodiscard]] char peek(std::size_t ahead) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  [[nodiscard]] std::size_t rest() const { return text_.size() - at_; }

  void add(Sign sign, std::size_t length) {
    tokens_.push_back({sign, Word::none, std::exchange(starts_line_, false), static_cast<std::uint32_t>(at_),
                       static_cast<std::uint32_t>(length), 0});
    at_ += length;
  }

  /// False at the end of the text.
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
          add(Sign::unclosed_comment, rest());
        } else {
          at_ = close + 2;
        }
      } else {
        return true;
      }
    }
    return false;
  }

  /// Whether this `/*` ends the operator `\R/*`. In `\ x /* why */ -> y \` it does not.
  [[nodiscard]] bool at_fixed_point() const {
    if (tokens_.empty() || starts_line_ || at_ > tokens_.back().end() + 1) return false;
    for (std::size_t at = at_ + 2; at < text_.size() && text_.substr(at, 2) != "/*"; ++at) {
      if (text_.substr(at, 2) == "*/") return false;
    }
    std::size_t index = tokens_.size() - 1;
    if (tokens_[index].closes() && tokens_[index].partner > 0) {
      index = tokens_[index].partner - 1;
    } else if (tokens_[index].sign != Sign::name) {
      return false;
    }
    while (index > 2 && tokens_[index].sign == Sign::name && tokens_[index - 1].sign == Sign::comma) index -= 2;
    if (index > 0 && tokens_[index].sign == Sign::name) --index;
    return tokens_[index].sign == Sign::backslash || tokens_[index].sign == Sign::tilde;
  }

  [[nodiscard]] Scanned scan() const {
    const auto either = [&](char second, Sign pair, Sign single) {
      return peek(1) == second ? Scanned{pair, 2} : Scanned{single, 1};
    };
    switch (const char c = peek(0)) {
      case '(': return {Sign::open_round, 1};
      case ')': return {Sign::close_round, 1};
      case '[': return {Sign::open_square, 1};
      case ']': return {Sign::close_square, 1};
      case '{': return either('|', Sign::open_scope, Sign::open_curly);
      case '}': return {Sign::close_curly, 1};
      case '|': return peek(1) == '[' ? scan_code() : either('}', Sign::close_scope, Sign::bar);
      case '<': return peek(1) == '*' ? Scanned{Sign::try_some, 2} : either('+', Sign::left_choice, Sign::less);
      case '>': return {Sign::greater, 1};
      case ',': return {Sign::comma, 1};
      case ';': return {Sign::semicolon, 1};
      case '.': return {Sign::dot, 1};
      case '@': return {Sign::at, 1};
      case '#': return {Sign::hash, 1};
      case '^': return {Sign::caret, 1};
      case '~': return {Sign::tilde, 1};
      case '*': return {Sign::star, 1};
      case '/': return {Sign::slash, 1};
      case '\\': return {Sign::backslash, 1};
      case '?': return {Sign::question, 1};
      case '!': return {Sign::bang, 1};
      case '+': return either('>', Sign::right_choice, Sign::plus);
      case '=': return either('>', Sign::double_arrow, Sign::equals);
      case '-': return is_digit(peek(1)) ? scan_number() : either('>', Sign::arrow, Sign::stray);
      case ':': return scan_colon();
      case '"': return scan_string();
      case '\'': return scan_character();
      case '$': return closing_delimiter(peek(1)) != '\0' ? Scanned{Sign::open_quotation, 2} : Scanned{Sign::stray, 1};
      case '_': return at_wildcard() ? Scanned{Sign::underscore, 1} : scan_name();
      default: return is_letter(c) ? scan_name() : is_digit(c) ? scan_number() : Scanned{Sign::stray, after_letter(0)};
    }
  }

  /// Past one character of UTF-8.
  [[nodiscard]] std::size_t after_letter(std::size_t ahead) const {
    ++ahead;
    while (is_continuation_byte(peek(ahead))) ++ahead;
    return ahead;
  }

  [[nodiscard]] bool continues_name(std::size_t ahead) const {
    return is_name_character(peek(ahead)) && (peek(ahead) != '-' || peek(ahead + 1) != '>');
  }

  /// In Stratego 1 a name may start with `_`, but `_'c'` and `_1.5` are a wildcard and its default.
  [[nodiscard]] bool at_wildcard() const {
    if (is_stratego2_ || !continues_name(1)) return true;
    if (peek(1) == '\'') return peek(peek(2) == '\\' ? 4 : after_letter(2)) == '\'';
    std::size_t ahead = peek(1) == '-' ? 2 : 1;
    while (is_digit(peek(ahead))) ++ahead;
    return peek(ahead) == '.' && is_digit(peek(ahead + 1));
  }

  [[nodiscard]] Scanned scan_name() const {
    std::size_t length = 1;
    while (continues_name(length)) ++length;
    return {Sign::name, peek(length) == '*' ? length + 1 : length};
  }

  [[nodiscard]] Scanned scan_number() const {
    const auto after_digits = [&](std::size_t ahead) {
      while (is_digit(peek(ahead))) ++ahead;
      return ahead;
    };
    const std::size_t whole = after_digits(1);
    if (peek(whole) != '.' || !is_digit(peek(whole + 1))) return {Sign::integer, whole};
    return {Sign::real, after_digits(whole + 1)};
  }

  [[nodiscard]] Scanned scan_colon() const {
    switch (peek(1)) {
      case ':': return {Sign::double_colon, 2};
      case '=': return {Sign::colon_equals, 2};
      case '+': return peek(2) == '=' ? Scanned{Sign::colon_plus_equals, 3} : Scanned{Sign::colon_plus, 2};
      case '-': return is_digit(peek(2)) ? Scanned{Sign::colon, 1} : Scanned{Sign::colon_minus, 2};
      default: return {Sign::colon, 1};
    }
  }

  [[nodiscard]] Scanned scan_string() const {
    for (std::size_t ahead = 1; ahead < rest(); ++ahead) {
      if (peek(ahead) == '"') return {Sign::string, ahead + 1};
      if (peek(ahead) == '\\') ++ahead;
    }
    return {Sign::unclosed_string, rest()};
  }

  /// In `f(|[a])` and `[a|[b]]`, a list follows a bar. Only a bar after its closing bracket makes it source code.
  [[nodiscard]] Scanned scan_code() const {
    constexpr std::size_t max_depth = 100;  // Lists within lists are scanned once for each level.
    std::size_t depth = 1;
    std::size_t ahead = 2;
    for (; ahead < rest() && depth > 0 && depth < max_depth; ++ahead) {
      if (peek(ahead) == '[') ++depth;
      if (peek(ahead) == ']') --depth;
      if (peek(ahead) == '"' || peek(ahead) == '\'') ahead = closing_quote(ahead);
    }
    if (depth == 0 && peek(ahead) == '|') return {Sign::code, ahead + 1};

    constexpr std::array before_terms = {Sign::colon,        Sign::arrow, Sign::double_arrow,
                                         Sign::colon_equals, Sign::bang,  Sign::question,
                                         Sign::comma,        Sign::at,    Sign::bar};
    if (tokens_.empty() || std::ranges::count(before_terms, tokens_.back().sign) == 0) return {Sign::bar, 1};
    const std::size_t close = text_.find("]|", at_ + 2);
    return close == std::string_view::npos ? Scanned{Sign::unclosed_code, rest()}
                                           : Scanned{Sign::code, close + 2 - at_};
  }

  /// The quote itself if it stands alone on its line, as an apostrophe does.
  [[nodiscard]] std::size_t closing_quote(std::size_t opening) const {
    for (std::size_t ahead = opening + 1; ahead < rest() && !is_line_break(peek(ahead)); ++ahead) {
      if (peek(ahead) == peek(opening)) return ahead;
      if (peek(opening) == '\'' && peek(ahead) == ']' && peek(ahead + 1) == '|') break;
      if (peek(ahead) == '\\') ++ahead;
    }
    return opening;
  }

  /// `'c'`, `'\n'`, or the quoted name `'abc`.
  [[nodiscard]] Scanned scan_character() const {
    if (peek(1) == '\\' && peek(3) == '\'') return {Sign::character, 4};
    const std::size_t close = after_letter(1);
    if (peek(1) != '\'' && !is_line_break(peek(1)) && peek(close) == '\'') return {Sign::character, close + 1};
    std::size_t length = 1;
    while (peek(length) >= 'a' && peek(length) <= 'z') ++length;
    return {length > 1 && peek(length) != '\'' ? Sign::name : Sign::stray, length};
  }

  /// A closing bracket that fits no opening one is left alone, so that one slip unpairs few others.
  void pair_brackets() {
    Token& token = tokens_.back();
    const auto index = static_cast<std::uint32_t>(tokens_.size() - 1);
    if (token.opens()) return open_.push_back(index);
    if (open_.empty()) return;

    Token& opener = tokens_[open_.back()];
    // Angles are brackets only directly within a splice of `$<..>`, which one of them ends.
    const bool in_angles = text_[opener.offset] == '<';
    if (in_angles && token.sign == Sign::less) return open_.push_back(index);
    if (opener.sign == Sign::open_splice && text_[token.offset] == closing_delimiter(text_[opener.offset])) {
      token.sign = Sign::close_splice;
    }
    if (token.sign == (opener.opens() ? closer_of(opener.sign) : Sign::greater)) {
      opener.partner = index;
      token.partner = open_.back();
      open_.pop_back();
    }
  }

  /// Goes on to the next splice, or to the end of the innermost quotation.
  void skip_quoted_text() {
    const char opening = text_[tokens_[open_.back()].offset + 1];
    for (; at_ < text_.size(); ++at_) {
      if (starts_with_escaped_delimiter(text_.substr(at_), opening)) {
        at_ += 2;
      } else if (peek(0) == opening || peek(0) == closing_delimiter(opening)) {
        add(peek(0) == opening ? Sign::open_splice : Sign::close_quotation, 1);
        return pair_brackets();
      }
    }
    tokens_[open_.back()].sign = Sign::unclosed_quotation;
  }

  std::string_view text_;
  bool is_stratego2_;
  std::size_t at_ = 0;
  bool starts_line_ = true;
  std::vector<Token> tokens_;
  std::vector<std::uint32_t> open_;  // The brackets that are not closed yet.
};

}  // namespace

std::vector<Token> lex(std::string_view text, bool is_stratego2) { return Lexer(text, is_stratego2).run(); }

}  // namespace pleach::internal::stratego::syntax
