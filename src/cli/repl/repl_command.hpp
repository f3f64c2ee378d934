// `pleach repl`. It stands apart from the other commands, so that a compiled program does not need libedit.
#pragma once

#include "cli/flags.hpp"

namespace pleach::internal::cli {

[[nodiscard]] Action repl_command(Flags& flags);

}  // namespace pleach::internal::cli
