#include "source/resources.hpp"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>

#include "source/file.hpp"

namespace pleach {
namespace {

/// The numbers that a short file starts with, and 0 for `max` and -1, which both stand for no limit. It allocates
/// nothing, since it is also called when memory has run out.
template <std::size_t count>
std::array<std::size_t, count> numbers_in(const char* path) {
  std::array<std::size_t, count> numbers{};
  std::array<char, 256> text{};
  const Descriptor file(::open(path, O_RDONLY | O_CLOEXEC));
  if (::read(file.get(), text.data(), text.size() / 2) <= 0) return numbers;
  const char* next = text.data();
  for (std::size_t& number : numbers) next = std::from_chars(next, text.data() + text.size(), number).ptr + 1;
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
  std::ifstream groups(root + "/proc/self/cgroup");
  // A line is `number:controllers:path`. Version 2 names no controllers.
  for (std::string number, names, path;
       std::getline(groups, number, ':') && std::getline(groups, names, ':') && std::getline(groups, path);) {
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

}  // namespace pleach
