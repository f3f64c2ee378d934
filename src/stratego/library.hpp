// The standard library: the files under lib/, built into pleach.
#pragma once

#include <span>
#include <string_view>

namespace pleach::internal::stratego {

struct LibraryFile {
  std::string_view path;  // Relative to lib/.
  const char* text;
};

[[nodiscard]] std::span<const LibraryFile> library_files();

}  // namespace pleach::internal::stratego
