// File descriptors, on which the rest of this folder builds.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace pleach::internal {

/// Owns a file descriptor, or nothing.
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

/// Makes an empty file that exists only in memory. `label` is for debuggers. Throws Error.
[[nodiscard]] Descriptor make_memory_file(const char* label);

/// Call this after a read or write has failed. If the reason is only that `descriptor` is non-blocking and not ready,
/// waits for the poll() `events` and returns true. pleach's parent may have made the standard streams non-blocking.
[[nodiscard]] bool wait_if_not_ready(int descriptor, short events);

// These two throw Error, with `path` as the name of the file. write_all() may also throw ClosedPipe.

[[nodiscard]] std::string read_all(int descriptor, std::string_view path);
void write_all(int descriptor, std::string_view bytes, std::string_view path);

}  // namespace pleach::internal
