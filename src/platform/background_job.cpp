#include "platform/background_job.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <random>

#include "platform/process.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pleach::internal {
namespace {

constexpr std::string_view job_lock_name = "background.lock";

}  // namespace

BackgroundJob::BackgroundJob(const std::filesystem::path& folder) {
  Descriptor lock(::open((folder / job_lock_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
  if (!lock || ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 || ::ftruncate(lock.get(), 0) != 0) return;
  std::error_code ignored;
  std::filesystem::remove_all(folder / "background", ignored);
  // If the user has deleted `folder` and its lock, an earlier job may still run. So no two jobs share a path.
  work_folder_ = folder / "background" / std::to_string(std::random_device()());
  if (ensure_own_folder(work_folder_.parent_path()) && ensure_own_folder(work_folder_)) lock_ = std::move(lock);
}

void BackgroundJob::start(const std::vector<std::string>& words, const std::vector<std::string>& flags,
                          const std::filesystem::path& product, const std::filesystem::path& destination) {
  write_all(lock_.get(), destination.filename().native(), job_lock_name);
  // The lock is this script's stdin, and not that of the command, which might pass it on to a server that stays.
  const std::string within_limits = formatted(
      R"(export TMPDIR="$1"; shift; umask 077; ulimit -v {}; exec 3<&0
         {{ timeout -s KILL {} nice -n 19 "$@" 3<&-; rm -rf "$TMPDIR"; }} &)",
      max_megabytes * 1024, max_seconds);
  // `sync` keeps a crash of the system from delivering half a file.
  const std::string for_each_flag = formatted(
      R"(product=$1; destination=$2; shift 2
         for flag in {}; do "$@" "$flag" && sync "$product" && mv "$product" "$destination" || exit; done)",
      joined(flags, " "));
  std::vector<std::string> command = shell_command(within_limits, work_folder_);
  for (const auto& part : {shell_command(for_each_flag, product), {destination}, words})
    command.insert(command.end(), part.begin(), part.end());
  run_in_isolation(std::move(command), lock_);
}

bool BackgroundJob::is_running_for(const std::filesystem::path& destination) {
  const std::filesystem::path path = destination.parent_path() / job_lock_name;
  const TrustedFile lock(path);
  return lock && lock.read() == destination.filename() && ::flock(lock.descriptor(), LOCK_SH | LOCK_NB) != 0;
}

}  // namespace pleach::internal
