// The flags that ask what the rules do.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "cli/flags.hpp"

namespace pleach::internal::cli {

void add_watch_flags(Flags& flags, api::WatchOptions& watch);

}  // namespace pleach::internal::cli
