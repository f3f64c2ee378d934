// The recursive path order with status. Its parameters are a precedence on symbols and a status for each symbol, which
// says whether the arguments are compared lexicographically, in some permutation, or as a multiset.
#pragma once

#include "trs/analysis/formatter.hpp"
#include "trs/analysis/terms.hpp"

namespace pleach::internal::trs::analysis {

/// Searches for an order in which each left side is greater than its right side, and returns its description for the
/// report. Conditions are ignored.
[[nodiscard]] std::optional<std::string> find_path_order(std::span<const ir::Rule> rules, const Formatter& formatter,
                                                         Fuel& fuel);

}  // namespace pleach::internal::trs::analysis
