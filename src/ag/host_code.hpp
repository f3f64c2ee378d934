// As much of C++ and Haskell as it takes to find the end of a snippet and the `@` references in it.
#pragma once

#include <string_view>

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

constexpr std::size_t nowhere = std::string_view::npos;

/// Whatever is not ASCII counts as a small letter.
[[nodiscard]] constexpr bool is_lower(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 127; }
[[nodiscard]] constexpr bool is_word(char c) { return is_lower(c) || is_upper(c) || is_digit(c) || c == '_'; }

[[nodiscard]] std::size_t skip_blanks(std::string_view text, std::size_t at);

/// Past the `{- -}` comment that starts at `at`, or `nowhere`.
[[nodiscard]] std::size_t end_of_nested_comment(std::string_view text, std::size_t at);

/// The `}` that closes the `{` at `at`, or `nowhere`.
[[nodiscard]] std::size_t closing_brace(std::string_view text, std::size_t at, Host host);

/// Past the last character before the first one in a column to the left of `at`. Tab stops are 8 apart.
[[nodiscard]] std::size_t end_of_layout(std::string_view text, std::size_t at, Host host);

/// Fills in `references` and `is_body`.
void scan_references(Snippet& snippet, Host host);

/// Trims the text, and makes each run of blanks one space.
[[nodiscard]] std::string on_one_line(std::string_view text);

}  // namespace pleach::internal::ag
