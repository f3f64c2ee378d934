// The commands of `pleach`. Each function declares a command's flags, and returns the work to do once they are parsed.
#pragma once

#include "cli/common_flags.hpp"

namespace pleach::internal::cli {

[[nodiscard]] Action reduce_command(Flags& flags);
[[nodiscard]] Action run_command(Flags& flags);
[[nodiscard]] Action tram_command(Flags& flags);
[[nodiscard]] Action test_command(Flags& flags);
[[nodiscard]] Action repl_command(Flags& flags);
[[nodiscard]] Action check_command(Flags& flags);
[[nodiscard]] Action lsp_command(Flags& flags);
[[nodiscard]] Action compile_command(Flags& flags);
[[nodiscard]] Action convert_command(Flags& flags);
[[nodiscard]] Action ag_command(Flags& flags);
[[nodiscard]] Action parse_command(Flags& flags);
[[nodiscard]] Action format_command(Flags& flags);

#ifdef PLEACH_CODE
[[nodiscard]] Action rewrite_command(Flags& flags);
[[nodiscard]] Action search_command(Flags& flags);
[[nodiscard]] Action lint_command(Flags& flags);

/// Declares `--lang`, which takes the name of a language of source code.
Flag add_language_flag(Flags& flags, const std::string& help, std::string& language);
#endif

}  // namespace pleach::internal::cli
