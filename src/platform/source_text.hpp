// A source file on disk, which is replaced only if nothing else has changed it since it was read.
#pragma once

#include "platform/file_system.hpp"
#include "support/source_file.hpp"

namespace pleach::internal {

class SourceText {
 public:
  /// Reads the file, or standard input for "-". Throws Error.
  explicit SourceText(const std::string& path);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] std::string_view text() const { return source_->text; }
  /// The byte order mark that preceded the text, or an empty string.
  [[nodiscard]] std::string_view byte_order_mark() const { return mark_; }
  /// Whether the file is binary by git's test: it has a NUL byte near the start.
  [[nodiscard]] bool is_binary() const { return text().substr(0, 8000).find('\0') != std::string_view::npos; }

  /// Replaces the file atomically, keeping its byte order mark. Throws Error.
  void replace(std::string_view text) const;

 private:
  Source source_;
  std::string_view mark_;
  std::optional<file_system::Version> version_;  // The file's version just before it was read.
};

}  // namespace pleach::internal
