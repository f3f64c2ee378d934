#include "platform/resources.hpp"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <string_view>

#include "platform/descriptor.hpp"

namespace pleach::internal {
namespace {

/// Reads as much of a file as fits in `buffer`, or nothing on failure. It does not allocate, since memory may have run
/// out.
std::string_view read_into(std::span<char> buffer, const char* path) {
  const Descriptor file(::open(path, O_RDONLY | O_CLOEXEC));
  const ssize_t size = file ? ::read(file.get(), buffer.data(), buffer.size()) : 0;
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

/// Returns `text` up to the first `separator`, and removes that part and the separator from `text`.
std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

/// The first `count` numbers in a file. `max` and -1, which both mean no limit, are read as 0.
template <std::size_t count>
std::array<std::size_t, count> numbers_in(const char* path) {
  std::array<char, 128> buffer{};
  std::string_view text = read_into(buffer, path);
  std::array<std::size_t, count> numbers{};
  for (std::size_t& number : numbers) {
    const std::string_view field = take_field(text, ' ');
    std::from_chars(field.data(), field.data() + field.size(), number);
  }
  return numbers;
}

void lower_to(std::optional<std::size_t>& limit, std::size_t value) {
  if (value > 0) limit = std::min(limit.value_or(value), value);
}

std::size_t cores_for(std::size_t quota, std::size_t period) { return period == 0 ? 0 : (quota + period - 1) / period; }

const CgroupLimits& cgroup_limits() {
  static const CgroupLimits limits = CgroupLimits::read();
  return limits;
}

std::size_t bytes_in(std::size_t pages) { return pages * static_cast<std::size_t>(::sysconf(_SC_PAGESIZE)); }

}  // namespace

CgroupLimits CgroupLimits::read(const std::string& root) {
  CgroupLimits limits;
  const std::string mounts = root + "/sys/fs/cgroup";
  std::array<char, 8192> buffer{};
  // A line is `number:controllers:path`. Version 2 names no controllers.
  for (std::string_view lines = read_into(buffer, (root + "/proc/self/cgroup").c_str()); !lines.empty();) {
    take_field(lines, ':');
    const std::string names(take_field(lines, ':'));
    std::string path(take_field(lines, '\n'));
    const auto controls = [list = "," + names + ","](const char* name) { return list.find(name) != std::string::npos; };
    // The limits of every ancestor group apply too. In a container, the process's own group may be mounted as the root.
    for (path += path.ends_with('/') ? "" : "/"; path.starts_with('/'); path.resize(path.rfind('/') + 1)) {
      const auto read = [&](const char* controller, const char* name) {
        return numbers_in<2>(std::string(mounts).append(controller).append(path).append(name).c_str());
      };
      if (names.empty()) {
        lower_to(limits.memory, read("", "memory.max")[0]);
        const auto [quota, period] = read("", "cpu.max");
        lower_to(limits.cores, cores_for(quota, period));
      }
      if (controls(",memory,")) lower_to(limits.memory, read("/memory", "memory.limit_in_bytes")[0]);
      if (controls(",cpu,"))
        lower_to(limits.cores, cores_for(read("/cpu", "cpu.cfs_quota_us")[0], read("/cpu", "cpu.cfs_period_us")[0]));
      path.pop_back();
    }
  }
  return limits;
}

unsigned usable_cores() {
  std::array<cpu_set_t, 8> allowed{};  // Room for the 8,192 processors that Linux can have.
  ::sched_getaffinity(0, sizeof allowed, allowed.data());
  const auto cores = static_cast<std::size_t>(std::max(CPU_COUNT_S(sizeof allowed, allowed.data()), 1));
  return static_cast<unsigned>(std::min(cores, cgroup_limits().cores.value_or(cores)));
}

std::size_t usable_memory() {
  const std::size_t physical = bytes_in(static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES)));
  return std::min(physical, cgroup_limits().memory.value_or(physical));
}

std::size_t resident_memory() {
  const auto [mapped, resident, shared] = numbers_in<3>("/proc/self/statm");
  return bytes_in(resident - shared);
}

}  // namespace pleach::internal
