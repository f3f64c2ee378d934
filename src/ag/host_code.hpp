// Scans embedded C++ or Haskell just enough to find the end of a snippet and the `@` references in it.
#pragma once

#include <string_view>

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

constexpr std::size_t nowhere = std::string_view::npos;

/// Whether `c` is a lower-case letter. Every non-ASCII byte counts as one.
[[nodiscard]] constexpr bool is_lower(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 127; }
[[nodiscard]] constexpr bool is_word(char c) { return is_lower(c) || is_upper(c) || is_digit(c) || c == '_'; }

[[nodiscard]] std::size_t skip_blanks(std::string_view text, std::size_t at);

/// Returns the offset past the `{- -}` comment that starts at `at`, or `nowhere` if it is not closed.
[[nodiscard]] std::size_t end_of_nested_comment(std::string_view text, std::size_t at);

/// Returns the offset of the `}` that closes the `{` at `at`, or `nowhere`.
[[nodiscard]] std::size_t closing_brace(std::string_view text, std::size_t at, Host host);

/// Returns the end of the expression that starts at `at`, by the layout rule: the expression ends before the first
/// token that is further left than its own first token. Tab stops are 8 columns apart.
[[nodiscard]] std::size_t end_of_layout(std::string_view text, std::size_t at, Host host);

/// The start of a line, up to a token whose column has a meaning.
struct LayoutAnchor {
  Span prefix;
  std::size_t slack;  // The token may move right, and left by less than this. If this is 0, it may not move at all.
};

/// Returns the anchors of a rule's right-hand side: its start unless it has braces, and the blocks of Haskell.
[[nodiscard]] std::vector<LayoutAnchor> layout_anchors(const Snippet& code, Host host);

/// Fills in the snippet's `references` and `is_body`.
void scan_references(Snippet& snippet, Host host);

/// The two names of the reference `@first.second` in `code`, with their places.
[[nodiscard]] Name first_name(const Snippet& code, const Reference& reference);
[[nodiscard]] Name second_name(const Snippet& code, const Reference& reference);

/// The names that code may use without a `@`. Its comments and strings do not count.
struct CodeMentions {
  Mentions words;
  Mentions members;  // The words that may name a field or an attribute.
  Mentions hidden;   // Text that could not be scanned.
};

void add_mentions(const Snippet& code, Host host, CodeMentions& mentions);

/// Trims the text, and replaces each run of whitespace with one space.
[[nodiscard]] std::string on_one_line(std::string_view text);

}  // namespace pleach::internal::ag
