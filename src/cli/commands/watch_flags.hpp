// Declares the flags that report what the rules do: `--trace`, `--why`, `--profile` and the like.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "cli/flags.hpp"

namespace pleach::internal::cli {

void add_watch_flags(Flags& flags, api::WatchOptions& watch);

/// The same for the commands on source code, which have no trace page, and whose `--why` needs no name.
void add_source_watch_flags(Flags& flags, api::WatchOptions& watch);

}  // namespace pleach::internal::cli
