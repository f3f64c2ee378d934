#include "platform/resources.hpp"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <string_view>

#include "platform/file.hpp"

namespace pleach::internal {
namespace {

/// The start of one of the kernel's files, or nothing. It allocates nothing, since memory may have run out.
std::string_view read_into(std::span<char> buffer, const char* path) {
  const Descriptor file(::open(path, O_RDONLY | O_CLOEXEC));
  const ssize_t size = file ? ::read(file.get(), buffer.data(), buffer.size()) : 0;
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

/// Takes what comes before `separator` off the front of `text`, and that too.
std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

/// The numbers that a file starts with, and 0 for `max` and -1, which both stand for no limit.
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

const GroupLimits& group_limits() {
  static const GroupLimits limits = GroupLimits::read();
  return limits;
}

std::size_t bytes_in(std::size_t pages) { return pages * static_cast<std::size_t>(::sysconf(_SC_PAGESIZE)); }

}  // namespace

GroupLimits GroupLimits::read(const std::string& root) {
  GroupLimits limits;
  const std::string mounts = root + "/sys/fs/cgroup";
  std::array<char, 8192> buffer{};
  // A line is `number:controllers:path`. Version 2 names no controllers.
  for (std::string_view lines = read_into(buffer, (root + "/proc/self/cgroup").c_str()); !lines.empty();) {
    take_field(lines, ':');
    const std::string names(take_field(lines, ':'));
    std::string path(take_field(lines, '\n'));
    const auto controls = [list = "," + names + ","](const char* name) { return list.find(name) != std::string::npos; };
    // The groups above limit it too, and a container may see its own group as the top one.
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
  return static_cast<unsigned>(std::min(cores, group_limits().cores.value_or(cores)));
}

std::size_t usable_memory() {
  const std::size_t physical = bytes_in(static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES)));
  return std::min(physical, group_limits().memory.value_or(physical));
}

std::size_t resident_memory() {
  const auto [mapped, resident, shared] = numbers_in<3>("/proc/self/statm");
  return bytes_in(resident - shared);
}

}  // namespace pleach::internal
