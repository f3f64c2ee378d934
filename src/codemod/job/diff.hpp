// Writes a unified diff for `git apply` or `patch -p1`. Only the lines that edits touch are compared.
#pragma once

#include "codemod/check/checked_print.hpp"
#include "platform/source_text.hpp"

namespace pleach::internal::codemod {

/// How a diff names a file.
struct DiffName {
  std::string path;
  bool is_from_top = false;  // `path` is relative to the root of the repository, and not to the current folder.
  bool is_outside = false;   // The file is outside the current folder, so `git apply` would skip it when run there.
};

[[nodiscard]] DiffName name_in_diff(const std::string& path);

[[nodiscard]] std::string unified_diff(const SourceText& before, const Printed& after);

/// Returns the diff between any two versions of a file, for a person to read.
[[nodiscard]] std::string diff_between(const std::string& path, std::string_view before, std::string_view after);

}  // namespace pleach::internal::codemod
