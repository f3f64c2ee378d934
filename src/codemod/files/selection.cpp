#include "codemod/files/selection.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <unordered_set>

#include "codemod/files/file_language.hpp"
#include "codemod/files/git.hpp"
#include "codemod/files/globs.hpp"
#include "platform/file.hpp"

namespace pleach::internal::codemod {
namespace {

namespace fs = std::filesystem;

std::string as_folder(const std::string& path) { return path.empty() || path.ends_with('/') ? path : path + '/'; }

/// What is left out of a folder: whatever git does not list or, without a listing, whatever the patterns match.
struct Ignored {
  const Git::Listing* listing = nullptr;
  PathPatterns patterns = {};

  [[nodiscard]] bool has(const std::string& real, bool is_folder) const {
    if (listing != nullptr) return !listing->contains(real);
    const PathPattern* rule = deciding(patterns, real, is_folder);
    return rule != nullptr && !rule->is_negated();
  }
};

class Selector {
 public:
  Selector(const Selection& selection, const std::function<void()>& tick,
           const std::function<void(const Diagnostic&)>& warn)
      : selection_(selection), tick_(tick), git_(tick, warn) {
    for (const std::string& glob : selection.globs) {
      for (const std::string& each : expand_braces(glob)) globs_.push_back(PathPattern::from_argument(each));
    }
  }

  std::vector<SourcePath> run() && {
    for (const std::string& path : selection_.paths) add(path, true);
    for (const std::string& list : selection_.lists) {
      const Source source = read_source(list);
      const char separator = source->text.find('\0') != std::string::npos ? '\0' : '\n';
      std::istringstream lines(source->text);
      for (std::string line; std::getline(lines, line, separator);) {
        if (separator == '\n' && line.ends_with('\r')) line.pop_back();
        std::error_code ignored;
        if (separator == '\n' && !fs::exists(line, ignored)) line = git_unquoted(line).value_or(line);
        if (!line.empty()) add(line, false);
      }
    }
    if (files_.empty() && !chosen_folder_.empty()) {
      throw Error(error(Code::usage, {}, "-g selects files, and `{}` is a folder", chosen_folder_)
                      .help("end the glob with `/**` to select the files in it"));
    }
    // A link is not reported if the file that it leads to is selected anyway.
    std::erase_if(files_, [&](const SourcePath& each) {
      std::error_code ignored;
      return each.trouble && each.trouble->severity == Severity::warning &&
             seen_.contains(fs::canonical(each.path, ignored));
    });
    return std::move(files_);
  }

 private:
  /// A list of paths, like a folder, may hold files of any kind.
  void add(const std::string& path, bool is_named) {
    tick_();
    std::error_code failure;
    const fs::path real = fs::canonical(path, failure);
    if (failure && is_named && path.find_first_of("*?[{") != std::string::npos) return add_glob(path);
    if (failure) return refuse(path, error(Code::io, {}, "cannot read `{}`: {}", path, failure.message()));
    const bool is_folder = fs::is_directory(real, failure);
    if (!is_named && !passes_globs_with_folders(real, is_folder)) return;
    if (!is_named && fs::is_symlink(path, failure)) return refuse_link(path);
    if (is_folder) return add_folder(path, real);
    const Table* language = selection_.language != nullptr ? selection_.language : languages_.of(path);
    if (!fs::is_regular_file(real, failure))
      return refuse(path, error(Code::io, {}, "`{}` is not a regular file", path));
    if (language == nullptr && !is_named) return refuse(path, warning(Code::usage, {}, "its name tells no language"));
    if (language == nullptr) {
      return refuse(path, error(Code::usage, {}, "the name of `{}` tells no language", path).help("--lang gives one"));
    }
    if (seen_.insert(real).second) files_.push_back({path == "-" ? "./-" : path, language, is_named});
  }

  void refuse(const std::string& path, Diagnostic why) { files_.push_back({.path = path, .trouble = std::move(why)}); }

  void refuse_link(const std::string& path) {
    refuse(path, warning(Code::io, {}, "it is a symbolic link, which is followed only if it is named"));
  }

  void add_glob(const std::string& glob) {
    const std::size_t known = files_.size() + passed_over_;
    for (const std::string& each : expand_braces(glob)) {
      const std::string folder = literal_folders(each);
      std::error_code failure;
      const fs::path real = fs::canonical(folder.empty() ? "." : folder, failure);
      wanted_ = each.substr(folder.size());
      wanted_in_ = as_folder(real);
      if (!failure) add_folder(folder, real);
    }
    wanted_.clear();
    if (files_.size() + passed_over_ == known) refuse(glob, error(Code::io, {}, "no source file matches `{}`", glob));
  }

  void add_folder(const std::string& path, const fs::path& real) {
    if (!passes_globs_with_folders(real, true)) {
      ++passed_over_;
      return;
    }
    Ignored ignored = ignored_in(real);
    walk(as_folder(fs::path(path).lexically_normal() == "." || path == "./" ? "" : path), as_folder(real),
         wanted_.empty(), ignored);
  }

