#include "cli/lsp/workspace.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/lsp/library_copy.hpp"
#include "cli/lsp/paths.hpp"
#include "platform/file.hpp"

namespace pleach::internal::lsp {
namespace {

namespace fs = std::filesystem;

bool is_regular(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// Adds the files of the front ends' languages in `folder` to `files`. Returns false if it stopped at the limit.
bool list_files(const std::string& folder, bool has_subfolders, std::set<std::string>& files) {
  std::size_t entries = 0;
  std::vector<std::string> folders = {folder};
  for (std::size_t next = 0; next < folders.size(); ++next) {
    std::error_code failure;
    std::error_code ignored;
    for (fs::directory_iterator each(folders[next], failure), end; !failure && each != end; each.increment(failure)) {
      if (++entries > Workspace::max_entries) return false;
      const std::string name = each->path().filename();
      if (front_end_for(name) != nullptr && each->is_regular_file(ignored)) {
        files.insert(each->path());
      } else if (has_subfolders && !name.starts_with('.') && name != "node_modules" && !each->is_symlink(ignored) &&
                 each->is_directory(ignored)) {
        folders.push_back(each->path());
      }
    }
  }
  return true;
}

struct SpoofaxProject {
  std::string root;
  std::vector<std::string> folders;  // Those from which its modules are named.
};

/// The Spoofax project that a file is in, which is known by its configuration file.
std::optional<SpoofaxProject> project_around(const std::string& path) {
  for (std::string root = folder_of(path); root != "/"; root = folder_of(root)) {
    if (is_regular(root + "/spoofaxc.cfg")) return {{root, {root + "/src"}}};
    if (!is_regular(root + "/metaborg.yaml")) continue;
    if (has_extension(path, ".sdf3")) return {{root, {root + "/syntax"}}};
    return {{root, {root + "/trans", root, root + "/src-gen"}}};
  }
  return std::nullopt;
}

/// The last part of a path without any extension, which an import shares with the file or the folder that it names.
std::string import_key(const std::string& name, bool is_folder) {
  const std::string last = name.substr(name.rfind('/') + 1);
  return is_folder ? last + '/' : last.substr(0, last.find('.'));
}

/// How many folders lie between two files.
std::ptrdiff_t folder_distance(const std::string& from, const std::string& to) {
  const fs::path way = fs::path(to).lexically_relative(folder_of(from));
  return std::distance(way.begin(), way.end());
}

}  // namespace

void Workspace::add_root(const std::string& folder) {
  roots_.push_back(folder);
  searched_.clear();
  forget_programs();
}

void Workspace::remove_root(const std::string& folder) {
  std::erase(roots_, folder);
  searched_.clear();
  forget_programs();
}

std::string Workspace::home() const { return roots_.empty() ? absolute_path(".") : roots_[0]; }

void Workspace::forget_programs() {
  by_main_.clear();
  by_member_.clear();
}

void Workspace::note_edit(const std::string& path) {
  if (front_end_for(path) == nullptr) return;
  const bool has_opened_or_closed =
      documents_.at_path(path) != nullptr ? open_.insert(path).second : open_.erase(path) > 0;
  if (has_opened_or_closed) {
    by_member_.clear();
    // Imports may lead elsewhere if the file exists only in the editor, or is newer than the last look at the disk.
    const auto known = is_file_.find(path);
    if (!is_regular(path) || (known != is_file_.end() && !known->second)) {
      is_file_.erase(path);
      forget_programs();
    }
  }
  if (headers_.contains(path)) read_header_again(path);
}

bool Workspace::is_unaffected(const Program::Ptr& program, const std::string& path) const {
  const auto current = by_main_.find(program->main);
  return current != by_main_.end() && current->second == program && !program->files.contains(path);
}

void Workspace::refresh() {
  bool has_changed = false;
  const auto update = [&](auto& known, auto now) {
    has_changed |= known != now;
    known = std::move(now);
  };
  for (auto& [folder, searched] : searched_) {
    std::set<std::string> files;
    searched.is_complete = list_files(folder, searched.has_subfolders, files);
    update(searched.files, std::move(files));
  }
  for (auto& [folder, known] : listings_) {
    std::set<std::string> files;
    list_files(folder, false, files);
    update(known, std::move(files));
  }
  for (auto& [path, known] : is_file_) update(known, is_regular(path));
  if (has_changed) forget_programs();
  for (const auto& [path, known] : headers_) {
    if (!open_.contains(path) && known.version != file_system::version_of(path)) read_header_again(path);
  }
}

/// While a mistake keeps the header from being read, the old one stays.
void Workspace::read_header(const std::string& path, KnownHeader& known) const {
  known.version = file_system::version_of(path);
  static_cast<void>(diagnostics_of([&](Diagnostics& /*unused*/) {
    const FrontEnd* front_end = front_end_for(path);
    const Source source = front_end != nullptr ? documents_.read(path) : nullptr;
    known.header = source ? front_end->read_header(source, settings_) : Header();
  }));
}

const Header& Workspace::header_of(const std::string& path) {
  const auto [found, is_new] = headers_.try_emplace(path);
  if (is_new) read_header(path, found->second);
  return found->second.header;
}

void Workspace::read_header_again(const std::string& path) {
  KnownHeader& known = headers_.at(path);
  const Header old = known.header;
  read_header(path, known);
  if (known.header == old) return;
  std::erase_if(by_main_, [&](const auto& each) { return each.second->files.contains(path); });
  by_member_.clear();
}

bool Workspace::exists(const std::string& path) {
  if (open_.contains(path)) return true;
  const auto [found, is_new] = is_file_.try_emplace(path);
  if (is_new) found->second = is_regular(path);
  return found->second;
}

const std::set<std::string>& Workspace::listing_of(const std::string& folder) {
  const auto [found, is_new] = listings_.try_emplace(folder);
  if (is_new) list_files(folder, false, found->second);
  return found->second;
}

std::vector<std::string> Workspace::resolve(const Header::Import& import, const std::vector<std::string>& folders) {
  std::vector<std::string> files;
  for (const std::string& extension : import.extensions) {
    for (const std::string& folder : folders) {
      if (import.is_folder) {
        for (const std::string& each : listing_of(path_within(folder, import.name))) {
          if (each.ends_with(extension)) files.push_back(each);
        }
      } else if (const std::string path = path_within(folder, import.name + extension); exists(path)) {
        return {path};
      }
    }
  }
  return files;
}

std::vector<std::pair<std::string, Span>> Workspace::imports_of(const std::string& importer, const Program& program) {
  std::vector<std::pair<std::string, Span>> files;
  const Header& main = header_of(program.main);
  for (const Header::Import& import : header_of(importer).imports) {
    for (std::string& each : resolve(import, search_path(import, importer, program.main, main, program.options)))
      files.emplace_back(std::move(each), import.span);
  }
  const bool has_grammar = !program.options.grammar.empty() && program.front_end == front_end_for(".str");
  if (importer == program.main && has_grammar && main.source_languages.empty())
    files.emplace_back(program.options.grammar, Span());
  return files;
}

Program::Ptr Workspace::program_from(const std::string& main) {
  if (const auto known = by_main_.find(main); known != by_main_.end()) return known->second;
  Program program{main, front_end_for(main), settings_.program, {main}};
  if (const std::optional<SpoofaxProject> project = project_around(main)) {
    for (const std::string& each : project->folders) {
      if (each != folder_of(main)) program.options.include_folders.push_back(each);
    }
  }
  for (std::vector<std::string> unread = {main}; !unread.empty();) {
    const std::string importer = std::move(unread.back());
    unread.pop_back();
    for (auto& [file, span] : imports_of(importer, program)) {
      if (program.files.insert(file).second) unread.push_back(std::move(file));
    }
  }
  return by_main_[main] = std::make_shared<const Program>(std::move(program));
}

/// Searches the roots and, for a file outside them, its project or else its own folder.
void Workspace::search_around(const std::string& path) {
  const auto search = [&](const std::string& folder, bool has_subfolders) {
    const auto [found, is_new] = searched_.try_emplace(folder, SearchedFolder{has_subfolders});
    if (!is_new) return;
    found->second.is_complete = list_files(folder, has_subfolders, found->second.files);
    by_member_.clear();
  };
  for (const std::string& root : roots_) search(root, true);
  const auto has_file = [&](const auto& each) { return each.second.files.contains(path); };
  if (!open_.contains(path) || std::ranges::any_of(searched_, has_file)) return;
  const std::optional<SpoofaxProject> project = project_around(path);
  search(project ? project->root : folder_of(path), project.has_value());
}

bool Workspace::covers(const std::string& path) const {
  return std::ranges::any_of(searched_, [&](const auto& each) {
    const auto& [folder, searched] = each;
    return searched.is_complete && (searched.files.contains(path) || (open_.contains(path) && is_within(path, folder)));
  });
}

/// Returns `path` and the files that may import it, directly or not, judged only by the last part of each name. That
/// rules out most files without resolving their imports.
std::vector<std::string> Workspace::possible_importers(const std::string& path) {
  std::set<std::string> files = open_;
  for (const auto& [folder, searched] : searched_) files.insert(searched.files.begin(), searched.files.end());
  const FrontEnd* const stratego = front_end_for(".str");
  const bool is_grammar = has_extension(path, ".sdf3");
  std::multimap<std::string, const std::string*> by_key;
  for (const std::string& file : files) {
    if (front_end_for(file) != front_end_for(path) && !(is_grammar && front_end_for(file) == stratego)) continue;
    for (const Header::Import& each : header_of(file).imports)
      by_key.emplace(import_key(each.name, each.is_folder), &file);
    if (front_end_for(file) == stratego && !settings_.program.grammar.empty())
      by_key.emplace(import_key(settings_.program.grammar, false), &file);
  }
  std::vector<std::string> found = {path};
  std::set<std::string> seen = {path};
  for (std::size_t next = 0; next < found.size(); ++next) {
    // `imports signatures/-` names no folder.
    for (const std::string& key :
         {import_key(found[next], false), import_key(folder_of(found[next]), true), import_key("", true)}) {
      const auto [first, last] = by_key.equal_range(key);
      for (auto each = first; each != last; ++each) {
        if (seen.insert(*each->second).second) found.push_back(*each->second);
      }
      by_key.erase(first, last);
    }
  }
  return found;
}

std::vector<Program::Ptr> Workspace::programs_with(const std::string& path) {
  if (is_library_copy(path)) return {program_from(path)};
  search_around(path);
  if (const auto known = by_member_.find(path); known != by_member_.end()) return known->second;

  // Of files that import each other, the first in this order becomes the main one, whichever of them is asked about.
  std::vector<std::string> candidates = possible_importers(path);
  std::ranges::sort(candidates, {}, [&](const std::string& each) {
    return std::tuple(!header_of(each).defines_main, std::ranges::count(each, '/'), std::string_view(each));
  });
  // A module with a `language` line is read in those languages, so it is no part of a program for others.
  const auto absorbs = [&](const Program::Ptr& program, const std::string& file) {
    const std::vector<std::string>& languages = header_of(file).source_languages;
    return program->front_end == front_end_for(file) && program->files.contains(file) &&
           (languages.empty() || languages == header_of(program->main).source_languages);
  };
  std::vector<Program::Ptr> programs;
  for (const std::string& main : candidates) {
    if (std::ranges::any_of(programs, [&](const Program::Ptr& each) { return absorbs(each, main); })) continue;
    const Program::Ptr program = program_from(main);
    if (!program->files.contains(path)) continue;
    std::erase_if(programs, [&](const Program::Ptr& each) { return absorbs(program, each->main); });
    programs.push_back(program);
  }
  // The best for the file is one that it is a part of, that can be run, that is near, and that is large.
  std::ranges::stable_sort(programs, {}, [&](const Program::Ptr& each) {
    return std::tuple(!absorbs(each, path), !header_of(each->main).defines_main, folder_distance(path, each->main),
                      -std::ssize(each->files));
  });
  return by_member_[path] = std::move(programs);
}

Program::Ptr Workspace::program_for(const std::string& path) { return programs_with(path).at(0); }

std::vector<std::pair<Program::Ptr, Span>> Workspace::doubtful_programs(const std::string& path) {
  const std::vector<Program::Ptr> known = programs_with(path);
  const auto may_be_meant = [&](const Header::Import& import, const std::string& file) {
    return front_end_for(file) == front_end_for(import.extensions.back()) &&
           (import.is_folder ? folder_of(file) : file.substr(0, file.rfind('.'))).ends_with('/' + import.name);
  };
  const std::vector<std::string> importers = possible_importers(path);
  std::vector<std::string> leading_there;
  std::ranges::copy_if(importers, std::back_inserter(leading_there), [&](const std::string& file) {
    return std::ranges::any_of(known, [&](const Program::Ptr& each) { return each->files.contains(file); });
  });
  std::vector<std::pair<Program::Ptr, Span>> programs;
  for (const std::string& file : importers) {
    for (const Header::Import& import : header_of(file).imports) {
      if (std::ranges::none_of(leading_there, [&](const std::string& each) { return may_be_meant(import, each); }))
        continue;
      const Program::Ptr program = program_for(file);
      if (!program->files.contains(path) &&
          resolve(import, search_path(import, file, program->main, header_of(program->main), program->options)).empty())
        programs.emplace_back(program, import.span);
    }
  }
  return programs;
}

Input Workspace::input_of(const Program& program) {
  const Document* open = documents_.at_path(program.main);
  return {open != nullptr ? open->source : read_source(program.main), header_of(program.main).source_languages,
          program.options, settings_.dialect, documents_.sources()};
}

}  // namespace pleach::internal::lsp
