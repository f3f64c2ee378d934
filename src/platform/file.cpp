#include "platform/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "platform/atomic_file.hpp"
#include "platform/descriptor.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal {

void check_file_size(std::size_t size, std::string_view path) {
  if (size <= max_file_size) return;
  throw Error(error(Code::too_large, {}, "`{}` is larger than the limit of {}", path, byte_size(max_file_size)));
}

void throw_io_error(std::string_view action, std::string_view path) {
  throw Error(error(Code::io, {}, "cannot {} `{}`: {}", action, path, std::strerror(errno)));
}

std::string read_file(const std::string& path) {
  if (path == "-") return read_all(STDIN_FILENO, "<stdin>");
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_io_error("read", path);
  return read_all(file.get(), path);
}

Source read_source(const std::string& path) { return make_source(path == "-" ? "<stdin>" : path, read_file(path)); }

void write_file(const std::string& path, std::string_view bytes, unsigned mode) {
  AtomicFile file(path, mode);
  file.write(bytes);
  file.commit();
}

}  // namespace pleach::internal
