// What git says of a repository. Its index, its configuration and its ignore files all have a say in which files
// belong, so pleach asks it and does not read those itself.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>

#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {

/// The top of the working tree that holds a real folder.
[[nodiscard]] std::optional<std::filesystem::path> repository_of(std::filesystem::path folder);

/// A path as git writes it, in quotes and with C's escapes if it needs them; and the reverse, for one in quotes.
[[nodiscard]] std::string git_quoted(std::string_view path);
[[nodiscard]] std::optional<std::string> git_unquoted(std::string_view text);

class Git {
 public:
  /// The real paths of files, of nested repositories, and of the folders on the way to them.
  using Listing = std::unordered_set<std::string>;

  /// `tick` is called while git works, and may throw. `warn` is told once of each repository that git cannot read.
  Git(std::function<void()> tick, std::function<void(const Diagnostic&)> warn)
      : tick_(std::move(tick)), warn_(std::move(warn)) {}

  /// Covers what is tracked, or else not ignored, in a real folder. Null if the folder is in no repository, if it is
  /// itself ignored, or if git cannot tell.
  [[nodiscard]] const Listing* list(const std::filesystem::path& folder);

 private:
  struct Repository {
    Listing listing;
    std::filesystem::path listed;  // The folder that the listing covers, if there is one yet.
    bool is_unreadable = false;
  };
  struct Answer {
    bool has_succeeded;
    std::string output;
    std::string errors;
  };

  void read(Repository& repository, const std::filesystem::path& folder);
  [[nodiscard]] Answer ask(const std::filesystem::path& folder, std::initializer_list<const char*> arguments) const;

  std::function<void()> tick_;
  std::function<void(const Diagnostic&)> warn_;
  std::map<std::filesystem::path, Repository> repositories_;
};

}  // namespace pleach::internal::codemod
