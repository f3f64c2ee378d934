// Adds the sites from which a watcher learns that a run has backtracked, and which rules a choice never tried.
#pragma once

#include "stratego/core/core.hpp"

namespace pleach::internal::stratego::core {

/// Wraps the alternatives of choices and the rounds of fixed points in sites. Does nothing unless the unit's detail is
/// `places`.
void add_choice_sites(Unit& unit);

}  // namespace pleach::internal::stratego::core
