// Strings hold UTF-8, and a character is a code point.
//
// A byte that is not part of valid UTF-8 is the character U+DC00 plus its value, as in Python's `surrogateescape`. So a
// string in any encoding survives being taken apart and put together again.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pleach::internal::primitives {

/// Removes and returns the first character of `text`, which must not be empty.
[[nodiscard]] char32_t take_character(std::string_view& text);

/// Appends the bytes of `character` to `text`. Returns false if `character` is not a code point.
[[nodiscard]] bool append_character(std::string& text, std::int64_t character);

}  // namespace pleach::internal::primitives
