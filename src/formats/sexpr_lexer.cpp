#include "formats/sexpr_lexer.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "support/diagnostic.hpp"
#include "support/utf8.hpp"

namespace pleach::internal::sexpr {
namespace {

using Kind = Token::Kind;

/// The quote prefixes, with the symbols that they abbreviate. `,@` must come before `,`, since the first match is used.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> quotes = {{{"'", "quote"},
                                                                                  {"`", "quasiquote"},
                                                                                  {",@", "unquote-splicing"},
                                                                                  {",", "unquote"},
                                                                                  {"#'", "syntax"},
                                                                                  {"#`", "quasisyntax"},
                                                                                  {"#,@", "unsyntax-splicing"},
                                                                                  {"#,", "unsyntax"}}};

/// The `#` forms that Racket reads and pleach does not, with their names for the error message.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> unsupported_forms = {
    {{"#hash", "hash tables"},
     {"#rx", "regular expressions"},
     {"#px", "regular expressions"},
     {"#reader", "reader extensions"},
     {"#s", "structures"},
     {"#&", "boxes"},
     {"#<<", "here strings"},
     {"#e", "prefixes of exactness"},
     {"#i", "prefixes of exactness"}}};

constexpr char32_t no_code = utf8::last_code + 1;

bool is_character(char32_t code) { return code <= utf8::last_code && !utf8::is_surrogate(code); }

}  // namespace

Span Lexer::since(std::size_t start) const {
  return {source_, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(at_ - start)};
}

Token Lexer::token(Kind kind, std::string_view value) const {
  return {kind, static_cast<std::uint32_t>(start_), static_cast<std::uint32_t>(at_), value};
}

/// Moves one byte of the text to `bytes`. CRLF becomes LF, so that the value does not depend on the file's line
/// endings.
void Lexer::take_content(std::string& bytes) { bytes += take("\r\n") ? '\n' : text_[at_++]; }

char32_t Lexer::take_code(int base, std::size_t max_digits) {
  const std::string_view digits = rest().substr(0, max_digits);
  std::uint32_t code = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), code, base);
  if (failure != std::errc()) return no_code;
  at_ += static_cast<std::size_t>(end - digits.data());
  return code;
}

void Lexer::skip_blanks() {
  for (;;) {
    while (kind_of(peek()) == Byte::space) ++at_;
    if (peek() != ';' && peek() != '#' && kind_of(peek()) != Byte::beyond_ascii) return;
    if (const std::size_t size = space_size(rest())) {
      at_ += size;
    } else if (take(";") || take("#!/") || take("#! ") || take("#lang ")) {
      skip_line();
    } else if (rest().starts_with("#|")) {
      skip_block_comment();
    } else {
      return;
    }
  }
}

void Lexer::skip_line() {
  while (at_ < text_.size() && !is_line_break(text_[at_]) && !take("\u2028") && !take("\u2029") && !take("\xc2\x85")) {
    ++at_;
  }
}

void Lexer::skip_block_comment() {
  const Span opener{source_, static_cast<std::uint32_t>(at_), 2};
  std::size_t depth = 0;
  do {
    if (at_ == text_.size()) throw Error(error(Code::syntax, opener, "this comment is never closed"));
    if (take("#|")) {
      ++depth;
    } else if (take("|#")) {
      --depth;
    } else {
      ++at_;
    }
  } while (depth > 0);
}

Token Lexer::next() {
  skip_blanks();
  start_ = at_;
  if (at_ == text_.size()) return token(Kind::end);
  if (take("(") || take("[") || take("{")) return token(Kind::opener);
  if (take(")") || take("]") || take("}")) return token(Kind::closer);
  if (take("\"")) return read_string(false);
  if (text_[at_] != '#' && !is_delimited(rest())) return read_word();
  for (const auto& [prefix, name] : quotes) {
    if (take(prefix)) return token(Kind::quote, name);
  }
  return read_after_hash();
}

