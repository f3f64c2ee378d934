// Tells whether a `<` in a TypeScript expression opens type arguments, by the compiler's own rule: it does if types and
// a `>` follow, and then no operand.
#pragma once

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

/// The position after the `>`, if the text from the `<` at `open` reads as a list of types.
[[nodiscard]] std::optional<Offset> end_of_type_arguments(std::string_view text, Offset open);

/// The position after the type that starts at `at`, if one does.
[[nodiscard]] std::optional<Offset> end_of_type(std::string_view text, Offset at);

/// The position after the bracket that closes the one at `open`. Regular expressions and JSX may mislead it.
[[nodiscard]] std::optional<Offset> end_of_brackets(std::string_view text, Offset open);

/// Whether what follows the `>` lets it close type arguments.
[[nodiscard]] bool may_follow_type_arguments(std::string_view text, Offset end);

}  // namespace pleach::internal::codemod
