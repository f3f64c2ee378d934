#include "platform/descriptor.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "platform/file.hpp"

namespace pleach::internal {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Descriptor make_memory_file(const char* label) {
  Descriptor file(::memfd_create(label, MFD_CLOEXEC));
  if (!file) throw_io_error("make", "a file in memory");
  return file;
}

bool wait_if_not_ready(int descriptor, short events) {
  pollfd wanted{descriptor, events, 0};
  return errno == EAGAIN && ::poll(&wanted, 1, -1) > 0;
}

std::string read_all(int descriptor, std::string_view path) {
  struct stat status {};
  if (::fstat(descriptor, &status) != 0) throw_io_error("read", path);
  check_file_size(static_cast<std::size_t>(status.st_size), path);
  std::string bytes(static_cast<std::size_t>(status.st_size) + 4096, '\0');
  for (std::size_t size = 0;;) {
    const ssize_t count = ::read(descriptor, bytes.data() + size, bytes.size() - size);
    if (count < 0 && wait_if_not_ready(descriptor, POLLIN)) continue;
    if (count < 0) throw_io_error("read", path);
    size += static_cast<std::size_t>(count);
    check_file_size(size, path);
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
    if (size == bytes.size()) bytes.resize(std::min(2 * size, max_file_size + 1));
  }
}

void write_all(int descriptor, std::string_view bytes, std::string_view path) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && wait_if_not_ready(descriptor, POLLOUT)) continue;
    if (count < 0 && errno == EPIPE) throw ClosedPipe();
    if (count < 0) throw_io_error("write", path);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

}  // namespace pleach::internal
