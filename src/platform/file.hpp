// Files as bytes. Every failure is an Error that names the path and the system's reason.
#pragma once

#include <sys/stat.h>

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "platform/cleanup.hpp"
#include "platform/terminal.hpp"
#include "support/source_file.hpp"

namespace pleach::internal {

constexpr std::size_t max_file_size = std::size_t{1} << 30;

/// Throws the Error "cannot `action` `path`", with errno as the reason.
[[noreturn]] void throw_io_error(std::string_view action, std::string_view path);

/// Whoever read our output has stopped, as `head` does. That is no fault, and needs no message.
struct ClosedPipe : std::exception {};

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Call it when a read or a write has failed. If the descriptor was only not ready for those `events` of poll(), it
/// waits until it is and returns true. Whoever started pleach may have made its standard streams non-blocking.
[[nodiscard]] bool wait_if_not_ready(int descriptor, short events);

[[nodiscard]] std::string read_all(int descriptor, std::string_view path);
void write_all(int descriptor, std::string_view bytes, std::string_view path);

/// Reads a file, or standard input for "-".
[[nodiscard]] std::string read_file(const std::string& path);
[[nodiscard]] Source read_source(const std::string& path);

/// The descriptor of this process that a path such as /dev/stdout or /dev/fd/3 stands for.
[[nodiscard]] std::optional<int> descriptor_named(const std::string& path);

/// A path for a temporary file in the same folder.
[[nodiscard]] std::string temporary_beside(const std::string& path);

/// A file that appears whole on commit(), or not at all. Symbolic links are followed. A file that it replaces must be
/// writable, and keeps its owner, group, mode and extended attributes. Standard output ("-"), other descriptors,
/// devices and pipes are written directly.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path, mode_t mode = 0666);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  [[nodiscard]] int descriptor() const { return file_.get(); }
  void write(std::string_view bytes) { write_all(file_.get(), bytes, path_); }
  void commit();

 private:
  void open_temporary(const std::string& target, mode_t mode);
  void remove_temporary();
  [[nodiscard]] bool copy_attributes(const struct stat& old) const;
  void overwrite_in_place();

  std::string path_;
  std::string target_;     // Empty when there is nothing to commit.
  std::string temporary_;  // Empty when there is nothing to rename or remove.
  std::optional<struct stat> old_;
  Descriptor file_;
  Cleanup cleanup_;
};

void write_file(const std::string& path, std::string_view bytes, mode_t mode = 0666);

}  // namespace pleach::internal
