#include "formats/aterm_tokens.hpp"

#include <cmath>
#include <limits>

#include "support/format.hpp"

namespace pleach::internal {
namespace aterm {
namespace {

constexpr std::string_view escape_letters = "abtnvfre";
constexpr std::string_view lettered_controls = "\a\b\t\n\v\f\r\033";

bool is_punctuation(char c) { return c > ' ' && c < '\x7f' && std::isalnum(c) == 0; }

std::string unicode_escape(char code) { return formatted("\\u{:04x}", static_cast<unsigned char>(code)); }

/// Parses a number of `min_digits` to `max_digits` digits at the front of `text`, and removes them from `text`.
std::optional<char32_t> take_number(std::string_view& text, int base, std::size_t min_digits, std::size_t max_digits) {
  const std::string_view digits = text.substr(0, max_digits);
  std::uint32_t value = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  const auto count = static_cast<std::size_t>(end - digits.data());
  if (failure != std::errc() || count < min_digits) return std::nullopt;
  text.remove_prefix(count);
  return value;
}

/// Parses the `uXXXX`, `UXXXXXXXX` or `xX...` that follows a backslash, and removes it from `text`. Two escapes that
/// form a surrogate pair are read as one code point.
std::optional<char32_t> take_code(std::string_view& text) {
  const char letter = text[0];
  text.remove_prefix(1);
  if (letter == 'x') return take_number(text, 16, 1, std::string_view::npos);
  if (letter == 'U') return take_number(text, 16, 8, 8);
  const std::optional<char32_t> high = take_number(text, 16, 4, 4);
  if (!high || (*high & 0xfc00U) != 0xd800 || !text.starts_with("\\u")) return high;
  std::string_view rest = text.substr(2);
  const std::optional<char32_t> low = take_number(rest, 16, 4, 4);
  if (!low || (*low & 0xfc00U) != 0xdc00) return high;
  text = rest;
  return 0x10000 + ((*high & 0x3ffU) << 10 | (*low & 0x3ffU));
}

}  // namespace

std::string escape_of(char c) {
  if (const std::size_t at = lettered_controls.find(c); at != std::string_view::npos) return {'\\', escape_letters[at]};
  if (is_punctuation(c)) return {'\\', c};
  const auto byte = static_cast<unsigned char>(c);
  return (byte > 0 && byte < ' ') || byte == 0x7f ? unicode_escape(c) : formatted("\\{:03o}", byte);
}

std::string take_escaped(std::string_view& bytes) {
  const char first = bytes[0];
  bytes.remove_prefix(1);
  const char next = bytes.empty() ? ' ' : bytes[0];
  if (first == '\0') return is_digit(next) ? unicode_escape(first) : "\\0";
  if (first != '\xc2') return escape_of(first);
  // After 0xc2, only the control characters U+0080 to U+009F need an escape.
  if ((static_cast<unsigned char>(next) & 0xe0U) != 0x80) return {first};
  bytes.remove_prefix(1);
  return unicode_escape(next);
}

bool take_escape(std::string_view& text, std::string& bytes) {
  if (text.size() < 2) return false;
  std::string_view rest = text.substr(1);
  if (const std::size_t at = escape_letters.find(rest[0]); at != std::string_view::npos || is_punctuation(rest[0])) {
    bytes += at != std::string_view::npos ? lettered_controls[at] : rest[0];
    rest.remove_prefix(1);
  } else if (rest[0] == 'u' || rest[0] == 'U' || rest[0] == 'x') {
    const std::optional<char32_t> code = take_code(rest);
    if (!code || *code > utf8::last_code) return false;
    bytes += utf8::encoded(*code);
  } else {
    const std::optional<char32_t> byte = take_number(rest, 8, 1, 3);
    if (!byte || *byte > 0xff) return false;
    bytes += static_cast<char>(*byte);
  }
  text = rest;
  return true;
}

std::size_t unescape(std::string_view text, std::string& bytes) {
  std::string_view rest = text;
  while (!rest.empty() && rest[0] != '"') {
    if (rest[0] == '\\') {
      if (!take_escape(rest, bytes)) break;
    } else {
      // Read CRLF as LF, so that a multi-line string does not depend on the file's line endings.
      if (!rest.starts_with("\r\n")) bytes += rest[0];
      rest.remove_prefix(1);
    }
  }
  return text.size() - rest.size();
}

std::optional<double> non_finite_real(std::string_view text) {
  using Limits = std::numeric_limits<double>;
  for (const double value : {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), -Limits::quiet_NaN()}) {
    if (text == real_text(value)) return value;
  }
  return std::nullopt;
}

std::string escaped_name(const Symbol& symbol) {
  const auto inside = unquoted_string(symbol.name);
  if (symbol.arity > 0 && inside && quoted_string(*inside) == symbol.name) return symbol.name;
  std::string text;
  for (const char c : symbol.name) {
    const bool is_plain = static_cast<unsigned char>(c) < 0x80 && has(c, text.empty() ? starts_name : continues_name);
    text += is_plain ? std::string(1, c) : escape_of(c);
  }
  return text;
}

}  // namespace aterm

std::string quoted_string(std::string_view bytes) {
  aterm::Text out;
  aterm::put_string(out, bytes);
  return std::move(out.text);
}

std::optional<std::string> unquoted_string(std::string_view text) {
  if (text.size() < 2 || text.front() != '"' || text.back() != '"') return std::nullopt;
  std::string bytes;
  if (aterm::unescape(text.substr(1, text.size() - 2), bytes) != text.size() - 2) return std::nullopt;
  return bytes;
}

std::string real_text(double value) {
  if (!std::isfinite(value)) return std::string(std::signbit(value) ? "-" : "+") + (std::isnan(value) ? "nan" : "inf");
  const bool is_fixed = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e15);
  const auto form = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> buffer;
  const std::string_view written(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, form).ptr);
  const std::size_t mark = written.find('e');
  std::string text(written.substr(0, mark));
  if (text.find('.') == std::string::npos) text += ".0";
  if (!is_fixed) {
    text += written[mark + 1] == '-' ? "e-" : "e";
    text += written.substr(written.find_first_not_of('0', mark + 2));
  }
  return text;
}

}  // namespace pleach::internal
