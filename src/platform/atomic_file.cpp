// A file is replaced by writing a temporary file beside it, copying the old file's attributes to that, and renaming it.
//
// Some files can be written but not replaced: those of another owner, those in a read-only folder, and mount points.
// Such a file is overwritten in place, once all of its new contents have been produced.
#include "platform/atomic_file.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <map>
#include <random>

#include "platform/c_stream.hpp"
#include "platform/file.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal {
namespace {

namespace fs = std::filesystem;

/// Whether `folder` is like /proc/1/fd, to which /dev/fd also leads. The links in it stand for open files, whose names
/// may have changed or gone.
bool is_folder_of_descriptors(const fs::path& folder) {
  return folder.filename() == "fd" && folder.string().starts_with("/proc/");
}

/// Returns the real path that `path` leads to, even if there is no file there yet. Links in a folder such as /proc/1/fd
/// are not followed.
fs::path follow_links(fs::path path) {
  constexpr int max_links = 40;  // The kernel's limit. It reports the loop when the file is opened.
  for (int links = 0; links < max_links; ++links) {
    std::error_code failure;
    const fs::path folder = fs::canonical(path.has_parent_path() ? path.parent_path() : ".", failure);
    if (failure) break;
    path = folder / path.filename();
    const fs::path target = fs::read_symlink(path, failure);
    if (failure || is_folder_of_descriptors(folder)) break;
    path = folder / target;
  }
  return path;
}

/// If `real`, a result of follow_links(), is in this process's /proc/PID/fd, returns the descriptor that it names, or
/// -1 if the name is not a number. Returns nothing for any other path.
std::optional<int> own_descriptor_at(const fs::path& real) {
  std::error_code ignored;
  if (!is_folder_of_descriptors(real.parent_path()) ||
      !real.string().starts_with((fs::canonical("/proc/self", ignored) / "").string())) {
    return std::nullopt;
  }
  const std::string name = real.filename();
  int number = -1;
  return std::from_chars(name.data(), name.data() + name.size(), number).ptr == name.data() + name.size() ? number : -1;
}

/// The extended attributes of a file, which include its access control list. Nothing if one cannot be read.
std::optional<std::map<std::string, std::string>> attributes_of(const std::string& path) {
  std::map<std::string, std::string> attributes;
  if (::listxattr(path.c_str(), nullptr, 0) <= 0) return attributes;
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  if (::listxattr(path.c_str(), names.data(), names.size()) < 0) return std::nullopt;
  for (const char* next = names.c_str(); *next != '\0';) {
    const std::string name = next;
    next += name.size() + 1;
    // These attributes certify the old contents, and the kernel too drops or renews them on a write.
    if (name == "security.capability" || name == "security.ima" || name == "security.evm") continue;
    const ssize_t size = ::getxattr(path.c_str(), name.c_str(), value.data(), value.size());
    if (size < 0) return std::nullopt;
    attributes.emplace(name, value.substr(0, static_cast<std::size_t>(size)));
  }
  return attributes;
}

}  // namespace

std::optional<int> descriptor_named(const std::string& path) { return own_descriptor_at(follow_links(path)); }

std::string temporary_beside(const std::string& path) {
  return fs::path(path).replace_filename(formatted(".pleach-{:x}.tmp", std::random_device()()));
}

AtomicFile::AtomicFile(std::string path, unsigned mode)
    : path_(std::move(path)), cleanup_([this] { remove_temporary(); }) {
  const bool is_stdout = path_ == "-";
  const fs::path target = is_stdout ? fs::path() : follow_links(path_);
  struct stat old {};
  if (const std::optional<int> number = is_stdout ? STDOUT_FILENO : own_descriptor_at(target)) {
    if (number == STDOUT_FILENO) path_ = "<stdout>";
    file_ = Descriptor(::fcntl(*number, F_DUPFD_CLOEXEC, 0));
  } else if (::stat(path_.c_str(), &old) != 0) {
    if (errno == ENOENT && target.has_filename()) open_temporary(target, mode);
  } else if (!S_ISREG(old.st_mode) || is_folder_of_descriptors(target.parent_path())) {
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | (S_ISREG(old.st_mode) ? O_APPEND : 0)));
  } else if (::faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) == 0) {
    // If `mode` is executable, the output is a program, and must be executable even when the old file was not.
    old_ = Ownership{old.st_uid, old.st_gid, (old.st_mode & 07777) | (mode & S_IXUSR)};
    open_temporary(target, S_IRUSR | S_IWUSR);
    if (!file_ && (errno == EACCES || errno == EPERM || errno == EROFS))
      file_ = Descriptor(::memfd_create("pleach-output", MFD_CLOEXEC));
  }
  if (!file_) throw_io_error("write", path_);
}

