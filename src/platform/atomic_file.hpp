// Output files that are never left half written.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "platform/cleanup.hpp"
#include "platform/descriptor.hpp"

namespace pleach::internal {

/// If `path` is one such as /dev/stdout or /dev/fd/3, returns the file descriptor of this process that it stands for.
[[nodiscard]] std::optional<int> descriptor_named(const std::string& path);

/// A random path for a temporary file in the same folder as `path`.
[[nodiscard]] std::string temporary_beside(const std::string& path);

/// An output file that appears whole on commit(), or not at all. Symbolic links are followed. An existing file must be
/// writable, and keeps its owner, group, mode and extended attributes. Standard output ("-"), other descriptors,
/// devices and pipes are written directly. Every failure throws Error.
class AtomicFile {
 public:
  /// A new file gets the permissions in `mode`, less the umask.
  explicit AtomicFile(std::string path, unsigned mode = 0666);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes) { write_all(file_.get(), bytes, path_); }

  /// Opens a C stream that writes to this file. The caller must close it before commit().
  [[nodiscard]] std::FILE* open_c_stream() const;

  void commit();

 private:
  struct Ownership {
    unsigned user;
    unsigned group;
    unsigned permissions;
  };

  void open_temporary(const std::string& target, unsigned mode);
  void remove_temporary();
  [[nodiscard]] bool copy_attributes(const Ownership& old) const;
  void overwrite_in_place();

  std::string path_;
  std::string target_;            // Empty when there is nothing to commit.
  std::string temporary_;         // Empty when there is nothing to rename or remove.
  std::optional<Ownership> old_;  // Set if an existing file is being replaced.
  Descriptor file_;
  Cleanup cleanup_;
};

}  // namespace pleach::internal
