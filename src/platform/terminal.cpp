#include "platform/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "platform/file.hpp"

namespace pleach::internal {

bool is_terminal(Stream stream) {
  return ::isatty(stream == Stream::input    ? STDIN_FILENO
                  : stream == Stream::output ? STDOUT_FILENO
                                             : STDERR_FILENO) == 1;
}

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void write_stdout(std::string_view text) { write_all(STDOUT_FILENO, text, "standard output"); }

void write_stderr(std::string_view text) {
  try {
    write_all(STDERR_FILENO, text, "<stderr>");
  } catch (const std::exception&) {
    // There is nowhere left to report it.
  }
}

}  // namespace pleach::internal
