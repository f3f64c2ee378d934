#include "codemod/files/selection.hpp"

#include <algorithm>
#include <filesystem>
#include <memory_resource>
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

/// The ignored files of a folder: those not in git's `listing` or, if that is null, those that match `patterns`.
struct Ignored {
  const Git::Listing* listing = nullptr;
  PathPatterns patterns = {};

  [[nodiscard]] bool has(const std::string& real, bool is_folder) const {
    if (listing != nullptr) return !listing->contains(real);
    const PathPattern* rule = last_match(patterns, real, is_folder);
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
    if (files_.empty() && !folder_named_by_glob_.empty()) {
      throw Error(error(Code::usage, {}, "-g selects files, and `{}` is a folder", folder_named_by_glob_)
                      .help("end the glob with `/**` to select the files in it"));
    }
    // A link is not reported if the file that it leads to is selected anyway.
    std::erase_if(files_, [&](const SourcePath& each) {
      std::error_code ignored;
      return each.skip_reason && each.skip_reason->severity == Severity::warning &&
             seen_.contains(std::pmr::string(fs::canonical(each.path(), ignored).native()));
    });
    return std::move(files_);
  }

 private:
  /// Adds a file, a folder or a glob. `is_named` is false for a path read from one of Selection::lists, which is
  /// filtered much as if it had been found in a folder.
  void add(const std::string& path, bool is_named) {
    tick_();
    std::error_code failure;
    const fs::path real = fs::canonical(path, failure);
    if (failure && is_named && path.find_first_of("*?[{") != std::string::npos) return add_glob(path);
    if (failure) return skip(path, error(Code::io, {}, "cannot read `{}`: {}", path, failure.message()));
    const bool is_folder = fs::is_directory(real, failure);
    if ((!is_named || is_folder) && !passes_globs_with_folders(real, is_folder)) return;
    if (!is_named && fs::is_symlink(path, failure)) return skip_link(path);
    if (is_folder) return add_folder(path, real);
    const Table* language =
        selection_.language != nullptr || selection_.takes_any_name ? selection_.language : languages_.of(path);
    if (!fs::is_regular_file(real, failure)) return skip(path, error(Code::io, {}, "`{}` is not a regular file", path));
    const bool is_unknown = language == nullptr && !selection_.takes_any_name;
    if (is_unknown && !is_named) return skip(path, warning(Code::usage, {}, "its name does not show its language"));
    if (is_unknown) {
      return skip(
          path,
          error(Code::usage, {}, "the name of `{}` does not show its language", path).help("--lang sets the language"));
    }
    if (seen_.emplace(real.native()).second) files_.push_back({path == "-" ? "./-" : path, language, is_named});
  }

  void skip(const std::string& path, Diagnostic why) { files_.emplace_back(SourcePath{path}).skip(std::move(why)); }

  void skip_link(const std::string& path) {
    skip(path, warning(Code::io, {}, "it is a symbolic link, which is followed only if it is named"));
  }

  void add_glob(const std::string& glob) {
    const std::size_t known = files_.size() + passed_over_;
    for (const std::string& each : expand_braces(glob)) {
      const std::string folder = literal_folders(each);
      std::error_code failure;
      const fs::path real = fs::canonical(folder.empty() ? "." : folder, failure);
      wanted_ = each.substr(folder.size());
      wanted_in_ = as_folder(real);
      if (failure) continue;
      if (passes_globs_with_folders(real, true)) {
        add_folder(folder, real);
      } else {
        ++passed_over_;
      }
    }
    wanted_.clear();
    if (files_.size() + passed_over_ == known) skip(glob, error(Code::io, {}, "no source file matches `{}`", glob));
  }

  void add_folder(const std::string& path, const fs::path& real) {
    Ignored ignored = ignored_in(real);
    walk(as_folder(fs::path(path).lexically_normal() == "." || path == "./" ? "" : path), as_folder(real),
         wanted_.empty(), ignored, true);
  }

  /// Returns what is ignored in the folder `real`. If git cannot list that folder, this reads the ignore files of the
  /// folders above, up to the top of the repository or, outside a repository, up to the current folder.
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

