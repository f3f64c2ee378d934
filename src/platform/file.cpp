#include "platform/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "support/diagnostic.hpp"

namespace pleach::internal {

void throw_io_error(std::string_view action, std::string_view path) {
  throw Error(error(Code::io, {}, "cannot {} `{}`: {}", action, path, std::strerror(errno)));
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

bool wait_if_not_ready(int descriptor, short events) {
  pollfd wanted{descriptor, events, 0};
  return errno == EAGAIN && ::poll(&wanted, 1, -1) > 0;
}

std::string read_all(int descriptor, std::string_view path) {
  const auto check_size = [&](std::size_t size) {
    if (size <= max_file_size) return;
    throw Error(error(Code::too_large, {}, "`{}` is larger than the limit of {}", path, byte_size(max_file_size)));
  };
  struct stat status {};
  if (::fstat(descriptor, &status) != 0) throw_io_error("read", path);
  check_size(static_cast<std::size_t>(status.st_size));
  std::string bytes(static_cast<std::size_t>(status.st_size) + 4096, '\0');
  for (std::size_t size = 0;;) {
    const ssize_t count = ::read(descriptor, bytes.data() + size, bytes.size() - size);
    if (count < 0 && wait_if_not_ready(descriptor, POLLIN)) continue;
    if (count < 0) throw_io_error("read", path);
    size += static_cast<std::size_t>(count);
    check_size(size);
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

std::string read_file(const std::string& path) {
  if (path == "-") return read_all(STDIN_FILENO, "<stdin>");
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_io_error("read", path);
  return read_all(file.get(), path);
}

Source read_source(const std::string& path) { return make_source(path == "-" ? "<stdin>" : path, read_file(path)); }

}  // namespace pleach::internal
