// Globs: on the command line, and in the .gitignore files of folders that git cannot list.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pleach::internal::codemod {

/// `*`, `?` and `[a-z]` match within a name, and `**` stands for any number of folders.
[[nodiscard]] bool matches_glob(std::string_view glob, std::string_view path);

/// The globs that `{a,b}` stands for. Braces with no comma are text. Throws Error if there are thousands.
[[nodiscard]] std::vector<std::string> expand_braces(const std::string& glob);

/// The leading folders of a glob that are to be taken as they are: those with no wildcard, and those that exist.
[[nodiscard]] std::string literal_folders(const std::string& glob);

/// One line of a .gitignore, or one `-g`.
class PathPattern {
 public:
  /// `folder` is where it holds: a real path that ends in a slash.
  PathPattern(std::string_view line, std::string folder);

  /// For a glob on the command line, which may start with any path, and is otherwise relative to the current folder.
  [[nodiscard]] static PathPattern from_argument(std::string_view glob);

  /// `path` is real.
  [[nodiscard]] bool matches(std::string_view path, bool is_folder) const;
  [[nodiscard]] bool is_negated() const { return is_negated_; }
  [[nodiscard]] bool is_name() const { return glob_.find_first_of("*?") == std::string::npos; }

 private:
  std::string folder_;
  std::string glob_;
  bool is_negated_;
  bool is_for_folders_;
  bool reaches_up_ = false;  // It starts with `**`, which may then lead out of the folder too.
  bool is_anchored_;         // Otherwise it is for a name at any depth.
};

using PathPatterns = std::vector<PathPattern>;

/// Adds those of a file, if there is one.
void read_patterns(const std::string& path, const std::string& folder, PathPatterns& patterns);

/// The last that matches, or null.
[[nodiscard]] const PathPattern* deciding(const PathPatterns& patterns, std::string_view path, bool is_folder);

}  // namespace pleach::internal::codemod