  /// Selects the files in the folder `real`, which the user sees as `shown`. While a glob is being expanded,
  /// `is_wanted` says that the glob has matched an enclosing folder. `enclosing` is what the parent folder ignores or,
  /// if `is_start`, what ignored_in() returned for this one.
  void walk(const std::string& shown, const std::string& real, bool is_wanted, Ignored& enclosing, bool is_start) {
    tick_();
    using Entry = std::pair<std::string, fs::file_type>;
    std::vector<Entry> entries;
    std::error_code failure;
    for (fs::directory_iterator each(real, failure); !failure && each != fs::directory_iterator();
         each.increment(failure)) {
      std::error_code gone;
      entries.emplace_back(each->path().filename(), each->is_symlink(gone)        ? fs::file_type::symlink
                                                    : each->is_directory(gone)    ? fs::file_type::directory
                                                    : each->is_regular_file(gone) ? fs::file_type::regular
                                                                                  : fs::file_type::unknown);
    }
    if (failure) return skip(shown, error(Code::io, {}, "cannot read `{}`: {}", shown, failure.message()));
    std::ranges::sort(entries);
    const auto has_entry = [&](std::string_view name) {
      const auto found = std::ranges::lower_bound(entries, name, std::less<>(), &Entry::first);
      if (found == entries.end() || found->first != name) return false;
      return found->second != fs::file_type::symlink || fs::exists(real + found->first, failure);
    };

    // A nested repository has its own ignore rules, and those of the outer one do not apply in it.
    std::optional<Ignored> nested;
    if (!is_start && has_entry(".git")) nested = ignored_in(fs::path(real).parent_path());
    Ignored& ignored = nested ? *nested : enclosing;
    const std::size_t outer = ignored.patterns.size();
    if (selection_.obeys_gitignore && ignored.listing == nullptr && has_entry(".gitignore"))
      read_patterns(real + ".gitignore", real, ignored.patterns);

    const auto folder = std::make_shared<const std::string>(shown);
    for (const auto& [name, type] : entries) {
      const bool is_folder = type == fs::file_type::directory;
      const Table* language = selection_.language == nullptr       ? table_for_file(name)
                              : claims(*selection_.language, name) ? selection_.language
                                                                   : nullptr;
      if (is_folder ? name == ".git" || name == ".hg" || name == ".svn"
                    : language == nullptr && !selection_.takes_any_name)
        continue;
      if (ignored.has(real + name, is_folder) || !passes_globs(real + name, is_folder)) continue;
      const bool matches = is_wanted || matches_glob(wanted_, (real + name).substr(wanted_in_.size()));
      if (is_folder) {
        walk(as_folder(shown + name), as_folder(real + name), matches, ignored, false);
      } else if (matches && type == fs::file_type::symlink) {
        skip_link(shown + name);
      } else if (matches && type == fs::file_type::regular) {
        if (!seen_.emplace(real + name).second) {
          ++passed_over_;
        } else {
          const bool is_given = selection_.language != nullptr || selection_.takes_any_name;
          files_.push_back({.name = name,
                            .language = is_given ? selection_.language : languages_.of(real + name),
                            .folder = folder});
        }
      }
    }
    ignored.patterns.erase(ignored.patterns.begin() + static_cast<std::ptrdiff_t>(outer), ignored.patterns.end());
  }

  [[nodiscard]] bool passes_globs(const std::string& path, bool is_folder) {
    if (const PathPattern* rule = last_match(globs_, path, is_folder)) {
      if (is_folder && rule->is_literal() && !rule->is_negated()) folder_named_by_glob_ = path;
      return !rule->is_negated();
    }
    return is_folder || std::ranges::all_of(globs_, &PathPattern::is_negated);
  }

  /// Whether the `-g` globs allow `real` and each folder on the way to it, starting from the current folder or, for a
  /// path outside that, from the top of its repository.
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
  /// While a glob is being expanded: its part after the literal folders, and the real path of those folders.
  std::string wanted_;
  std::string wanted_in_;
  // The real paths of the files selected so far. They have memory of their own, so that all of it is freed at the end.
  std::pmr::monotonic_buffer_resource seen_memory_;
  std::pmr::unordered_set<std::pmr::string> seen_{&seen_memory_};
  std::size_t passed_over_ = 0;       // Counts the matches of a glob that were selected already, or excluded by `-g`.
  std::string folder_named_by_glob_;  // A folder that a `-g` glob names. Such a glob selects none of its files.
  std::vector<SourcePath> files_;
};

}  // namespace

std::vector<SourcePath> select_files(const Selection& selection, const std::function<void()>& tick,
                                     const std::function<void(const Diagnostic&)>& warn) {
  return Selector(selection, tick, warn).run();
}

}  // namespace pleach::internal::codemod
