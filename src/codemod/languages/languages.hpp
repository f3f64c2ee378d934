// The code for each language: its repairs, and the questions about its trees that other folders ask.
#pragma once

#include "codemod/syntax/repairs.hpp"

namespace pleach::internal::codemod {

/// Returns the Language of a table, which is built on first use. It is safe to call from any thread.
[[nodiscard]] const Language& language_of(const Table& table);

[[nodiscard]] Repairs c_repairs();
[[nodiscard]] Repairs cpp_repairs();
[[nodiscard]] Repairs go_repairs();
[[nodiscard]] Repairs java_repairs();
[[nodiscard]] Repairs javascript_repairs();
[[nodiscard]] Repairs json_repairs();
[[nodiscard]] Repairs python_repairs();
[[nodiscard]] Repairs::Checks python_checks();
[[nodiscard]] Repairs rust_repairs();
[[nodiscard]] Repairs typescript_repairs();

/// Whether a node is the `a.f` of a Rust call `a.f()`, which is not an expression by itself.
[[nodiscard]] bool is_method(const Tree& tree, NodeId id);

/// Whether a kind can be a link in a JavaScript optional chain: a member access, an index, a call or a `!`.
[[nodiscard]] bool is_chain_link(std::string_view kind);

/// Whether a node has a `?.` that also short-circuits the code after the node, as `a?.b` does in `a?.b.c`.
[[nodiscard]] bool is_within_optional_chain(const Tree& tree, NodeId id);

}  // namespace pleach::internal::codemod
