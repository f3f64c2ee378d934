// Attaches the observers that `--trace`, `--why`, `--profile` and the trace page need to a run.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "runtime/context.hpp"

namespace pleach::internal::exec {

/// Returns which events the code must be compiled to report, for the traces and reports that `options` asks for.
[[nodiscard]] trace::Detail detail_for(const api::WatchOptions& options);

/// Runs `work`, which compiles a program that is to be traced. If it throws, and `options` asks for a trace page,
/// writes that page with the error on it before rethrowing.
void prepare_traced(const api::WatchOptions& options, const std::string& title, const std::function<void()>& work);

/// Runs `work`, which runs rules in `context`, and makes the traces and reports that `options` asks for, even if `work`
/// throws. `title` is for the trace page.
void run_traced(const api::WatchOptions& options, Context& context, const std::string& title,
                const std::function<void()>& work);

}  // namespace pleach::internal::exec
