// A source file on disk: read as it is, and replaced only if it still is.
#pragma once

#include <sys/stat.h>

#include "support/source_file.hpp"

namespace pleach::internal::codemod {

class SourceText {
 public:
  /// Standard input for "-". Throws Error.
  explicit SourceText(const std::string& path);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] std::string_view text() const { return source_->text; }
  /// The byte order mark that the text came after, or nothing.
  [[nodiscard]] std::string_view mark() const { return mark_; }
  /// As git tells it.
  [[nodiscard]] bool is_binary() const { return text().substr(0, 8000).find('\0') != std::string_view::npos; }

  /// Atomically, and with the same mark. Throws Error.
  void replace(std::string_view text) const;

 private:
  Source source_;
  std::string_view mark_;
  struct stat status_ {};
};

}  // namespace pleach::internal::codemod
