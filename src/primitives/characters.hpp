// Strings hold UTF-8, and a character is a code point.
//
// A byte that is not part of valid UTF-8 is the character U+DC00 plus its value, as in Python's `surrogateescape`. So a
// string in any encoding survives being taken apart and put together again.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pleach::internal::primitives {

/// Like take_character(), for a `text` that does not start with an ASCII character.
[[nodiscard]] char32_t take_non_ascii(std::string_view& text);

/// Removes and returns the first character of `text`, which must not be empty.
[[nodiscard]] inline char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead >= 0x80) return take_non_ascii(text);
  text.remove_prefix(1);
  return lead;
}

/// Appends the bytes of `character` to `text`. Returns false if `character` is not a code point.
[[nodiscard]] bool append_character(std::string& text, std::int64_t character);

}  // namespace pleach::internal::primitives
