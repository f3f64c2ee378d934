// The standard streams of the process, and the terminal that they may be attached to.
#pragma once

#include <cstddef>
#include <string_view>

namespace pleach::internal {

enum class Stream { input, output, errors };

[[nodiscard]] bool is_terminal(Stream stream);
[[nodiscard]] bool is_terminal_descriptor(int descriptor);

/// The width in columns of the terminal on stderr, or 80 if it is unknown.
[[nodiscard]] std::size_t terminal_width();

/// Writes to stdout or stderr, unbuffered. Throws ClosedPipe on a closed pipe, and Error for any other failure.
void write_stream(Stream stream, std::string_view text);
inline void write_stdout(std::string_view text) { write_stream(Stream::output, text); }

/// Writes to stderr, unbuffered. A failure is ignored, since there is nowhere left to report it.
void write_stderr(std::string_view text);

}  // namespace pleach::internal
