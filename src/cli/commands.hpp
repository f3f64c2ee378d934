// Each command declares its flags, and gives the work that they lead to.
#pragma once

#include "cli/common_flags.hpp"

namespace pleach::internal::cli {

[[nodiscard]] Action reduce_command(Flags& flags);
[[nodiscard]] Action run_command(Flags& flags);
[[nodiscard]] Action tram_command(Flags& flags);
[[nodiscard]] Action test_command(Flags& flags);
[[nodiscard]] Action check_command(Flags& flags);

/// Checks a Stratego module, given its include folders, in another way than the usual. False if it does not.
using ModuleCheck = std::function<bool(const std::string&, const std::vector<std::string>&, Diagnostics&)>;
[[nodiscard]] Action check_command(Flags& flags, ModuleCheck other_check);

[[nodiscard]] Action compile_command(Flags& flags);
[[nodiscard]] Action convert_command(Flags& flags);
[[nodiscard]] Action ag_command(Flags& flags);

}  // namespace pleach::internal::cli
