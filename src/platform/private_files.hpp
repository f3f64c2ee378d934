// Files and folders that no other user can change: for temporary work, and for code that pleach will run.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "platform/cleanup.hpp"
#include "platform/descriptor.hpp"

namespace pleach::internal {

/// A private folder in $TMPDIR. The destructor removes it with all its contents, without following symbolic links.
class ScratchFolder {
 public:
  /// Creates the folder. Throws Error on failure.
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { remove(); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void remove() const;

  std::filesystem::path path_;
  Cleanup cleanup_{[this] { remove(); }};
};

/// Writes a new file that only the user can read. Throws Error, also if anything is at that path already.
void create_private_file(const std::string& path, std::string_view bytes);

/// Makes a private folder unless one exists. Returns whether the folder now exists and belongs to the user.
[[nodiscard]] bool ensure_own_folder(const std::string& path);

/// An open file that no other user could have written.
class TrustedFile {
 public:
  /// Opens nothing unless `path` is a regular file, not a link, that the user owns and that no one else may write.
  explicit TrustedFile(std::string path);

  explicit operator bool() const { return static_cast<bool>(file_); }

  [[nodiscard]] int descriptor() const { return file_.get(); }

  /// Returns the contents of the file. Throws Error on failure.
  [[nodiscard]] std::string read() const { return read_all(file_.get(), path_); }

  /// Sets the file's modification time to now.
  void touch() const;

 private:
  std::string path_;
  Descriptor file_;
};

}  // namespace pleach::internal
