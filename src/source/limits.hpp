// The limits on a run: the default for memory, and the words for reaching one.
#pragma once

#include <algorithm>
#include <chrono>

#include "source/diagnostic.hpp"
#include "source/resources.hpp"

namespace pleach {

/// 4 GB, or half of what the machine or the container has if that is less.
[[nodiscard]] inline std::size_t default_memory_cap() { return std::min(std::size_t{4} << 30, usable_memory() / 2); }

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

// For where no rule is known to be at work.

[[nodiscard]] inline Diagnostic time_limit_error(std::chrono::duration<double> limit) {
  return with_time_help(error(Code::time_limit, {}, "{}", time_limit_reached(limit)));
}

[[nodiscard]] inline Diagnostic memory_limit_error(std::size_t cap) {
  return with_memory_help(error(Code::memory_limit, {}, "{}", memory_limit_reached(cap)));
}

}  // namespace pleach
