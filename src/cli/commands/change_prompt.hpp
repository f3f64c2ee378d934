// The question of `rewrite --interactive`.
#pragma once

#include <pleach/engine/source_jobs.hpp>

#include "cli/console.hpp"

namespace pleach::internal::cli {

/// Shows a diff on stdout, and reads a line of stdin as the answer. The end of the input counts as `quit`.
[[nodiscard]] api::RewriteJob::Answer ask_about_change(std::string_view diff, Console& console);

}  // namespace pleach::internal::cli
