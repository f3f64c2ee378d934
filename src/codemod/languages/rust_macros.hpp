// The bodies of Rust's macro calls, which tree-sitter leaves as tokens.
#pragma once

#include "codemod/syntax/editor.hpp"

namespace pleach::internal::codemod {

/// Returns the end of the comment, literal, word or single character at `at` in Rust code.
[[nodiscard]] Offset end_of_rust_token(std::string_view text, Offset at);

/// Returns the range of each comma-separated argument in a macro's body, without the comments around it. `body`
/// includes the outer brackets.
[[nodiscard]] std::vector<Range> macro_arguments(std::string_view body);

/// Returns the name of the macro that `invocation` calls, without its path.
[[nodiscard]] std::string_view macro_name(const Tree& tree, NodeId invocation);

/// The repair that parses the arguments of a macro call. One that is no expression becomes a `tokens` leaf.
void read_macro_arguments(TreeEditor& editor, NodeId invocation);

}  // namespace pleach::internal::codemod
