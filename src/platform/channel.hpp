// The process's stdin and stdout, taken over for a protocol that nothing else may disturb.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/descriptor.hpp"

namespace pleach::internal {

class Channel {
 public:
  /// Moves the two streams to descriptors of its own. For all other code, stdin is then empty and stdout is stderr.
  /// Throws Error.
  Channel();

  /// Whether read() would return at once.
  [[nodiscard]] bool has_input() const;

  /// Waits for input, and returns what has come, or nothing at its end. Throws Error, also if a signal is caught.
  [[nodiscard]] std::optional<std::string> read() const;

  /// Throws ClosedPipe or Error.
  void write(std::string_view bytes) const { write_all(output_.get(), bytes, "<stdout>"); }

 private:
  Descriptor input_;
  Descriptor output_;
};

}  // namespace pleach::internal
