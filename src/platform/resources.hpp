// The processors and the memory that this process may use. In a container, that is less than the machine has.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

namespace pleach::internal {

/// The limits that Linux control groups (version 1 or 2) put on this process.
struct CgroupLimits {
  std::optional<std::size_t> memory = {};
  std::optional<std::size_t> cores = {};  // The quota of processor time, rounded up.

  /// Reads the limits from the files under `root`/proc and `root`/sys. Only tests pass a `root`.
  [[nodiscard]] static CgroupLimits read(const std::string& root = "");
};

/// How many processors this process can keep busy. At least 1.
[[nodiscard]] unsigned usable_cores();

/// The bytes of physical memory, or the container's limit if that is less.
[[nodiscard]] std::size_t usable_memory();

/// The default memory limit: 4 GB, or half of usable_memory() if that is less.
[[nodiscard]] inline std::size_t default_memory_cap() { return std::min(std::size_t{4} << 30, usable_memory() / 2); }

/// The bytes of memory that this process occupies now, not counting mapped files.
[[nodiscard]] std::size_t resident_memory();

}  // namespace pleach::internal
