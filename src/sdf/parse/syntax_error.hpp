// The message for a text that does not parse: where, and what the grammar expects there.
#pragma once

#include "sdf/parse/glr.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::sdf {

/// It parses the text again, since the first time the parser pruned all that the offending token could not follow.
[[nodiscard]] Diagnostic syntax_error(Parser& parser, const Recognition& failure,
                                      const std::vector<ProductionId>& starts, const Limits& limits);

}  // namespace pleach::internal::sdf
