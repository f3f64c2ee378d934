// The message for an ambiguity: both readings, the productions to blame, and what would decide between them.
#pragma once

#include "sdf/parse/forest.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::sdf {

/// `one` and `other` are readings of one phrase, with no ambiguity within them.
[[nodiscard]] Diagnostic ambiguity_error(const Tree& tree, const Grammar& grammar, NodeId one, NodeId other);

/// A production for a message: "`Exp.Add` at calc.sdf3:7:3".
[[nodiscard]] std::string placed_name(const Grammar& grammar, ProductionId production);

}  // namespace pleach::internal::sdf
