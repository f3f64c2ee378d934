// The values of string literals, so that `'a'` matches `"a"`.
#pragma once

#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// Whether a kind is a leaf that holds a whole string literal, with its quotes.
[[nodiscard]] inline bool is_string_literal(const Kind& kind) {
  return kind.is(KindRow::is_leaf) && (kind.name == "string" || kind.name.ends_with("string_literal"));
}

/// Whether a node of this kind can be a plain string. A JavaScript template is one if it has no substitutions.
[[nodiscard]] inline bool may_hold_string(const Kind& kind) {
  return is_string_literal(kind) || kind.name == "template_string";
}

/// Returns the text, with its quotes, of a term that is a plain string literal.
[[nodiscard]] std::optional<std::string> literal_text(Word term, const Document& document);

/// Whether two literals have one type and one value. A form that is not understood, such as Java's text block, equals
/// only its own text.
[[nodiscard]] bool have_same_value(std::string_view one, std::string_view other, const Language& language);

/// Writes the value of `literal` with the prefix and the quotes of `model`. Returns nothing if that cannot be done.
[[nodiscard]] std::optional<std::string> quoted_like(std::string_view literal, std::string_view model,
                                                     const Language& language);

}  // namespace pleach::internal::codemod
