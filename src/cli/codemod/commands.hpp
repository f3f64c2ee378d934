// The commands for source code.
#pragma once

#include "cli/commands.hpp"

namespace pleach::internal::cli {

[[nodiscard]] Action rewrite_command(Flags& flags);
[[nodiscard]] Action search_command(Flags& flags);
[[nodiscard]] Action parse_command(Flags& flags);

/// `check`, with `--lang`.
[[nodiscard]] Action check_with_quotations_command(Flags& flags);

}  // namespace pleach::internal::cli
