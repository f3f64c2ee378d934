// A unified diff, as `git apply` and `patch -p1` take it. Only the lines that edits touch are compared.
#pragma once

#include "codemod/files/source_text.hpp"
#include "codemod/print/print.hpp"

namespace pleach::internal::codemod {

struct DiffName {
  std::string path;
  bool is_from_top = false;  // Of the repository that holds the current folder. Otherwise it is from that folder.
  bool is_outside = false;   // Of the current folder, so that `git apply` would pass over it there.
};

[[nodiscard]] DiffName name_in_diff(const std::string& path);

[[nodiscard]] std::string unified_diff(const SourceText& before, const Printed& after);

}  // namespace pleach::internal::codemod
