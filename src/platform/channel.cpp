#include "platform/channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "platform/file.hpp"

namespace pleach::internal {

Channel::Channel()
    : input_(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)),
      output_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) {
  if (!input_ || !output_) throw_io_error("use", input_ ? "<stdout>" : "<stdin>");
  const Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
  if (::dup2(nothing.get(), STDIN_FILENO) < 0 || ::dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
    throw_io_error("redirect", "<stdin>");
}

bool Channel::has_input() const {
  pollfd wanted{input_.get(), POLLIN, 0};
  return ::poll(&wanted, 1, 0) > 0;
}

std::optional<std::string> Channel::read() const {
  std::string bytes(std::size_t{64} << 10, '\0');
  while (true) {
    const ssize_t count = ::read(input_.get(), bytes.data(), bytes.size());
    if (count < 0 && wait_if_not_ready(input_.get(), POLLIN)) continue;
    if (count < 0) throw_io_error("read", "<stdin>");
    if (count == 0) return std::nullopt;
    bytes.resize(static_cast<std::size_t>(count));
    return bytes;
  }
}

}  // namespace pleach::internal
