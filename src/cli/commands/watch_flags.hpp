// Declares the flags that report what the rules do: `--trace`, `--why`, `--profile` and the like.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "cli/flags.hpp"

namespace pleach::internal::cli {

void add_watch_flags(Flags& flags, api::WatchOptions& watch);

}  // namespace pleach::internal::cli
