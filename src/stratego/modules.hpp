// Finds and parses the modules of a program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stratego/syntax/tree.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego {

/// In bytes. The front end recurses over what it reads, and its stack is sized for this.
constexpr std::size_t max_module_size = std::size_t{16} << 20;

/// Where a program's files are.
struct Location {
  std::string path;  // Of the main module.
  std::vector<std::string> include_folders = {};
  std::vector<Source> embedded = {};  // If there are any, they stand in for the file system.
  Source main = {};                   // If it has been read already.
};

/// The files of a program, which remembers those that it has read.
class ProgramFiles {
 public:
  explicit ProgramFiles(Location location);

  /// Throws Error.
  [[nodiscard]] Source read_main() { return read(location_.path); }

  /// For a main module named `a/b/c` in `root/a/b/c.str`, other modules are looked for under `root` too.
  void add_root_of(std::string_view module_name);

  /// The first file at `relative` in one of the folders, or null. Throws Error if it cannot be read.
  [[nodiscard]] Source find(const std::string& relative);
  [[nodiscard]] Source find_beside(const Source& neighbour, const std::string& relative);

  /// The names of the modules directly in a folder of that name. Sorted.
  [[nodiscard]] std::vector<std::string> modules_in(const std::string& folder) const;

  [[nodiscard]] const std::vector<std::string>& folders() const { return folders_; }

  /// The main module first.
  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }

 private:
  [[nodiscard]] bool exists(const std::string& path) const;
  Source read(const std::string& path);

  Location location_;
  std::vector<std::string> folders_;
  std::vector<Source> sources_;
};

struct LibraryModule {
  syntax::Module module;
  bool is_imported = false;
};

struct Modules {
  std::vector<syntax::Module> own;  // The main module first.
  std::vector<LibraryModule> library;
  bool is_complete = true;  // Nothing was missing or failed to parse, so a name that is undefined is news.
};

/// Parses one file. Throws Error if it is too large.
[[nodiscard]] syntax::Module parse_file(const Source& source, Diagnostics& diagnostics);

/// Reports syntax errors and missing modules. Throws Error if a file cannot be read.
[[nodiscard]] Modules load_modules(ProgramFiles& files, Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego
