// Adds the sites that let a trace show where a run has backtracked, and which rules a choice never tried.
#pragma once

#include "stratego/core/core.hpp"

namespace pleach::internal::stratego::core {

/// Wraps a `watched` strategy around the alternatives of each choice, and around the iterations of each fixed point
/// over dynamic rules. Does nothing unless `unit.detail` is `places`.
void add_choice_sites(Unit& unit);

}  // namespace pleach::internal::stratego::core
