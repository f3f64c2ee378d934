#include "platform/private_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/environment.hpp"
#include "platform/file.hpp"
#include "platform/file_system.hpp"

namespace pleach::internal {

ScratchFolder::ScratchFolder() {
  const std::filesystem::path parent = environment("TMPDIR", "/tmp");
  std::string name = std::filesystem::absolute(parent) / "pleach-XXXXXX";
  const auto held = Cleanup::lock();
  if (!file_system::make_unique_folder(name)) throw_io_error("make a folder in", parent.string());
  path_ = name;
}

void ScratchFolder::remove() const {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void create_private_file(const std::string& path, std::string_view bytes) {
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw_io_error("write", path);
  write_all(file.get(), bytes, path);
}

bool ensure_own_folder(const std::string& path) {
  ::mkdir(path.c_str(), 0700);
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 && status.st_uid == ::geteuid();
}

TrustedFile::TrustedFile(std::string path) : path_(std::move(path)) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  Descriptor file(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  if (status.st_uid == ::geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0) file_ = std::move(file);
}

void TrustedFile::touch() const { ::futimens(file_.get(), nullptr); }

}  // namespace pleach::internal
