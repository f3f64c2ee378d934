// What a language refuses in a printed text, and did not refuse in the file.
#pragma once

#include "codemod/fit/walk.hpp"
#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {

/// `edits` lead from the text of `before` to that of `after`.
[[nodiscard]] std::vector<Fault> new_syntax_errors(const Tree& before, std::span<const Edit> edits, const Tree& after);

/// For code that the grammar takes and the language does not.
[[nodiscard]] std::vector<Fault> new_violations(const Tree& before, std::span<const Edit> edits, const Tree& after);

}  // namespace pleach::internal::codemod