bool Lexer::read_name() {
  value_.clear();
  bool is_plain = true;
  while (!is_delimited(rest())) {
    const std::size_t mark = at_;
    while (kind_of(peek()) == Byte::plain) ++at_;
    if (at_ > mark) {
      value_ += text_.substr(mark, at_ - mark);
    } else if (take("|")) {
      while (!take("|")) {
        if (at_ == text_.size()) {
          throw Error(error(Code::syntax, {source_, static_cast<std::uint32_t>(mark), 1}, "this `|` is never closed"));
        }
        take_content(value_);
      }
      is_plain = false;
    } else if (take("\\")) {
      if (at_ == text_.size()) throw Error(error(Code::syntax, since(mark), "the text ends after this `\\`"));
      take_content(value_);
      is_plain = false;
    } else {
      value_ += text_[at_++];
      if (!is_control(value_.back())) continue;
      throw Error(error(Code::syntax, since(mark), "expected a form, not the byte 0x{:02x}", int{value_.back()}));
    }
  }
  return is_plain;
}

Token Lexer::read_word() {
  if (!read_name()) return token(Kind::symbol, value_);
  if (value_ == ".") return token(Kind::dot);
  const Number kind = number_kind(value_);
  if (kind == Number::none) return token(Kind::symbol, value_);
  if (kind == Number::integer) return read_integer(value_, 10);
  if (kind != Number::other) return read_real(kind);
  throw Error(error(Code::unsupported, since(start_), "this number is neither an integer nor a decimal real")
                  .help("if it is meant as a symbol, put it between bars: |...|"));
}

Token Lexer::read_after_hash() {
  if (take("#(") || take("#[") || take("#{")) return token(Kind::opener);
  if (take("#;")) return token(Kind::comment);
  if (take("#\"")) return read_string(true);
  if (take("#\\")) return read_character();
  const bool is_keyword = take("#:");
  const bool is_plain = read_name();
  if (is_keyword) return token(Kind::keyword, value_);
  if (value_.starts_with("#%")) return token(Kind::symbol, value_);
  if (is_plain && (value_ == "#t" || value_ == "#T" || value_ == "#true")) return token(Kind::true_value);
  if (is_plain && (value_ == "#f" || value_ == "#F" || value_ == "#false")) return token(Kind::false_value);
  const std::string lower = lower_case(value_);
  for (const auto& [prefix, base] : {std::pair{"#b", 2}, {"#o", 8}, {"#d", 10}, {"#x", 16}}) {
    if (is_plain && lower.starts_with(prefix)) return read_integer(std::string_view(value_).substr(2), base);
  }
  for (const auto& [prefix, name] : unsupported_forms) {
    if (lower.starts_with(prefix)) throw Error(error(Code::unsupported, since(start_), "{} are not read", name));
  }
  throw Error(error(Code::syntax, since(start_), "pleach does not read this form")
                  .note(R"(the `#` forms are #t, #f, #\a, #:keyword, #(vector), #"bytes" and #x1f)"));
}

Token Lexer::read_integer(std::string_view digits, int base) {
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  Token result = token(Kind::integer);
  const char* last = digits.data() + digits.size();
  const auto [end, failure] = std::from_chars(digits.data(), last, result.integer, base);
  if (end != last || digits.empty()) {
    throw Error(error(Code::syntax, since(start_), "expected an integer in base {}", base));
  }
  if (failure != std::errc()) {
    throw Error(error(Code::too_large, since(start_), "this integer does not fit in 64 bits"));
  }
  return result;
}

Token Lexer::read_real(Number kind) {
  using Limits = std::numeric_limits<double>;
  Token result = token(Kind::real);
  if (kind == Number::not_a_number) {
    result.real = Limits::quiet_NaN();
  } else if (kind == Number::infinity) {
    result.real = value_[0] == '-' ? -Limits::infinity() : Limits::infinity();
  } else {
    // Racket also marks an exponent with `s`, `l`, `d` or `f`, and from_chars() knows only `e`.
    std::ranges::replace_if(
        value_, [](char c) { return c > '9'; }, 'e');
    const char* first = value_.data() + (value_[0] == '+' ? 1 : 0);
    if (std::from_chars(first, value_.data() + value_.size(), result.real).ec != std::errc()) {
      throw Error(error(Code::too_large, since(start_), "this real does not fit in 64 bits"));
    }
  }
  return result;
}

