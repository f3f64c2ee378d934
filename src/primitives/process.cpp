// Primitives for the process: exiting, environment variables, the last system error, and clocks.

#include "platform/process.hpp"

#include <cstdlib>
#include <cstring>
#include <ctime>

#include "platform/clocks.hpp"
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

Word process_id(Host& host) { return host.integer(own_process_id()); }

Word last_error(Host& host) { return host.integer(host.state<LastError>().number); }

Word error_text(Host& host, Word number) {
  const auto value = as_integer(number);
  return value ? host.string(std::strerror(static_cast<int>(*value))) : no_term;
}

/// Returns the user and system time of this process, and then those of its children, in clock ticks.
Word process_times(Host& host) {
  const CpuTicks used = cpu_ticks_used();
  return host.application("", {host.integer(used.user), host.integer(used.system), host.integer(used.children_user),
                               host.integer(used.children_system)});
}

Word ticks_per_second(Host& host) { return host.integer(cpu_ticks_per_second()); }

static_assert(CLOCKS_PER_SEC == 1'000'000);
Word cpu_microseconds(Host& host) { return host.integer(std::clock()); }

Word epoch_seconds(Host& host) { return host.integer(std::time(nullptr)); }

/// Splits `seconds` since 1970 into the tuple (second, minute, hour, day, month from 0, year, weekday from 0 for
/// Sunday, day of the year from 0).
template <std::optional<std::tm> (*convert)(std::time_t)>
Word calendar_time(Host& host, Word seconds) {
  const std::optional<std::time_t> time = as_integer(seconds);
  const std::optional<std::tm> converted = time ? convert(*time) : std::nullopt;
  if (!converted) return no_term;
  const std::tm& parts = *converted;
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
    primitive<calendar_time<to_local_time>>("local_time", Effects::outside),
    primitive<calendar_time<to_universal_time>>("universal_time", Effects::errors),
};

}  // namespace

std::span<const Primitive> process_primitives() { return process_listing; }

}  // namespace pleach::internal::primitives
