// Finds the sites at which the original tree may be wrong, for example next to a syntax error. Parsing the result again
// would prove nothing there, so those sites are left unchanged.
#pragma once

#include "codemod/check/sites.hpp"

namespace pleach::internal::codemod {

/// Returns the reason why the tree cannot be trusted at a site, or "" if it can.
[[nodiscard]] std::string_view misparse_risk(const Site& site, const Tree& tree);

/// Whether the node is an operator whose operands may really be longer or shorter than the tree shows, because of a
/// syntax error nearby.
[[nodiscard]] bool may_be_misgrouped(const Tree& tree, NodeId id);

}  // namespace pleach::internal::codemod
