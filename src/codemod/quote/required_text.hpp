// The words that code must contain for a quotation to match it. Searching for them is far cheaper than parsing.
#pragma once

#include "codemod/quote/quotation.hpp"

namespace pleach::internal::codemod {

struct RequiredText {
  std::string text;
  bool is_whole_word = false;  // True for a name or a keyword, so that `len` in `length` does not count.
  bool is_in_string = false;   // An escape such as `\x41` could hide it.
  bool is_imported = false;    // The match may use an alias, and then only the import has this text.
  bool is_qualifier = false;   // It is a part of an imported name's module, which may be spelled in the import alone.

  auto operator<=>(const RequiredText&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.

  /// Returns the first offset from `from` on at which it occurs in `code`, or npos.
  [[nodiscard]] std::size_t find_in(std::string_view code, std::size_t from = 0) const;
};

/// Returns the texts that every file with a match contains, longest first.
[[nodiscard]] std::vector<RequiredText> required_by(const Quotation& quotation);

/// Appends the words that a file must contain if its term holds the string `text`. It splits the text because a token
/// such as `not in` may be written with any white space.
void add_words(std::string_view text, std::vector<RequiredText>& words);

/// Whether `code` has an escape that could spell a letter or join two lines of a string.
[[nodiscard]] bool may_hide_words(std::string_view code);

}  // namespace pleach::internal::codemod
