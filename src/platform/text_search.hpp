// Searches in text that the C library of POSIX systems provides, and standard C++ does not.
#pragma once

#include <string>
#include <string_view>

namespace pleach::internal {

/// Like `text.find(part, from)`, but never quadratic. `from` must not be past the end of `text`.
[[nodiscard]] std::size_t find_substring(std::string_view text, std::string_view part, std::size_t from = 0);

/// Whether all of `name` matches a shell pattern with `*`, `?`, `[a-z]` and backslash escapes.
[[nodiscard]] bool matches_wildcards(const std::string& pattern, const std::string& name);

}  // namespace pleach::internal
