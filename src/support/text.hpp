// Small helpers for text. The character classes are those of ASCII, whatever the locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pleach::internal {

constexpr std::string_view utf8_byte_order_mark = "\xef\xbb\xbf";

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr bool is_letter(char c) { return is_upper(c) || (c >= 'a' && c <= 'z'); }
[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[nodiscard]] constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }
[[nodiscard]] constexpr bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

/// The number of characters in UTF-8 text.
[[nodiscard]] constexpr std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  for (const char c : text) width += is_continuation_byte(c) ? 0U : 1U;
  return width;
}

/// The offset of the first line break at or after `at`, or the size of `text` if there is none.
[[nodiscard]] std::size_t end_of_line(std::string_view text, std::size_t at);

/// `text` without the white space at either end. Even an empty result points into `text`.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Removes a leading UTF-8 byte order mark, if there is one.
void strip_byte_order_mark(std::string& text);

/// Splits `text` at each `separator`, and leaves out the empty parts.
[[nodiscard]] std::vector<std::string> nonempty_parts(std::string_view text, char separator);

[[nodiscard]] std::string joined(const std::vector<std::string>& items, std::string_view separator = ", ");

}  // namespace pleach::internal