Token Lexer::read_character() {
  const std::size_t name_start = at_;
  const auto is_alphanumeric = [&] { return at_ < text_.size() && std::isalnum(text_[at_] & 0xff) != 0; };
  while (is_alphanumeric()) ++at_;
  const std::string_view name = text_.substr(name_start, at_ - name_start);
  char32_t code = no_code;
  if (name.size() <= 1) {
    at_ = rest().starts_with("\r\n") && name.empty() ? at_ + 1 : name_start;
    if (const auto character = utf8::first_of(rest())) {
      code = character->code;
      at_ += character->size;
    }
  } else {
    const bool is_hexadecimal = name[0] == 'u' || name[0] == 'U';
    at_ = name_start + (is_hexadecimal ? 1 : 0);
    code = is_hexadecimal ? take_code(16, name[0] == 'u' ? 4 : 8) : take_code(8, 3);
    if (is_alphanumeric() || (!is_hexadecimal && (name.size() != 3 || code > 0xffU))) code = no_code;
    at_ = name_start + name.size();
    const auto* named = std::ranges::find(named_characters, lower_case(name), &NamedCharacter::name);
    if (named != named_characters.end()) code = named->code;
  }
  if (!is_character(code)) {
    throw Error(error(Code::syntax, since(start_), "this is not a valid character")
                    .note(R"(characters are written as #\a, #\space, #\newline and #\u3bb)"));
  }
  value_ = utf8::encoded(code);
  return token(Kind::character, value_);
}

Token Lexer::read_string(bool is_bytes) {
  const Span opener = since(start_);
  value_.clear();
  while (!take("\"")) {
    if (rest().empty() || rest() == "\\") throw Error(error(Code::syntax, opener, "this string is never closed"));
    const auto character = is_bytes ? utf8::first_of(rest()) : std::nullopt;
    if (text_[at_] == '\\') {
      read_escape(is_bytes);
    } else if (character && character->size > 1) {
      at_ += character->size;
      if (character->code > 0xff)
        throw Error(error(Code::syntax, since(at_ - character->size), "this character does not fit in a byte"));
      value_ += static_cast<char>(character->code);
    } else {
      take_content(value_);
    }
  }
  return token(Kind::string, value_);
}

void Lexer::read_escape(bool is_bytes) {
  const std::size_t backslash = at_++;
  if (take("\r\n") || take("\n") || take("\r")) return;
  char32_t code = no_code;
  if (const std::size_t letter = escape_letters.find(text_[at_]); letter != std::string_view::npos) {
    code = static_cast<unsigned char>(escaped_characters[letter]);
    ++at_;
  } else if (take("'")) {
    code = '\'';
  } else if (take("x")) {
    code = take_code(16, 2);
  } else if (!is_bytes && take("U")) {
    code = take_code(16, 8);
  } else if (!is_bytes && take("u")) {
    code = take_code(16, 4);
    if (code >= 0xd800U && code < 0xdc00U && take("\\u")) {
      const char32_t low = take_code(16, 4);
      if (low >= 0xdc00 && low < 0xe000) code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
    }
  } else {
    code = take_code(8, 3);
    if (code > 0xffU) code = no_code;
  }
  if (!is_character(code)) {
    at_ = std::max(at_, backslash + 2);
    throw Error(error(Code::syntax, since(backslash), "this is not a valid escape")
                    .note(R"(the escapes are \n \t \r \a \b \e \f \v \" \\, \101 in octal, \x41, \u3bb and \U1f600)"));
  }
  value_ += is_bytes ? std::string(1, static_cast<char>(code)) : utf8::encoded(code);
}

}  // namespace pleach::internal::sexpr
