// The values of numbers, characters and strings. Each function takes a whole token, and throws Error.
#pragma once

#include <cstdint>
#include <string>

#include "support/source_file.hpp"

namespace pleach::internal::stratego::syntax {

[[nodiscard]] std::int64_t integer_value(const Span& literal);

/// Returns the character's code point.
[[nodiscard]] std::int64_t character_value(const Span& literal);

/// Returns a string literal's value, with its escapes decoded. A line break in it becomes "\n", whatever line endings
/// the file has.
[[nodiscard]] std::string string_value(const Span& literal);

}  // namespace pleach::internal::stratego::syntax
