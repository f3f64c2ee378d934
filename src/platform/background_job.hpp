// A command that goes on after pleach has ended. A folder has room for one at a time, which runs at the lowest priority
// and is killed when it exceeds its limits of time or memory.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "platform/descriptor.hpp"

namespace pleach::internal {

class BackgroundJob {
 public:
  static constexpr unsigned max_seconds = 300;
  static constexpr unsigned max_megabytes = 4096;

  /// Tries to reserve the place for a job in `folder`, which must be private.
  explicit BackgroundJob(const std::filesystem::path& folder);

  /// Whether the place is reserved. If not, an earlier job is still running, or the folder cannot be written.
  explicit operator bool() const { return static_cast<bool>(lock_); }

  /// An empty folder for the job's files, which is also its $TMPDIR. It is removed when the job ends.
  [[nodiscard]] const std::filesystem::path& work_folder() const { return work_folder_; }

  /// Starts the job. It runs the command `words` once for each of `flags`, with that flag added, until a run fails.
  /// After each run, the file `product` that it has made is moved to `destination`. A flag must be one word to a shell.
  /// Throws Error.
  void start(const std::vector<std::string>& words, const std::vector<std::string>& flags,
             const std::filesystem::path& product, const std::filesystem::path& destination);

  /// Whether a job is running that will deliver its product to `destination`, in the job's own folder.
  [[nodiscard]] static bool is_running_for(const std::filesystem::path& destination);

 private:
  std::filesystem::path work_folder_;
  Descriptor lock_;  // The job inherits it. The file holds the name of the job's destination.
};

}  // namespace pleach::internal
