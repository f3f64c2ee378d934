// Globs: on the command line, and in the .gitignore files of folders that git cannot list.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pleach::internal::codemod {

/// Whether `path` matches `glob`. `*`, `?` and `[a-z]` match within a name, and `**` stands for any number of folders.
[[nodiscard]] bool matches_glob(std::string_view glob, std::string_view path);

/// Expands each `{a,b}` into separate globs. Braces with no comma stay as they are. Throws Error if there would be more
/// than 4,096 globs.
[[nodiscard]] std::vector<std::string> expand_braces(const std::string& glob);

/// Returns the leading folders of a glob that are taken literally, such as `src/` for `src/*.c`: those with no
/// wildcard, and those that exist under that very name.
[[nodiscard]] std::string literal_folders(const std::string& glob);

/// One line of a .gitignore, or the glob of one `-g` option.
class PathPattern {
 public:
  /// `folder` is the folder that the pattern applies in: a real path that ends in a slash.
  PathPattern(std::string_view line, std::string folder);

  /// Makes the pattern for a glob on the command line, which may be absolute or relative to the current folder.
  [[nodiscard]] static PathPattern from_argument(std::string_view glob);

  /// Whether the pattern matches `path`, which must be absolute, with no links.
  [[nodiscard]] bool matches(std::string_view path, bool is_folder) const;
  [[nodiscard]] bool is_negated() const { return is_negated_; }
  [[nodiscard]] bool is_literal() const { return glob_.find_first_of("*?") == std::string::npos; }

 private:
  std::string folder_;
  std::string glob_;
  bool is_negated_;
  bool is_for_folders_;
  bool may_match_outside_ = false;  // The glob starts with `**`, so it also matches paths outside `folder_`.
  bool is_anchored_;                // If false, the glob matches a file name at any depth.
};

using PathPatterns = std::vector<PathPattern>;

/// Appends the patterns in the ignore file at `path`, if it can be read. They apply in `folder`.
void read_patterns(const std::string& path, const std::string& folder, PathPatterns& patterns);

/// Returns the last pattern that matches `path`, or null. As in git, the last match decides.
[[nodiscard]] const PathPattern* last_match(const PathPatterns& patterns, std::string_view path, bool is_folder);

}  // namespace pleach::internal::codemod
