// Reading and writing whole files. Every failure is an Error that names the path and the system's reason.
#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "support/source_file.hpp"

namespace pleach::internal {

constexpr std::size_t max_file_size = std::size_t{1} << 30;

/// Throws Error if `size` bytes of the file at `path` are more than `max_file_size`.
void check_file_size(std::size_t size, std::string_view path);

/// Throws the Error "cannot `action` `path`", with errno as the reason.
[[noreturn]] void throw_io_error(std::string_view action, std::string_view path);

/// Thrown when the reader of pleach's output has closed the pipe, as `head` does. It needs no error message.
struct ClosedPipe : std::exception {};

/// Reads a file, or standard input for "-".
[[nodiscard]] std::string read_file(const std::string& path);
[[nodiscard]] Source read_source(const std::string& path);

/// Replaces a file atomically (see atomic_file.hpp), or writes to standard output for "-".
void write_file(const std::string& path, std::string_view bytes, unsigned mode = 0666);

}  // namespace pleach::internal
