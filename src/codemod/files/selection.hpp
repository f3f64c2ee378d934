// From the paths on a command line to a list of source files, in an order that no file system has a say in.
#pragma once

#include <functional>
#include <optional>

#include "codemod/syntax/language.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {

struct Selection {
  std::vector<std::string> paths = {};  // Files, folders and globs.
  std::vector<std::string> lists = {};  // Files of paths, separated by newlines or NUL bytes.
  std::vector<std::string> globs = {};  // That the files in folders and lists must match or, after `!`, must not.
  const Table* language = nullptr;      // Of the files that are named, and the only one that is looked for in folders.
  bool obeys_gitignore = true;
};

struct SourcePath {
  std::string path;
  const Table* language = nullptr;
  bool is_named = false;                   // Rather than found in a folder or a list.
  std::optional<Diagnostic> trouble = {};  // Why it is left out. A warning does not change the exit status.
};

/// Each file once. `tick` is called now and then, and may throw. Throws Error if a list cannot be read.
[[nodiscard]] std::vector<SourcePath> select_files(const Selection& selection, const std::function<void()>& tick,
                                                   const std::function<void(const Diagnostic&)>& warn);

}  // namespace pleach::internal::codemod
