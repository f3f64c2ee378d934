// Decides the language of a file. The extension is enough except for `.h`, which both C and C++ use; the grammar of
// each misparses some code of the other.
//
// A header is C if the sources nearest to it are, unless its own text is plainly C++. The answer depends only on what
// is on disk: not on the current folder, on which files were selected, or on their order. Each folder is listed once.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "codemod/syntax/language.hpp"

namespace pleach::internal::codemod {

class FileLanguages {
 public:
  /// The language of the file, or null if no language has its extension.
  [[nodiscard]] const Table* of(const std::string& path);

 private:
  struct Folder {
    std::set<std::string> c_stems;
    std::set<std::string> cpp_stems;
    std::vector<std::filesystem::path> subfolders;
    bool is_repository = false;
    std::optional<bool> is_in_c_project;
  };

  struct SourceCounts {
    std::size_t c = 0;
    std::size_t cpp = 0;
  };

  [[nodiscard]] bool has_c_neighbours(const std::filesystem::path& header);
  [[nodiscard]] bool is_in_c_project(const std::filesystem::path& path);
  void count_sources(const std::filesystem::path& path, int depth, SourceCounts& counts);
  Folder& listing_of(const std::filesystem::path& path);

  std::map<std::string, Folder> folders_;  // Keyed by real path.
};

}  // namespace pleach::internal::codemod
