// The output of `pleach ag --copy-rules` and `--dot`, which show an author what the compiler inferred.
#pragma once

#include "ag/grammar.hpp"

namespace pleach::internal::ag {

[[nodiscard]] std::string supplied_rules_text(const Grammar& grammar);

/// Returns the dependency graph of the production `name` in Graphviz format. Throws Error if there is no such
/// production.
[[nodiscard]] std::string production_picture(const Grammar& grammar, std::string_view name);

}  // namespace pleach::internal::ag
