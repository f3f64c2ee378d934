// The tests that decide whether a node needs brackets in special cases. The `places` of languages/*.toml name them
// under `when`.
#pragma once

#include "codemod/prepare/places.hpp"

namespace pleach::internal::codemod::conditions {

using Named = std::vector<std::pair<std::string_view, Condition>>;

[[nodiscard]] Condition named(std::string_view name);

[[nodiscard]] Named for_go();
[[nodiscard]] Named for_java();
[[nodiscard]] Named for_javascript();
[[nodiscard]] Named for_rust();

[[nodiscard]] std::string_view leaf_text(Word leaf);
/// Returns the first child of a term, or an empty list if it has none.
[[nodiscard]] Word first_part(Word term, ResultWalker& walker);
[[nodiscard]] bool has_field(Word term, std::string_view field, ResultWalker& walker);
/// Whether `it.term` lies deeper than a direct child of `it.owner`, as `a` does if that child is `a + b`.
[[nodiscard]] bool is_operand(const Candidate& it, ResultWalker& walker);

}  // namespace pleach::internal::codemod::conditions
