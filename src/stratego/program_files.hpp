// Finds and reads the files of a program, on disk or embedded in a standalone executable.
#pragma once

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
};

/// The questions that were put to the file system in search of a program's files, with their answers.
struct Survey {
  std::vector<std::pair<std::string, bool>> files;                        // Whether each path is a file.
  std::vector<std::pair<std::string, std::vector<std::string>>> folders;  // The names of the modules in each folder.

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

  [[nodiscard]] const std::vector<std::string>& folders() const { return folders_; }

  /// The files read so far, the main module first.
  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }

  [[nodiscard]] const Survey& survey() const { return survey_; }

 private:
  [[nodiscard]] bool exists(const std::string& path);
  Source read(const std::string& path);

  Location location_;
  std::vector<std::string> folders_;
  std::vector<Source> sources_;
  Survey survey_;
};

}  // namespace pleach::internal::stratego
