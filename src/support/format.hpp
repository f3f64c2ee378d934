// Formatting text with the fmt library, whose implementation is compiled once, in format.cpp. Debian ships only a
// shared libfmt, which a standalone executable must not need, and header-only fmt would slow the build of every file.
#pragma once

#include <fmt/core.h>

#include <string>

namespace pleach::internal {

[[nodiscard]] std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

template <typename... Values>
[[nodiscard]] std::string formatted(fmt::format_string<const Values&...> pattern, const Values&... values) {
  return format_arguments(pattern, fmt::make_format_args(values...));
}

/// A number with a noun, in the plural if needed: "1 argument", "2 arguments".
[[nodiscard]] std::string counted(std::size_t number, std::string_view noun);

/// A size for a message, such as "512 KB" or "1.5 GB", in powers of 1024.
[[nodiscard]] std::string byte_size(std::size_t bytes);

[[nodiscard]] std::string lower_case(std::string_view text);

}  // namespace pleach::internal
