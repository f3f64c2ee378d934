// The recursive path order. It is fixed by a precedence on symbols, and by a status for each: its arguments are
// compared one after another in some order, or as a multiset.
#pragma once

#include "trs/analysis/terms.hpp"
#include "trs/analysis/wording.hpp"

namespace pleach::internal::trs::analysis {

/// The lines that describe an order in which each left side is greater than its right side. Conditions are ignored.
[[nodiscard]] std::optional<std::string> find_path_order(std::span<const ir::Rule> rules, const Wording& wording,
                                                         Effort& effort);

}  // namespace pleach::internal::trs::analysis
