// Finds the errors that the printed text has and the original file did not.
#pragma once

#include "codemod/prepare/walker.hpp"
#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {

/// Returns the syntax errors that are new in `after`. `edits` turn the text of `before` into that of `after`.
[[nodiscard]] std::vector<Fault> new_syntax_errors(const Tree& before, std::span<const Edit> edits, const Tree& after);

/// Returns the places where `after` newly fails one of Repairs::checks: code that tree-sitter accepts and the language
/// does not. `edits` turn the text of `before` into that of `after`.
[[nodiscard]] std::vector<Fault> new_violations(const Tree& before, std::span<const Edit> edits, const Tree& after);

}  // namespace pleach::internal::codemod
