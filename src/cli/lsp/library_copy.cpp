#include "cli/lsp/library_copy.hpp"

#include <filesystem>

#include "cli/lsp/paths.hpp"
#include "platform/environment.hpp"
#include "platform/file.hpp"
#include "platform/private_files.hpp"
#include "support/build_id.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::lsp {
namespace {

std::string cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }

}  // namespace

std::string path_of_copy(const SourceFile& file) {
  constexpr std::string_view start = "library/";
  if (!file.path.starts_with(start) || cache_folder().empty()) return {};
  return path_within(cache_folder(), formatted("library/{}/{}", build_id, file.path.substr(start.size())));
}

bool is_library_copy(const std::string& path) {
  return !cache_folder().empty() && is_within(path, path_within(cache_folder(), "library"));
}

bool write_copy(const std::string& path, const SourceFile& file) {
  namespace fs = std::filesystem;
  try {
    if (fs::is_regular_file(path) && read_file(path) == file.text) return true;
    fs::create_directories(folder_of(cache_folder()));
    if (!ensure_own_folder(cache_folder())) return false;
    fs::create_directories(folder_of(path));
    fs::remove(path);
    write_file(path, file.text, 0444);
    return true;
  } catch (const Error&) {
    return false;
  } catch (const fs::filesystem_error&) {
    return false;
  }
}

}  // namespace pleach::internal::lsp
