// Attaches the observers that `--trace`, `--why`, `--profile` and the trace page need to a run.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "runtime/context.hpp"

namespace pleach::internal::exec {

/// The events that code must be compiled to report, for these observers.
[[nodiscard]] trace::Detail detail_for(const api::WatchOptions& options);

/// Runs `work`, which compiles the program to trace. If that throws, the trace page is written with the error on it.
void prepare_traced(const api::WatchOptions& options, const std::string& title, const std::function<void()>& work);

/// Runs `work` with the observers attached to `context`. They print their reports whether or not it throws.
void run_traced(const api::WatchOptions& options, Context& context, const std::string& title,
                const std::function<void()>& work);

}  // namespace pleach::internal::exec
