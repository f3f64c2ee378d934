// The sites that tell a watcher when a run goes back to an earlier term, and which rules a choice passes over.
#pragma once

#include "stratego/core/core.hpp"

namespace pleach::internal::stratego::core {

/// Wraps the alternatives of choices and the rounds of fixed points, in a program that is watched with its places.
void add_choice_sites(Unit& unit);

}  // namespace pleach::internal::stratego::core
