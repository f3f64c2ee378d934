// Text that a user wrote, and places in it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace pleach::internal {

struct PositionIndex;

struct SourceFile {
  std::string path;                               // As the user gave it, for messages.
  std::string text;                               // Without a byte order mark.
  std::shared_ptr<PositionIndex> position_index;  // For position_of().
  std::size_t mark_size = 0;                      // The size of the byte order mark that the file starts with.
};

/// A file's text is shared, so that a diagnostic can point into it after the code that read it has finished.
using Source = std::shared_ptr<const SourceFile>;

struct Span {
  Source file;  // Null when there is no place to point at.
  std::uint32_t offset = 0;
  std::uint32_t length = 0;

  [[nodiscard]] std::string_view text() const { return std::string_view(file->text).substr(offset, length); }
};

struct Position {
  std::size_t line;         // From 1.
  std::size_t column;       // From 1, in characters.
  std::size_t line_offset;  // Where the line starts, in bytes.
};

[[nodiscard]] inline Span whole(const Source& source) {
  return {source, 0, static_cast<std::uint32_t>(source->text.size())};
}

/// The line and column where `span` starts. The first call for a file scans all of it; later ones take constant time.
[[nodiscard]] Position position_of(const Span& span);

/// Where `span` starts, as "file:line:column".
[[nodiscard]] std::string place_of(const Span& span);

/// Whether `path` ends in `extension`, ignoring case. `extension` must be in lower case.
[[nodiscard]] bool has_extension(std::string_view path, std::string_view extension);

/// Makes a Source of `text`, without any UTF-8 byte order mark. Throws Error if `text` is UTF-16.
[[nodiscard]] Source make_source(std::string path, std::string text);

/// Throws Error if `source` has nothing but white space. `what` names the expected contents, such as "a term".
void refuse_if_empty(const Source& source, std::string_view what);

}  // namespace pleach::internal
