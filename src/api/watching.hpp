// The observers that a job's options ask for.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "runtime/context.hpp"

namespace pleach::api::detail {

[[nodiscard]] trace::Detail detail_for(const WatchOptions& options);

/// Runs `work`, which makes ready what is to be watched. If it throws, as at a limit while native code is compiled, the
/// page says so.
void prepare_watched(const WatchOptions& options, const std::string& title, const std::function<void()>& work);

/// Runs `work` under the observers, if there are any, and has them report however it ends.
void run_watched(const WatchOptions& options, internal::Context& context, const std::string& title,
                 const std::function<void()>& work);

}  // namespace pleach::api::detail
