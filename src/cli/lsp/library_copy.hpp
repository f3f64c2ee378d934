// The Stratego library is built into pleach, and an editor can show only files. So a module is copied, read-only, to a
// folder of the user's cache when the server first points into it.
#pragma once

#include <string>

#include "support/source_file.hpp"

namespace pleach::internal::lsp {

/// The path that the copy of a library module has. Empty if `file` is no such module, or the user has no cache folder.
[[nodiscard]] std::string path_of_copy(const SourceFile& file);

[[nodiscard]] bool is_library_copy(const std::string& path);

/// Writes the copy at `path`, unless it is there and intact. Returns false if that fails.
[[nodiscard]] bool write_copy(const std::string& path, const SourceFile& file);

}  // namespace pleach::internal::lsp
