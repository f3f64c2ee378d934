#include "support/unsaved_files.hpp"

#include <algorithm>
#include <filesystem>

namespace pleach::internal {

Source find_unsaved(const std::string& path, const Source& main, const std::vector<Source>& unsaved) {
  if (path == main->path) return main;
  std::error_code ignored;
  const std::string wanted = std::filesystem::absolute(path, ignored).lexically_normal();
  if (wanted == main->path) return main;
  const auto found = std::ranges::find(unsaved, wanted, &SourceFile::path);
  return found == unsaved.end() ? nullptr : *found;
}

}  // namespace pleach::internal
