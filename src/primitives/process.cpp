// The process: its end, its environment, its last error, and the clocks.
#include <sys/times.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <ctime>

#include "primitives/stream_table.hpp"
#include "primitives/system_calls.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;

Word exit_program(Host& host, Word status) {
  const auto value = as_integer(status);
  if (!value) return no_term;
  if (*value == 0) host.state<StreamTable>().close_all();
  throw Exit{static_cast<int>(*value & 0xff)};
}

Word claim_io(Host& host) {
  host.services().claim_io();
  return empty_list;
}

Word environment_variable(Host& host, Word name_term) {
  const auto name = as_c_string(name_term);
  const char* value = name ? std::getenv(name->c_str()) : nullptr;
  return value != nullptr ? host.string(value) : no_term;
}

Word process_id(Host& host) { return host.integer(::getpid()); }

Word last_error(Host& host) { return host.integer(host.state<LastError>().number); }

Word error_text(Host& host, Word number) {
  const auto value = as_integer(number);
  return value ? host.string(std::strerror(static_cast<int>(*value))) : no_term;
}

/// In ticks: user and system time, then those of the child processes.
Word process_times(Host& host) {
  tms used{};
  ::times(&used);
  return host.application("", {host.integer(used.tms_utime), host.integer(used.tms_stime),
                               host.integer(used.tms_cutime), host.integer(used.tms_cstime)});
}

Word ticks_per_second(Host& host) { return host.integer(::sysconf(_SC_CLK_TCK)); }

static_assert(CLOCKS_PER_SEC == 1'000'000);
Word cpu_microseconds(Host& host) { return host.integer(std::clock()); }

Word epoch_seconds(Host& host) { return host.integer(std::time(nullptr)); }

/// (second, minute, hour, day, month from 0, year, weekday from 0 for Sunday, day of the year from 0).
template <std::tm* (*split)(const std::time_t*, std::tm*)>
Word calendar_time(Host& host, Word seconds) {
  const std::optional<std::time_t> time = as_integer(seconds);
  std::tm parts{};
  if (!time || split(&*time, &parts) == nullptr) return no_term;
  return host.application(
      "", {host.integer(parts.tm_sec), host.integer(parts.tm_min), host.integer(parts.tm_hour),
           host.integer(parts.tm_mday), host.integer(parts.tm_mon), host.integer(std::int64_t{parts.tm_year} + 1900),
           host.integer(parts.tm_wday), host.integer(parts.tm_yday)});
}

constexpr std::array process_listing = {
    primitive<exit_program>("exit", Effects::outside),
    primitive<claim_io>("claim_io", Effects::outside, Role::claims_io),
    primitive<environment_variable>("environment_variable", Effects::outside),
    primitive<process_id>("process_id", Effects::outside),
    primitive<last_error>("last_error", Effects::outside),
    primitive<error_text>("error_text", Effects::errors),
    primitive<process_times>("process_times", Effects::outside),
    primitive<ticks_per_second>("ticks_per_second", Effects::outside),
    primitive<cpu_microseconds>("cpu_microseconds", Effects::outside),
    primitive<epoch_seconds>("epoch_seconds", Effects::outside),
    primitive<calendar_time<::localtime_r>>("local_time", Effects::outside),
    primitive<calendar_time<::gmtime_r>>("universal_time", Effects::errors),
};

}  // namespace

std::span<const Primitive> process_primitives() { return process_listing; }

}  // namespace pleach::internal::primitives
