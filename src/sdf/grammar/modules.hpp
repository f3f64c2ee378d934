// Finds and parses the modules of a grammar.
#pragma once

#include <functional>

#include "sdf/syntax/tree.hpp"
#include "support/recovery.hpp"

namespace pleach::internal::sdf {

/// Whether the name of a file says that it is SDF2, which is refused.
[[nodiscard]] inline bool is_sdf2_file(std::string_view path) {
  return has_extension(path, ".sdf") || has_extension(path, ".def");
}
[[nodiscard]] inline bool is_grammar_file(std::string_view path) {
  return has_extension(path, ".sdf3") || is_sdf2_file(path);
}

struct Modules {
  std::vector<syntax::Module> all;                  // The main one first.
  std::vector<std::vector<std::uint32_t>> imports;  // For each, the indices of those that it imports.
  Recovery recovery;                                // The syntax errors and the missing modules.
};

/// Returns the file at a path, or null if there is none.
using FileFinder = std::function<Source(const std::string& path)>;

/// The FileFinder for the disk.
[[nodiscard]] Source read_if_present(const std::string& path);

enum class MissingModules : std::uint8_t { report, skip };

/// Parses `main` and all that it imports. An import is looked for beside `main`, in the folder that the name of the
/// main module starts from, and in `include_folders`. Throws Error if `main` is SDF2.
[[nodiscard]] Modules parse_modules(const Source& main, const std::vector<std::string>& include_folders,
                                    const FileFinder& find, MissingModules missing = MissingModules::report);

/// Like parse_modules(), but reports any syntax errors and missing modules, and then throws Rejected.
[[nodiscard]] Modules load_modules(const Source& main, const std::vector<std::string>& include_folders,
                                   Diagnostics& diagnostics, const FileFinder& find,
                                   MissingModules missing = MissingModules::report);

}  // namespace pleach::internal::sdf
