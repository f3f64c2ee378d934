#include "code/files/selection.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <unordered_set>

#include "code/files/file_language.hpp"
#include "code/files/ignore.hpp"

namespace pleach::code {
namespace {

namespace fs = std::filesystem;

std::string as_folder(const std::string& path) { return path.empty() || path.ends_with('/') ? path : path + '/'; }

class Selector {
 public:
  Selector(const Selection& selection, const std::function<void()>& tick) : selection_(selection), tick_(tick) {
    for (const std::string& glob : selection.globs) globs_.emplace_back(glob, "");
  }

  std::vector<SourcePath> run() && {
    for (const std::string& path : selection_.paths) add(path, true);
    for (const std::string& list : selection_.lists) {
      const Source source = read_source(list);
      const char separator = source->text.find('\0') != std::string::npos ? '\0' : '\n';
      std::istringstream lines(source->text);
      for (std::string line; std::getline(lines, line, separator);) {
        if (separator == '\n' && line.ends_with('\r')) line.pop_back();
        if (!line.empty()) add(line, false);
      }
    }
    // A link is no news if the file that it leads to is there.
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
    if (failure && is_named && path.find_first_of("*?[") != std::string::npos) return add_glob(path);
    if (failure) return refuse(path, error(Code::io, {}, "cannot read `{}`: {}", path, failure.message()));
    if (fs::is_directory(real, failure)) return add_folder(path, real);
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

  void add_glob(const std::string& glob) {
    const std::string folder = glob.substr(0, glob.rfind('/', glob.find_first_of("*?[")) + 1);
    const std::size_t known = files_.size() + repeats_;
    std::error_code failure;
    const fs::path real = fs::canonical(folder.empty() ? "." : folder, failure);
    wanted_ = glob.substr(folder.size());
    wanted_in_ = as_folder(real);
    if (!failure) add_folder(folder, real);
    wanted_.clear();
    if (files_.size() + repeats_ == known) refuse(glob, error(Code::io, {}, "no source file matches `{}`", glob));
  }

  /// The folders above have a say up to the top of the repository or, outside one, up to the current folder.
  void add_folder(const std::string& path, const fs::path& real) {
    std::error_code failure;
    std::vector<fs::path> above{real};
    while (!fs::exists(above.back() / ".git", failure) && above.back().has_relative_path())
      above.push_back(above.back().parent_path());
    if (!fs::exists(above.back() / ".git", failure)) {
      const auto current = std::ranges::find(above, fs::current_path(failure));
      above.erase(current == above.end() ? above.begin() + 1 : current + 1, above.end());
    }
    ignored_.clear();
    for (std::size_t i = above.size(); i-- > 1;) read_ignored(as_folder(above[i]));
    const std::string shown = as_folder(fs::path(path).lexically_normal() == "." || path == "./" ? "" : path);
    walk(shown, as_folder(real), wanted_.empty());
  }

  void read_ignored(const std::string& folder) {
    if (!selection_.obeys_gitignore) return;
    read_patterns(folder + ".git/info/exclude", folder, ignored_);
    read_patterns(folder + ".gitignore", folder, ignored_);
  }

  /// `is_wanted` is false until the glob that is being expanded has matched.
  void walk(const std::string& shown, const std::string& real, bool is_wanted) {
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
    const std::size_t outer = ignored_.size();
    if (std::ranges::any_of(entries, [](const auto& each) { return each.first.starts_with(".git"); }))
      read_ignored(real);

    for (const auto& [name, type] : entries) {
      const bool is_folder = type == fs::file_type::directory;
      const Table* language = selection_.language == nullptr       ? table_for_file(name)
                              : claims(*selection_.language, name) ? selection_.language
                                                                   : nullptr;
      if (is_folder ? name == ".git" || name == ".hg" || name == ".svn" : language == nullptr) continue;
      const PathPattern* rule = deciding(ignored_, real + name, is_folder);
      if ((rule != nullptr && !rule->is_negated()) || !passes_globs(shown + name, is_folder)) continue;
      const bool matches = is_wanted || matches_glob(wanted_, (real + name).substr(wanted_in_.size()));
      if (is_folder) {
        walk(as_folder(shown + name), as_folder(real + name), matches);
      } else if (matches && type == fs::file_type::symlink) {
        refuse(shown + name, warning(Code::io, {}, "it is a symbolic link, which is followed only if it is named"));
      } else if (matches && type == fs::file_type::regular) {
        if (!seen_.insert(real + name).second) {
          ++repeats_;
        } else {
          files_.push_back({shown + name, selection_.language != nullptr ? language : languages_.of(real + name)});
        }
      }
    }
    ignored_.erase(ignored_.begin() + static_cast<std::ptrdiff_t>(outer), ignored_.end());
  }

  [[nodiscard]] bool passes_globs(const std::string& path, bool is_folder) const {
    if (const PathPattern* rule = deciding(globs_, path, is_folder)) return !rule->is_negated();
    return is_folder || std::ranges::all_of(globs_, &PathPattern::is_negated);
  }

  const Selection& selection_;
  const std::function<void()>& tick_;
  FileLanguages languages_;
  PathPatterns globs_;
  PathPatterns ignored_;  // For real paths.
  std::string wanted_;
  std::string wanted_in_;
  std::unordered_set<std::string> seen_;  // Real paths.
  std::size_t repeats_ = 0;
  std::vector<SourcePath> files_;
};

}  // namespace

std::vector<SourcePath> select_files(const Selection& selection, const std::function<void()>& tick) {
  return Selector(selection, tick).run();
}

}  // namespace pleach::code
