#include "platform/file_system.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "platform/atomic_file.hpp"

namespace pleach::internal::file_system {
namespace {

static_assert(read_access == R_OK && W_OK == 2 && execute_access == X_OK);

Version version_in(const struct stat& status) {
  return {status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

/// Moves a file to another file system. The copy gets a temporary name first, so that `to` is never partly written.
bool move_by_copying(const std::string& from, const std::string& to) {
  namespace fs = std::filesystem;
  const std::string copy = temporary_beside(to);
  std::error_code failure;
  const auto held = Cleanup::lock();
  const bool is_link = fs::is_symlink(from, failure);
  is_link ? fs::copy_symlink(from, copy, failure) : void(fs::copy_file(from, copy, failure));
  if (!failure && !is_link) fs::last_write_time(copy, fs::last_write_time(from), failure);
  if (!failure) fs::rename(copy, to, failure);
  if (!failure) return ::unlink(from.c_str()) == 0;
  ::unlink(copy.c_str());
  errno = failure.value();
  return false;
}

}  // namespace

std::optional<Status> status_of(const std::string& path) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) != 0) return std::nullopt;
  const bool is_link = S_ISLNK(status.st_mode);
  if (struct stat target{}; is_link && ::stat(path.c_str(), &target) == 0) status = target;
  return Status{status.st_mode, is_link, version_in(status)};
}

std::optional<Version> version_of(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(version_in(status)) : std::nullopt;
}

bool has_access(const std::string& path, int rights) { return ::access(path.c_str(), rights) == 0; }
bool make_folder(const std::string& path, unsigned mode) { return ::mkdir(path.c_str(), mode) == 0; }
bool remove_empty_folder(const std::string& path) { return ::rmdir(path.c_str()) == 0; }
bool change_folder(const std::string& path) { return ::chdir(path.c_str()) == 0; }

bool move_file(const std::string& from, const std::string& to) {
  return ::rename(from.c_str(), to.c_str()) == 0 || (errno == EXDEV && move_by_copying(from, to));
}

bool make_unique_file(std::string& pattern) {
  return static_cast<bool>(Descriptor(::mkostemp(pattern.data(), O_CLOEXEC)));
}

bool make_unique_folder(std::string& pattern) { return ::mkdtemp(pattern.data()) != nullptr; }

}  // namespace pleach::internal::file_system
