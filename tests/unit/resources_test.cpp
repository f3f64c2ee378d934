#include "platform/resources.hpp"

#include <gtest/gtest.h>
#include <sched.h>

#include <map>

#include "platform/file.hpp"
#include "platform/private_files.hpp"

namespace pleach::internal {
namespace {

CgroupLimits limits_in(const std::string& groups, const std::map<std::string, std::string>& files) {
  const ScratchFolder root;
  const auto write = [&](const std::filesystem::path& path, const std::string& text) {
    std::filesystem::create_directories(path.parent_path());
    write_file(path, text);
  };
  write(root.path() / "proc/self/cgroup", groups);
  for (const auto& [name, text] : files) write(root.path() / "sys/fs/cgroup" / name, text);
  return CgroupLimits::read(root.path());
}

TEST(CgroupLimits, TheLeastOfTheGroupsAboveCounts) {
  const CgroupLimits limits = limits_in("0::/a/b:c\n", {{"a/b:c/memory.max", "max\n"},
                                                        {"a/memory.max", "5000\n"},
                                                        {"memory.max", "9000\n"},
                                                        {"a/b:c/cpu.max", "250000 100000\n"},
                                                        {"a/cpu.max", "max 100000\n"}});
  EXPECT_EQ(limits.memory, 5000);
  EXPECT_EQ(limits.cores, 3);
}

TEST(CgroupLimits, AContainerOfVersionOneSeesItsOwnGroupAtTheTop) {
  const CgroupLimits limits = limits_in("5:cpuset:/x\n4:cpu,cpuacct:/docker/x\n3:memory:/docker/x\n",
                                        {{"memory/memory.limit_in_bytes", "7000\n"},
                                         {"cpu/cpu.cfs_quota_us", "50000\n"},
                                         {"cpu/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(limits.memory, 7000);
  EXPECT_EQ(limits.cores, 1);
}

TEST(CgroupLimits, ThereMayBeNone) {
  const CgroupLimits limits =
      limits_in("1:cpu:/\n0::/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}});
  EXPECT_FALSE(limits.memory || limits.cores);
}

TEST(Resources, CoresFollowTheAffinity) {
  cpu_set_t all;
  ::sched_getaffinity(0, sizeof all, &all);
  cpu_set_t one{};
  CPU_SET(static_cast<std::size_t>(::sched_getcpu()), &one);
  ::sched_setaffinity(0, sizeof one, &one);
  EXPECT_EQ(usable_cores(), 1);
  ::sched_setaffinity(0, sizeof all, &all);
}

}  // namespace
}  // namespace pleach::internal
