// Strings may hold any bytes, and the formats that hold only text must tell the characters among them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pleach::internal::utf8 {

struct Character {
  char32_t code;
  std::size_t size;  // In bytes.
};

constexpr char32_t last_code = 0x10ffff;

[[nodiscard]] constexpr bool is_surrogate(char32_t code) { return code >= 0xd800 && code <= 0xdfff; }

/// The character at the front, if the bytes there are one. A surrogate passes for one.
[[nodiscard]] std::optional<Character> first_of(std::string_view bytes);

/// Strictly, so with no surrogates.
[[nodiscard]] bool is_valid(std::string_view bytes);

[[nodiscard]] std::string encoded(char32_t code);

/// A file that starts with such a byte may be taken for UTF-16, so no name is written bare that does.
[[nodiscard]] constexpr bool starts_like_utf16(std::string_view text) {
  return text.starts_with('\xfe') || text.starts_with('\xff');
}

}  // namespace pleach::internal::utf8
