// Processor time and calendar time, where the standard library has no thread-safe way to get them.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <optional>

namespace pleach::internal {

/// The processor time that the calling thread has used.
[[nodiscard]] std::chrono::nanoseconds thread_cpu_time();

/// Processor time in clock ticks, for this process and for those of its children that have ended.
struct CpuTicks {
  std::int64_t user;
  std::int64_t system;
  std::int64_t children_user;
  std::int64_t children_system;
};

[[nodiscard]] CpuTicks cpu_ticks_used();
[[nodiscard]] std::int64_t cpu_ticks_per_second();

// These two split `time` into a date and a time of day. They return nothing if the year does not fit in an int.

[[nodiscard]] std::optional<std::tm> to_local_time(std::time_t time);
[[nodiscard]] std::optional<std::tm> to_universal_time(std::time_t time);

}  // namespace pleach::internal
