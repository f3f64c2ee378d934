// Sites at which the tree itself cannot be trusted, so that reading the result again would prove nothing.
#pragma once

#include "codemod/check/sites.hpp"

namespace pleach::internal::codemod {

/// Why the site must stay as it is, or nothing.
[[nodiscard]] std::string_view hazard_at(const Site& site, const Tree& tree);

/// Whether the node is an operator whose operands may reach further, or less far, because of code that did not parse.
[[nodiscard]] bool may_be_misgrouped(const Tree& tree, NodeId id);

}  // namespace pleach::internal::codemod
