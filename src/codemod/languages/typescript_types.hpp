// Decides whether a `<` in a TypeScript expression opens type arguments, by the compiler's own rule: it does if types
// and a `>` follow, and no operand comes after the `>`.
#pragma once

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

/// Returns the offset after the closing `>`, if the text from the `<` at `open` parses as type arguments.
[[nodiscard]] std::optional<Offset> end_of_type_arguments(std::string_view text, Offset open);

/// Returns the offset after the type that starts at `at`, if one does.
[[nodiscard]] std::optional<Offset> end_of_type(std::string_view text, Offset at);

/// Returns the offset after the bracket that closes the one at `open`. Regular expressions and JSX may mislead it.
[[nodiscard]] std::optional<Offset> end_of_brackets(std::string_view text, Offset open);

/// Whether the text at `end`, directly after a `>`, allows that `>` to close type arguments.
[[nodiscard]] bool may_follow_type_arguments(std::string_view text, Offset end);

}  // namespace pleach::internal::codemod
