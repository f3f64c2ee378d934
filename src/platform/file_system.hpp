// What pleach needs of the file system that std::filesystem lacks, or does with other error codes than C.
//
// As in C, a function that fails returns false or nothing and leaves the reason in errno. Stratego programs see it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace pleach::internal::file_system {

/// Identifies the contents of a file: it changes whenever the file is written or replaced.
struct Version {
  std::uint64_t inode;
  std::int64_t size;
  std::int64_t seconds;  // With `nanoseconds`, the time of the last modification.
  std::int64_t nanoseconds;

  bool operator==(const Version&) const = default;
};

/// What status_of() finds out about a path. For a symbolic link, `mode` and `version` are those of its target, if the
/// target exists.
struct Status {
  unsigned mode;  // The type and the permissions, as POSIX numbers them.
  bool is_link;
  Version version;
};

[[nodiscard]] std::optional<Status> status_of(const std::string& path);

/// Returns the Version of the file at `path`, following symbolic links.
[[nodiscard]] std::optional<Version> version_of(const std::string& path);

constexpr int read_access = 4;
constexpr int execute_access = 1;

/// Whether the user has all of `rights`: a sum of 4 to read, 2 to write and 1 to execute. 0 tests that the file exists.
[[nodiscard]] bool has_access(const std::string& path, int rights);

[[nodiscard]] bool make_folder(const std::string& path, unsigned mode);
[[nodiscard]] bool remove_empty_folder(const std::string& path);
[[nodiscard]] bool change_folder(const std::string& path);

/// Renames a file. If `to` is on another file system, copies the file with its mode and time, and removes the original.
[[nodiscard]] bool move_file(const std::string& from, const std::string& to);

// These two replace the XXXXXX at the end of `pattern` to get an unused name, and create a file or a folder of that
// name to which only the user has access.

[[nodiscard]] bool make_unique_file(std::string& pattern);
[[nodiscard]] bool make_unique_folder(std::string& pattern);

}  // namespace pleach::internal::file_system