AtomicFile::~AtomicFile() { remove_temporary(); }

std::FILE* AtomicFile::open_c_stream() const {
  std::FILE* stream = c_stream::open_for_writing(file_.get());
  if (stream == nullptr) throw_io_error("write", path_);
  return stream;
}

void AtomicFile::open_temporary(const std::string& target, unsigned mode) {
  target_ = target;
  std::string name = temporary_beside(target);
  const auto held = Cleanup::lock();
  file_ = Descriptor(::open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (file_) temporary_ = std::move(name);
}

void AtomicFile::remove_temporary() {
  const auto held = Cleanup::lock();
  if (!temporary_.empty()) ::unlink(std::exchange(temporary_, {}).c_str());
}

void AtomicFile::commit() {
  if (target_.empty()) return;
  if (temporary_.empty() || (old_ && !copy_attributes(*old_))) return overwrite_in_place();
  if (::fsync(file_.get()) != 0) throw_io_error("write", path_);
  const auto held = Cleanup::lock();
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) {
    if (errno != EBUSY) throw_io_error("write", path_);
    return overwrite_in_place();
  }
  temporary_.clear();
  target_.clear();
}

bool AtomicFile::copy_attributes(const Ownership& old) const {
  const int file = file_.get();
  const auto wanted = attributes_of(target_);
  const auto inherited = attributes_of(temporary_);  // Such as the folder's default access control list.
  if (!wanted || !inherited || ::fchown(file, old.user, old.group) != 0) return false;
  for (const auto& [name, value] : *inherited) {
    if (!wanted->contains(name) && ::fremovexattr(file, name.c_str()) != 0) return false;
  }
  for (const auto& [name, value] : *wanted) {
    if (const auto same = inherited->find(name); same != inherited->end() && same->second == value) continue;
    if (::fsetxattr(file, name.c_str(), value.data(), value.size(), 0) != 0) return false;
  }
  return ::fchmod(file, old.permissions) == 0;
}

void AtomicFile::overwrite_in_place() {
  const off_t size = ::lseek(file_.get(), 0, SEEK_END);
  const auto held = Cleanup::lock();
  const Descriptor target(::open(target_.c_str(), O_WRONLY | O_CLOEXEC));
  struct stat before {};
  if (!target || ::fstat(target.get(), &before) != 0) throw_io_error("write", path_);
  if (before.st_nlink > 1) {
    throw Error(error(Code::io, {}, "cannot write `{}` without changing its other hard links", path_)
                    .note("a new file could not take its place with the same owner and attributes"));
  }
  // Reserve the disk space first, so that a full disk leaves the old contents whole.
  if (size > before.st_size) {
    if (const int failure = ::posix_fallocate(target.get(), before.st_size, size - before.st_size); failure != 0) {
      if (::ftruncate(target.get(), before.st_size) == 0) errno = failure;
      throw_io_error("write", path_);
    }
  }
  for (off_t done = 0; done < size;) {
    const ssize_t count = ::sendfile(target.get(), file_.get(), &done, static_cast<std::size_t>(size - done));
    if (count <= 0 && errno != EINTR) throw_io_error("write", path_);
  }
  if (::ftruncate(target.get(), size) != 0 || ::fsync(target.get()) != 0) throw_io_error("write", path_);
  if (old_) ::fchmod(target.get(), old_->permissions);  // This fails if another user owns the file.
  target_.clear();
}

}  // namespace pleach::internal
