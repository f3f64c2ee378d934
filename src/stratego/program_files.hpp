// Finds and reads the files of a program, on disk or embedded in a standalone executable.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/source_file.hpp"

namespace pleach::internal::stratego {

/// Where a program's files are.
struct Location {
  std::string path;  // The main module's path.
  std::vector<std::string> include_folders = {};
  std::vector<Source> embedded = {};  // The files in a standalone executable. If there are any, the disk is not used.
  Source main = {};                   // The main module's text, if the caller has already read it.
  std::string grammar = {};  // The path of the SDF3 grammar of the program's input and quotations, if it has one.
  std::string start_sort = {};
  std::vector<Source> unsaved = {};  // An editor's texts, which are read in place of the files at their paths.
};

/// The questions that were put to the file system in search of a program's files, with their answers.
struct Survey {
  std::vector<std::pair<std::string, bool>> files;  // Whether each path is a file.
  std::vector<std::pair<std::string, std::vector<std::string>>>
      folders;  // The file names of the modules in each folder.

  /// Whether all the answers are the same now.
  [[nodiscard]] bool still_holds() const;
};

/// Searches a program's folders for files, and reads each file at most once.
class ProgramFiles {
 public:
  explicit ProgramFiles(Location location);

  /// Returns the main module's file. Throws Error if it cannot be read.
  [[nodiscard]] Source read_main() { return read(location_.path); }

  /// Adds a folder to search, given the main module's name. For `a/b/c` in `root/a/b/c.str`, it adds `root`.
  void add_root_of(std::string_view module_name);

  /// Returns the file at `relative` in the first folder that has one, or null. Throws Error if it cannot be read.
  [[nodiscard]] Source find(const std::string& relative);
  /// Like find(), but looks in the folder of `neighbour` first.
  [[nodiscard]] Source find_beside(const Source& neighbour, const std::string& relative);

  /// Returns the sorted names of the modules directly in `folder`, for `imports folder/-`.
  [[nodiscard]] std::vector<std::string> modules_in(const std::string& folder);

  /// The same for the SDF3 modules in `folder` under each of `roots`.
  [[nodiscard]] std::vector<std::string> grammars_in(const std::string& folder, const std::vector<std::string>& roots);

  /// Returns the file at `path`. Throws Error if it cannot be read.
  Source read(const std::string& path);
  [[nodiscard]] bool exists(const std::string& path);
  /// A function that returns the file at a path, or null if there is none. It must not outlive this object.
  [[nodiscard]] std::function<Source(const std::string&)> finder() {
    return [this](const std::string& path) { return exists(path) ? read(path) : nullptr; };
  }

  [[nodiscard]] const Location& location() const { return location_; }
  [[nodiscard]] const std::vector<std::string>& folders() const { return folders_; }

  /// The files read so far, the main module first.
  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }

  [[nodiscard]] const Survey& survey() const { return survey_; }

 private:
  [[nodiscard]] std::vector<std::string> names_in(const std::string& folder, const std::vector<std::string>& roots,
                                                  bool are_grammars);

  Location location_;
  std::vector<std::string> folders_;
  std::vector<Source> sources_;
  Survey survey_;
};

}  // namespace pleach::internal::stratego
