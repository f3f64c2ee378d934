// Operations on C's FILE that Stratego's streams need and standard C lacks. A FILE must be used by only one thread.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace pleach::internal::c_stream {

/// Like fopen(), except that child processes do not inherit the file. Returns null and sets errno on failure.
[[nodiscard]] std::FILE* open(const std::string& path, const std::string& mode);

/// Opens a stream that writes to a duplicate of `descriptor`. Returns null and sets errno on failure.
[[nodiscard]] std::FILE* open_for_writing(int descriptor);

[[nodiscard]] bool is_readable(std::FILE* file);
[[nodiscard]] bool is_writable(std::FILE* file);

/// Like getc(), without its locking.
[[nodiscard]] inline int read_byte(std::FILE* file) { return ::getc_unlocked(file); }

/// Call this after a read has failed. If a non-blocking file merely had no data yet, it waits and returns true.
[[nodiscard]] bool wait_for_input(std::FILE* file);

/// Writes through the stream's buffer. Returns false and sets errno on failure.
[[nodiscard]] bool write(std::FILE* file, std::string_view bytes);

/// Writes `bytes` straight to the descriptor of `file`, bypassing its buffer, and waits if a non-blocking file is full.
/// Throws ClosedPipe, or an Error that calls the file `path`.
void write_unbuffered(std::FILE* file, std::string_view bytes, std::string_view path);

}  // namespace pleach::internal::c_stream
