#include "platform/clocks.hpp"

#include <sys/times.h>
#include <unistd.h>

namespace pleach::internal {

std::chrono::nanoseconds thread_cpu_time() {
  std::timespec used{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

CpuTicks cpu_ticks_used() {
  tms used{};
  ::times(&used);
  return {used.tms_utime, used.tms_stime, used.tms_cutime, used.tms_cstime};
}

std::int64_t cpu_ticks_per_second() { return ::sysconf(_SC_CLK_TCK); }

std::optional<std::tm> to_local_time(std::time_t time) {
  std::tm parts{};
  return ::localtime_r(&time, &parts) != nullptr ? std::optional(parts) : std::nullopt;
}

std::optional<std::tm> to_universal_time(std::time_t time) {
  std::tm parts{};
  return ::gmtime_r(&time, &parts) != nullptr ? std::optional(parts) : std::nullopt;
}

}  // namespace pleach::internal
