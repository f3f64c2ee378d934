// Turns the paths on a command line into a list of source files, in an order that does not depend on the file system.
#pragma once

#include <functional>
#include <optional>

#include "codemod/syntax/language.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {

struct Selection {
  std::vector<std::string> paths = {};  // Files, folders and globs.
  std::vector<std::string> lists = {};  // Files of paths, separated by newlines or NUL bytes.
  std::vector<std::string> globs = {};  // Files found in folders and lists must match these or, after `!`, must not.
  /// If set, named files are parsed as this language, and folders are searched for it alone.
  const Table* language = nullptr;
  bool obeys_gitignore = true;
  bool takes_any_name = false;  // The job has an SDF3 grammar, so no file gets a language.
};

/// A job keeps one of these for each file from its start to its end, so it is small.
struct SourcePath {
  std::string name;  // The rest of the path, after `folder`.
  const Table* language = nullptr;
  bool is_named = false;               // The user named the file itself, and not a folder or a list that holds it.
  bool may_be_other_language = false;  // So a syntax error in it is no error of the job.
  std::shared_ptr<const std::string> folder = {};
  /// If set, the file is skipped for this reason. If that is only a warning, the exit status does not change.
  std::shared_ptr<const Diagnostic> skip_reason = {};

  [[nodiscard]] std::string path() const { return folder ? *folder + name : name; }
  void skip(Diagnostic why) { skip_reason = std::make_shared<const Diagnostic>(std::move(why)); }
};

/// Returns each selected file once. `tick` is called regularly, and may throw. Throws Error if a list cannot be read.
[[nodiscard]] std::vector<SourcePath> select_files(const Selection& selection, const std::function<void()>& tick,
                                                   const std::function<void(const Diagnostic&)>& warn);

}  // namespace pleach::internal::codemod
