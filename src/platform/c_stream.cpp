#include "platform/c_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <stdio_ext.h>

#include "platform/descriptor.hpp"

namespace pleach::internal::c_stream {

std::FILE* open(const std::string& path, const std::string& mode) {
  return std::fopen(path.c_str(), (mode + "e").c_str());
}

std::FILE* open_for_writing(int descriptor) { return ::fdopen(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "w"); }

bool is_readable(std::FILE* file) { return ::__freadable(file) != 0; }
bool is_writable(std::FILE* file) { return ::__fwritable(file) != 0; }

bool wait_for_input(std::FILE* file) { return wait_if_not_ready(::fileno(file), POLLIN); }

bool write(std::FILE* file, std::string_view bytes) {
  return ::fwrite_unlocked(bytes.data(), 1, bytes.size(), file) == bytes.size();
}

void write_unbuffered(std::FILE* file, std::string_view bytes, std::string_view path) {
  write_all(::fileno(file), bytes, path);
}

}  // namespace pleach::internal::c_stream
