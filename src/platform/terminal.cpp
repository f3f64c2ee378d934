#include "platform/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <exception>

#include "platform/descriptor.hpp"

namespace pleach::internal {
namespace {

int descriptor_of(Stream stream) {
  if (stream == Stream::input) return STDIN_FILENO;
  return stream == Stream::output ? STDOUT_FILENO : STDERR_FILENO;
}

}  // namespace

bool is_terminal(Stream stream) { return is_terminal_descriptor(descriptor_of(stream)); }
bool is_terminal_descriptor(int descriptor) { return ::isatty(descriptor) == 1; }

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void write_stream(Stream stream, std::string_view text) {
  write_all(descriptor_of(stream), text, stream == Stream::output ? "<stdout>" : "<stderr>");
}

void write_stderr(std::string_view text) {
  try {
    write_stream(Stream::errors, text);
  } catch (const std::exception&) {
    // With stderr failing, there is nowhere to report the failure.
  }
}

}  // namespace pleach::internal
