#include "formats/aterm_tokens.hpp"

#include <cmath>
#include <limits>

#include "source/format.hpp"

namespace pleach {
namespace aterm {
namespace {

std::string octal_escape(char c) { return formatted("\\{:03o}", static_cast<unsigned char>(c)); }

bool is_punctuation(char c) { return c > ' ' && c < '\x7f' && std::isalnum(c) == 0; }

}  // namespace

std::string escape_of(char c) {
  switch (c) {
    case '\n': return "\\n";
    case '\t': return "\\t";
    case '\r': return "\\r";
    default: return is_punctuation(c) ? std::string{'\\', c} : octal_escape(c);
  }
}

std::optional<char> take_escape(std::string_view& text) {
  if (text.size() < 2) return std::nullopt;
  const std::size_t letter = std::string_view("ntrbf").find(text[1]);
  if (letter != std::string_view::npos || is_punctuation(text[1])) {
    const char c = letter != std::string_view::npos ? "\n\t\r\b\f"[letter] : text[1];
    text.remove_prefix(2);
    return c;
  }
  const std::string_view digits = text.substr(1, 3);
  unsigned char byte = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8);
  if (failure != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return static_cast<char>(byte);
}

std::size_t unescape(std::string_view text, std::string& bytes) {
  std::string_view rest = text;
  while (!rest.empty() && rest[0] != '"') {
    if (rest[0] == '\\') {
      const auto escaped = take_escape(rest);
      if (!escaped) break;
      bytes += *escaped;
    } else {
      // A string that spans lines means the same however the file ends them.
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

std::string unusual_name(const Symbol& symbol) {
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

}  // namespace pleach
