// What to tell the user of a strategy that has failed: where, on which term, and through which calls.
#pragma once

#include "runtime/context.hpp"

namespace pleach::internal {

/// That the `with` at `site` has failed on `term`.
[[nodiscard]] Diagnostic failed_with(Context& context, RuleId site, Word term);

/// Adds the trace of the latest failure to the reason why the program aborts, or else to the news that `strategy`
/// failed.
[[nodiscard]] Diagnostic failure_report(Context& context, std::string_view strategy, std::optional<Diagnostic> reason);

}  // namespace pleach::internal
