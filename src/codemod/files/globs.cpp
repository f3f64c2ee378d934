#include "codemod/files/globs.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "platform/file.hpp"
#include "platform/file_system.hpp"
#include "platform/text_search.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_in(std::string_view path) {
  std::vector<std::string> names(1);
  for (const char c : path) c == '/' ? void(names.emplace_back()) : names.back().push_back(c);
  return names;
}

/// The offsets of the `{`, the commas and the `}` of the first pair of braces that holds a comma. Empty if there is no
/// such pair.
std::vector<std::size_t> first_alternatives(std::string_view glob) {
  std::vector<std::vector<std::size_t>> open;
  for (std::size_t i = 0; i < glob.size(); i += glob[i] == '\\' ? 2U : 1U) {
    if (glob[i] == '{') open.push_back({i});
    if (open.empty() || (glob[i] != ',' && glob[i] != '}')) continue;
    open.back().push_back(i);
    if (glob[i] != '}') continue;
    if (open.back().size() > 2) return open.back();
    open.pop_back();
  }
  return {};
}

}  // namespace

std::vector<std::string> expand_braces(const std::string& glob) {
  constexpr std::size_t max_globs = 4096;
  std::vector<std::string> globs;
  for (std::vector<std::string> waiting{glob}; !waiting.empty();) {
    const std::string next = std::move(waiting.back());
    waiting.pop_back();
    const std::vector<std::size_t> marks = first_alternatives(next);
    if (marks.empty()) globs.push_back(next);
    for (std::size_t i = marks.size(); i-- > 1;) {
      waiting.push_back(next.substr(0, marks[0]) + next.substr(marks[i - 1] + 1, marks[i] - marks[i - 1] - 1) +
                        next.substr(marks.back() + 1));
    }
    if (globs.size() > max_globs)
      throw Error(error(Code::too_large, {}, "the braces in `{}` stand for more than {} globs", glob, max_globs));
  }
  return globs;
}

std::string literal_folders(const std::string& glob) {
  std::size_t end = 0;
  for (std::size_t slash = glob.find('/'); slash != std::string::npos; slash = glob.find('/', end)) {
    std::error_code ignored;
    if (glob.find_first_of("*?[\\", end) < slash && !fs::exists(glob.substr(0, slash), ignored)) break;
    end = slash + 1;
  }
  return glob.substr(0, end);
}

bool matches_glob(std::string_view glob, std::string_view path) {
  std::vector<std::string> globs = names_in(glob);
  if (globs.back() == "**") globs.emplace_back("*");
  const std::vector<std::string> names = names_in(path);
  // After a mismatch, backtrack and let the latest `**` match one more folder.
  std::size_t next = 0;
  std::size_t after_stars = 0;
  std::size_t resumed = 0;
  for (std::size_t name = 0; name < names.size();) {
    if (next < globs.size() && globs[next] == "**") {
      after_stars = ++next;
      resumed = name;
    } else if (next < globs.size() && matches_wildcards(globs[next], names[name])) {
      ++next;
      ++name;
    } else if (after_stars == 0) {
      return false;
    } else {
      next = after_stars;
      name = ++resumed;
    }
  }
  return next == globs.size();
}

PathPattern::PathPattern(std::string_view line, std::string folder)
    : folder_(std::move(folder)), is_negated_(line.starts_with('!')), is_for_folders_(line.ends_with('/')) {
  if (is_negated_) line.remove_prefix(1);
  if (is_for_folders_) line.remove_suffix(1);
  is_anchored_ = line.find('/') != std::string_view::npos;
  glob_ = line.substr(line.starts_with('/') ? 1 : 0);
}

PathPattern PathPattern::from_argument(std::string_view glob) {
  PathPattern pattern(glob, "");
  if (!pattern.is_anchored_) return pattern;
  // `/src/*.c` is relative to the current folder, as in a .gitignore, unless `/src` exists and `./src` does not.
  std::error_code failure;
  const std::string first = pattern.glob_.substr(0, pattern.glob_.find('/'));
  const bool is_absolute = glob.substr(pattern.is_negated_ ? 1 : 0).starts_with('/') && !fs::exists(first, failure) &&
                           fs::exists('/' + first, failure);
  const std::string path = (is_absolute ? "/" : "./") + pattern.glob_;
  // If the whole glob names an existing file, it is taken literally: it may be a link to a folder, or have brackets in
  // its name.
  const bool is_literal = fs::exists(path, failure);
  const fs::path real = fs::weakly_canonical(is_literal ? path : literal_folders(path), failure);
  pattern.folder_ = (is_literal ? real.parent_path() : real) / "";
  pattern.glob_ = is_literal ? "" : path.substr(literal_folders(path).size());
  if (is_literal) {
    for (const char c : real.filename().string()) pattern.glob_ += {'\\', c};
  }
  pattern.may_match_outside_ = first == "**";
  return pattern;
}

bool PathPattern::matches(std::string_view path, bool is_folder) const {
  if (is_for_folders_ && !is_folder) return false;
  if (!path.starts_with(folder_))
    return may_match_outside_ && matches_glob(glob_, fs::path(path).lexically_relative(folder_).string());
  if (is_anchored_) return matches_glob(glob_, path.substr(folder_.size()));
  return matches_wildcards(glob_, std::string(path.substr(path.rfind('/') + 1)));
}

void read_patterns(const std::string& path, const std::string& folder, PathPatterns& patterns) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || !file_system::has_access(path, file_system::read_access)) return;
  // Git reads the file as bytes in any encoding, so this does not use read_source(), which rejects UTF-16.
  std::string bytes = read_file(path);
  strip_byte_order_mark(bytes);
  std::istringstream lines(bytes);
  for (std::string line; std::getline(lines, line);) {
    while (line.ends_with('\r') || (line.ends_with(' ') && !line.ends_with("\\ "))) line.pop_back();
    if (!line.empty() && !line.starts_with('#')) patterns.emplace_back(line, folder);
  }
}

const PathPattern* last_match(const PathPatterns& patterns, std::string_view path, bool is_folder) {
  const auto found = std::find_if(patterns.rbegin(), patterns.rend(),
                                  [&](const PathPattern& each) { return each.matches(path, is_folder); });
  return found == patterns.rend() ? nullptr : &*found;
}

}  // namespace pleach::internal::codemod
