// Loads a REC specification with its imports.
//
// An imported file may use symbols that it does not itself import, so all declarations are gathered before any rule is
// checked. Variables belong to their file. The rules of an import come before those of its importer.
#pragma once

#include "trs/rec_parser.hpp"
#include "trs/spec.hpp"

namespace pleach::internal::trs {

constexpr std::size_t max_import_depth = 200;

struct RecFiles {
  std::vector<Source> sources;  // The main file first.
  std::vector<RecFile> files;   // Each file comes after the files that it imports.
};

/// The name of a file without its folder, and the name of the file that an import stands for.
[[nodiscard]] std::string rec_file_name(const Source& source);
[[nodiscard]] std::string imported_file_name(std::string_view name);

/// Parses `main` and all that it imports. Syntax errors and missing files go to `recovery`.
[[nodiscard]] RecFiles parse_rec_files(const Source& main, const SourceReader& read, Recovery& recovery);

[[nodiscard]] Spec load_rec(const Source& source, const SourceReader& read, Diagnostics& diagnostics);

}  // namespace pleach::internal::trs
