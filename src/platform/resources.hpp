// The processors and the memory that this process may use. In a container, that is less than the machine has.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

namespace pleach::internal {

/// What the control groups of this process allow, in either version of their interface.
struct GroupLimits {
  std::optional<std::size_t> memory = {};
  std::optional<std::size_t> cores = {};  // The quota of processor time, rounded up.

  /// `root` is the folder that holds /proc and /sys.
  [[nodiscard]] static GroupLimits read(const std::string& root = "");
};

/// At least 1.
[[nodiscard]] unsigned usable_cores();

/// In bytes.
[[nodiscard]] std::size_t usable_memory();

/// 4 GB, or half of what the machine or the container has if that is less.
[[nodiscard]] inline std::size_t default_memory_cap() { return std::min(std::size_t{4} << 30, usable_memory() / 2); }

/// The bytes that this process holds now, other than those of the files that it has mapped.
[[nodiscard]] std::size_t resident_memory();

}  // namespace pleach::internal
