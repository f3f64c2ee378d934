// Equality of code, for a variable that occurs twice in a pattern and for a rule that rebuilds what it matched.
#pragma once

#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// Whether two terms are the same code, ignoring layout. Two names are compared by their text, even if one is a type
/// and the other a variable. With `is_loose`, parentheses around an operand and the quotes of a string do not count.
[[nodiscard]] bool is_same_code(Word left, Word right, const Document& document, bool is_loose = false);

/// Returns what stands in a pair of parentheses, or nothing if the term is no such pair.
[[nodiscard]] std::optional<Word> inside_parentheses(Word term, const Document& document);
[[nodiscard]] Word without_outer_parentheses(Word term, const Document& document);

/// Removes the white space from a macro's tokens, except in strings and between words.
[[nodiscard]] std::string without_spaces(std::string_view text);

}  // namespace pleach::internal::codemod
