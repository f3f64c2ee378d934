// What readers and writers of text share. The classes of characters are ASCII's, whatever the locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pleach::internal {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr bool is_letter(char c) { return is_upper(c) || (c >= 'a' && c <= 'z'); }
[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[nodiscard]] constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }
[[nodiscard]] constexpr bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

/// In characters of UTF-8.
[[nodiscard]] constexpr std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  for (const char c : text) width += is_continuation_byte(c) ? 0U : 1U;
  return width;
}

/// The first line break from `at` on, or else the end.
[[nodiscard]] std::size_t end_of_line(std::string_view text, std::size_t at);

/// Without the white space at either end. It is a part of `text`, even if empty.
[[nodiscard]] std::string_view trimmed(std::string_view text);

[[nodiscard]] std::string joined(const std::vector<std::string>& items, std::string_view separator = ", ");

}  // namespace pleach::internal
