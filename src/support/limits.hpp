// The messages for a run that has reached a limit.
#pragma once

#include <chrono>

#include "support/diagnostic.hpp"

namespace pleach::internal {

[[nodiscard]] inline std::string memory_limit_reached(std::size_t cap) {
  return formatted("the memory limit of {} was reached", byte_size(cap));
}

[[nodiscard]] inline std::string time_limit_reached(std::chrono::duration<double> limit) {
  return formatted("the time limit of {:g} s was reached", limit.count());
}

[[nodiscard]] inline Diagnostic with_memory_help(Diagnostic reached) {
  return std::move(reached).help("--max-memory sets the limit");
}

[[nodiscard]] inline Diagnostic with_time_help(Diagnostic reached) {
  return std::move(reached).help("--timeout sets the limit");
}

// These two make the errors for a limit that is reached when it is not known which rule was running.

[[nodiscard]] inline Diagnostic time_limit_error(std::chrono::duration<double> limit) {
  return with_time_help(error(Code::time_limit, {}, "{}", time_limit_reached(limit)));
}

[[nodiscard]] inline Diagnostic memory_limit_error(std::size_t cap) {
  return with_memory_help(error(Code::memory_limit, {}, "{}", memory_limit_reached(cap)));
}

}  // namespace pleach::internal
