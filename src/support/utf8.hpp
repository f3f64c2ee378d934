// Decodes and encodes UTF-8. A term's strings may hold any bytes, so a writer of a text format must check which of them
// are characters.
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

/// Decodes the first character. Returns nothing if the bytes there are not UTF-8, but accepts a surrogate.
[[nodiscard]] std::optional<Character> first_of(std::string_view bytes);

/// Whether the bytes are strict UTF-8, in which surrogates are not allowed.
[[nodiscard]] bool is_valid(std::string_view bytes);

/// Returns the text with U+FFFD in place of each byte that is not strict UTF-8.
[[nodiscard]] std::string made_valid(std::string_view bytes);

[[nodiscard]] std::string encoded(char32_t code);

/// Whether the first byte of `text` could start a UTF-16 byte order mark. The term printers quote a symbol's name that
/// starts so, since a file that began with it would be mistaken for UTF-16.
[[nodiscard]] constexpr bool starts_like_utf16(std::string_view text) {
  return text.starts_with('\xfe') || text.starts_with('\xff');
}

}  // namespace pleach::internal::utf8
