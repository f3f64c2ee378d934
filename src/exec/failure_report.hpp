// The error message for a strategy that has failed: where it failed, on which term, and through which calls.
#pragma once

#include "runtime/context.hpp"

namespace pleach::internal::exec {

/// The error for the `with` at `site`, which has failed on `term`.
[[nodiscard]] Diagnostic failed_with(Context& context, RuleId site, Word term);

/// Adds the stack trace of the latest failure to `reason`, the error that aborted the program. Without a reason, the
/// message is that `strategy` failed.
[[nodiscard]] Diagnostic failure_report(Context& context, std::string_view strategy, std::optional<Diagnostic> reason);

}  // namespace pleach::internal::exec