  /// Without git, the folders above have a say up to the top of the repository or, outside one, the current folder.
  Ignored ignored_in(const fs::path& real) {
    if (!selection_.obeys_gitignore) return {};
    Ignored ignored{git_.list(real)};
    if (ignored.listing != nullptr) return ignored;
    std::error_code failure;
    const fs::path top = repository_of(real).value_or(fs::current_path(failure));
    read_patterns(top / ".git/info/exclude", as_folder(top), ignored.patterns);
    if (!as_folder(real).starts_with(as_folder(top))) return ignored;
    fs::path folder = top;
    for (const fs::path& name : real.lexically_relative(top)) {
      if (folder != real) read_patterns(folder / ".gitignore", as_folder(folder), ignored.patterns);
      folder /= name;
    }
    return ignored;
  }

  /// `is_wanted` is false until the glob that is being expanded has matched.
  void walk(const std::string& shown, const std::string& real, bool is_wanted, Ignored& ignored) {
    tick_();
    std::vector<std::pair<std::string, fs::file_type>> entries;
    std::error_code failure;
    for (fs::directory_iterator each(real, failure); !failure && each != fs::directory_iterator();
         each.increment(failure)) {
      std::error_code gone;
      entries.emplace_back(each->path().filename(), each->is_symlink(gone)        ? fs::file_type::symlink
                                                    : each->is_directory(gone)    ? fs::file_type::directory
                                                    : each->is_regular_file(gone) ? fs::file_type::regular
                                                                                  : fs::file_type::unknown);
    }
    if (failure) return refuse(shown, error(Code::io, {}, "cannot read `{}`: {}", shown, failure.message()));
    std::ranges::sort(entries);
    const std::size_t outer = ignored.patterns.size();
    if (selection_.obeys_gitignore && ignored.listing == nullptr)
      read_patterns(real + ".gitignore", real, ignored.patterns);

    for (const auto& [name, type] : entries) {
      const bool is_folder = type == fs::file_type::directory;
      const Table* language = selection_.language == nullptr       ? table_for_file(name)
                              : claims(*selection_.language, name) ? selection_.language
                                                                   : nullptr;
      if (is_folder ? name == ".git" || name == ".hg" || name == ".svn" : language == nullptr) continue;
      if (ignored.has(real + name, is_folder) || !passes_globs(real + name, is_folder)) continue;
      const bool matches = is_wanted || matches_glob(wanted_, (real + name).substr(wanted_in_.size()));
      if (is_folder) {
        // The rules of one repository end where another begins.
        std::optional<Ignored> inner;
        if (fs::exists(real + name + "/.git", failure)) inner = ignored_in(real + name);
        walk(as_folder(shown + name), as_folder(real + name), matches, inner ? *inner : ignored);
      } else if (matches && type == fs::file_type::symlink) {
        refuse_link(shown + name);
      } else if (matches && type == fs::file_type::regular) {
        if (!seen_.insert(real + name).second) {
          ++passed_over_;
        } else {
          files_.push_back({shown + name, selection_.language != nullptr ? language : languages_.of(real + name)});
        }
      }
    }
    ignored.patterns.erase(ignored.patterns.begin() + static_cast<std::ptrdiff_t>(outer), ignored.patterns.end());
  }

  [[nodiscard]] bool passes_globs(const std::string& path, bool is_folder) {
    if (const PathPattern* rule = deciding(globs_, path, is_folder)) {
      if (is_folder && rule->is_name() && !rule->is_negated()) chosen_folder_ = path;
      return !rule->is_negated();
    }
    return is_folder || std::ranges::all_of(globs_, &PathPattern::is_negated);
  }

  /// As if a walk had come to it from the current folder or, for a path outside that, from the top of its repository.
  [[nodiscard]] bool passes_globs_with_folders(fs::path real, bool is_folder) {
    if (globs_.empty()) return true;
    const fs::path current = fs::current_path();
    const fs::path start = as_folder(real).starts_with(as_folder(current))
                               ? current
                               : repository_of(real.parent_path()).value_or(real.parent_path());
    for (; real != start && !as_folder(current).starts_with(as_folder(real)); real = real.parent_path()) {
      if (!passes_globs(real, std::exchange(is_folder, true))) return false;
    }
    return true;
  }

  const Selection& selection_;
  const std::function<void()>& tick_;
  Git git_;
  FileLanguages languages_;
  PathPatterns globs_;
  std::string wanted_;
  std::string wanted_in_;
  std::unordered_set<std::string> seen_;  // Real paths.
  std::size_t passed_over_ = 0;  // Files that were selected twice, and folders that were given but are left out.
  std::string chosen_folder_;    // One that a glob names, which selects none of its files.
  std::vector<SourcePath> files_;
};

}  // namespace

std::vector<SourcePath> select_files(const Selection& selection, const std::function<void()>& tick,
                                     const std::function<void(const Diagnostic&)>& warn) {
  return Selector(selection, tick, warn).run();
}

}  // namespace pleach::internal::codemod
