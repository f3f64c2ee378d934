#include "stratego/program_files.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "platform/file.hpp"

namespace pleach::internal::stratego {
namespace {

namespace fs = std::filesystem;

std::string path_in(const std::string& folder, const std::string& relative) {
  return (fs::path(folder) / relative).lexically_normal();
}

bool is_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_module(const fs::path& file) {
  return file.extension() == ".str" || file.extension() == ".str2" || file.extension() == ".sdf3";
}

/// Returns the sorted file names of the Stratego and SDF3 modules directly in a folder on disk.
std::vector<std::string> module_names_in(const std::string& folder) {
  std::set<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (is_module(entry.path())) names.insert(entry.path().filename());
  }
  return {names.begin(), names.end()};
}

}  // namespace

bool Survey::still_holds() const {
  return std::ranges::all_of(files, [](const auto& each) { return is_file(each.first) == each.second; }) &&
         std::ranges::all_of(folders, [](const auto& each) { return module_names_in(each.first) == each.second; });
}

ProgramFiles::ProgramFiles(Location location) : location_(std::move(location)), folders_(location_.include_folders) {
  if (location_.main) sources_.push_back(location_.main);
  const std::string own = fs::path(location_.path).parent_path();
  if (std::ranges::count(folders_, own) == 0) folders_.insert(folders_.begin(), own);
}

void ProgramFiles::add_root_of(std::string_view module_name) {
  std::string root = fs::path(location_.path).parent_path();
  const auto depth = std::ranges::count(module_name, '/');
  for (auto level = depth; level > 0; --level) root = path_in(root, "..");
  if (depth > 0) folders_.push_back(root);
}

bool ProgramFiles::exists(const std::string& path) {
  if (std::ranges::count(location_.unsaved, path, &SourceFile::path) > 0) return true;
  if (location_.embedded.empty()) return survey_.files.emplace_back(path, is_file(path)).second;
  return std::ranges::count(location_.embedded, path, &SourceFile::path) > 0;
}

Source ProgramFiles::read(const std::string& path) {
  if (const auto known = std::ranges::find(sources_, path, &SourceFile::path); known != sources_.end()) return *known;
  const std::vector<Source>& given = location_.embedded.empty() ? location_.unsaved : location_.embedded;
  const auto found = std::ranges::find(given, path, &SourceFile::path);
  return sources_.emplace_back(found != given.end() ? *found : read_source(path));
}

Source ProgramFiles::find(const std::string& relative) {
  for (const std::string& folder : folders_) {
    if (const std::string path = path_in(folder, relative); exists(path)) return read(path);
  }
  return nullptr;
}

Source ProgramFiles::find_beside(const Source& neighbour, const std::string& relative) {
  const std::string path = path_in(fs::path(neighbour->path).parent_path(), relative);
  return exists(path) ? read(path) : find(relative);
}

std::vector<std::string> ProgramFiles::modules_in(const std::string& folder) {
  return names_in(folder, folders_, false);
}

std::vector<std::string> ProgramFiles::grammars_in(const std::string& folder, const std::vector<std::string>& roots) {
  return names_in(folder, roots, true);
}

std::vector<std::string> ProgramFiles::names_in(const std::string& folder, const std::vector<std::string>& roots,
                                                bool are_grammars) {
  std::set<std::string> names;
  const auto add = [&](const fs::path& file) {
    if (is_module(file) && (file.extension() == ".sdf3") == are_grammars) names.insert(path_in(folder, file.stem()));
  };
  for (const std::string& root : roots) {
    const std::string path = path_in(path_in(root, folder), ".");
    for (const Source& source : location_.embedded) {
      if (path_in(fs::path(source->path).parent_path(), ".") == path) add(source->path);
    }
    if (location_.embedded.empty())
      std::ranges::for_each(survey_.folders.emplace_back(path, module_names_in(path)).second, add);
  }
  return {names.begin(), names.end()};
}

}  // namespace pleach::internal::stratego
