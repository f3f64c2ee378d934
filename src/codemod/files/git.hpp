// Asks git which files belong to a repository. That depends on its index, its configuration and its ignore files, so
// pleach runs git and does not read those itself.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>

#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {

/// The top of the working tree that contains `folder`, a real path (absolute, with no links), if there is one.
[[nodiscard]] std::optional<std::filesystem::path> repository_of(std::filesystem::path folder);

/// git_quoted() writes a path as git does: in quotes and with C escapes, if it needs them. git_unquoted() is the
/// reverse, and returns nothing unless `text` is properly quoted.
[[nodiscard]] std::string git_quoted(std::string_view path);
[[nodiscard]] std::optional<std::string> git_unquoted(std::string_view text);

class Git {
 public:
  /// The real paths (absolute, with no links) of files, of nested repositories, and of the folders that contain them.
  using Listing = std::unordered_set<std::string>;

  /// `tick` is called repeatedly while git runs, and may throw. `warn` is called once for each repository that git
  /// cannot read.
  Git(std::function<void()> tick, std::function<void(const Diagnostic&)> warn)
      : tick_(std::move(tick)), warn_(std::move(warn)) {}

  /// Returns a set of paths that includes every file under `folder` that is tracked or not ignored. `folder` must be
  /// absolute, with no links. Returns null if it is in no repository, if it is itself ignored, or if git fails.
  [[nodiscard]] const Listing* list(const std::filesystem::path& folder);

 private:
  struct Repository {
    Listing listing;
    std::filesystem::path listed;  // The folder that `listing` covers. Empty until git has been run.
    bool is_unreadable = false;
  };
  struct Result {
    bool has_succeeded;
    std::string output;
    std::string errors;
  };

  void read(Repository& repository, const std::filesystem::path& folder);
  [[nodiscard]] Result run(const std::filesystem::path& folder, std::initializer_list<const char*> arguments) const;

  std::function<void()> tick_;
  std::function<void(const Diagnostic&)> warn_;
  std::map<std::filesystem::path, Repository> repositories_;
};

}  // namespace pleach::internal::codemod
