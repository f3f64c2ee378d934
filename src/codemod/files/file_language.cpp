#include "codemod/files/file_language.hpp"

#include <algorithm>
#include <fstream>

#include "codemod/syntax/tree.hpp"
#include "platform/environment.hpp"

namespace pleach::internal::codemod {
namespace {

namespace fs = std::filesystem;

/// Splits C or C++ into words, literals, single punctuation marks, `::` and whole directives. It drops comments.
class HeaderLexer {
 public:
  explicit HeaderLexer(std::string_view text) : text_(text) {}

  /// The next token, or an empty one at the end.
  std::string_view next() {
    for (;;) {
      while (!text_.empty() && is_space(text_[0])) text_.remove_prefix(1);
      if (text_.empty()) return {};
      const std::string_view token = text_.substr(0, token_size());
      text_.remove_prefix(token.size());
      if (!token.starts_with("/*") && !token.starts_with("//")) return token;
    }
  }

 private:
  [[nodiscard]] std::size_t token_size() const {
    const char first = text_[0];
    if (is_word_character(first)) return leading_word(text_).size();
    if (text_.starts_with("/*")) return end_of_comment(0);
    if (text_.starts_with("::")) return 2;
    const bool is_literal = first == '"' || first == '\'';
    if (!is_literal && first != '#' && !text_.starts_with("//")) return 1;
    std::size_t end = 1;
    while (end < text_.size() && text_[end] != '\n') {
      if (is_literal && text_[end] == first) return end + 1;
      if (text_[end] == '\\') {
        end += text_.substr(end + 1).starts_with("\r\n") ? 3U : 2U;
      } else {
        end = first == '#' && text_.substr(end).starts_with("/*") ? end_of_comment(end) : end + 1;
      }
    }
    return end;
  }

  [[nodiscard]] std::size_t end_of_comment(std::size_t start) const {
    return std::min(text_.find("*/", start + 2), text_.size()) + 2;
  }

  std::string_view text_;
};

/// Whether the directive is like `#include <vector>`. Only C++ has headers without an extension.
bool includes_cpp_header(std::string_view directive) {
  const std::size_t open = directive.find_first_of("<\"/");
  const std::size_t close = directive.find_first_of(".>", open);
  return close != std::string_view::npos && directive[open] == '<' && directive[close] == '>';
}

/// Whether the text has something that C cannot have, outside the conditionals that test `__cplusplus`.
bool is_plainly_cpp(std::string_view text) {
  const auto is_name = [](std::string_view token) { return !token.empty() && is_word_character(token[0]); };
  HeaderLexer lexer(text);
  std::size_t guard_depth = 0;
  int bracket_depth = 0;  // C has `::` in attributes, such as `[[gnu::pure]]`.
  std::string_view before = ";";
  std::string_view last = ";";
  for (std::string_view token; !(token = lexer.next()).empty();) {
    if (token[0] == '#') {
      const std::string_view name = HeaderLexer(token.substr(1)).next();
      const bool opens = name.starts_with("if");
      if (guard_depth > 0) {
        if (opens) ++guard_depth;
        if (name == "endif") --guard_depth;
      } else if ((opens || name == "elif") && token.find("__cplusplus") != std::string_view::npos) {
        guard_depth = 1;
      } else if (name == "include" && includes_cpp_header(token)) {
        return true;
      }
      continue;
    }
    if (guard_depth > 0) continue;
    bracket_depth += token == "[" ? 1 : token == "]" ? -1 : 0;
    if (last == "::" && bracket_depth == 0 && is_name(before) && is_name(token)) return true;
    if (before == ";" || before == "{" || before == "}") {
      const bool declares = last == "namespace" || last == "class" || last == "using" || last == "virtual";
      if (declares ? is_name(token) || token == "{" : last == "template" && token == "<") return true;
    }
    before = std::exchange(last, token);
  }
  return false;
}

/// Returns the first 64 KB of a file. That is enough: C++ features appear early in a header, and generated C headers
/// can be huge.
std::string start_of_file(const fs::path& path) {
  constexpr std::streamsize size = 64 << 10;
  std::string text(size, '\0');
  text.resize(static_cast<std::size_t>(std::ifstream(path, std::ios::binary).read(text.data(), size).gcount()));
  strip_byte_order_mark(text);
  return text;
}

/// Whether `folder` is the root, the home folder or a shared one such as /tmp. The sources under those belong to many
/// projects, so they are no evidence of a header's language.
bool holds_unrelated_projects(const fs::path& folder) {
  std::error_code ignored;
  return !folder.has_relative_path() || fs::equivalent(folder, environment("HOME"), ignored) ||
         (fs::status(folder, ignored).permissions() & fs::perms::sticky_bit) != fs::perms::none;
}

}  // namespace

const Table* FileLanguages::of(const std::string& path) {
  if (!path.ends_with(".h")) return table_for_file(path);
  std::error_code failure;
  const fs::path real = fs::canonical(path, failure);
  const bool is_c =
      !failure && fs::is_regular_file(real, failure) && has_c_neighbours(real) && !is_plainly_cpp(start_of_file(real));
  return &table_named(is_c ? "c" : "cpp");
}

bool FileLanguages::has_c_neighbours(const fs::path& header) {
  const Folder& folder = listing_of(header.parent_path());
  const bool has_c_source = folder.c_stems.contains(header.stem());
  if (has_c_source != folder.cpp_stems.contains(header.stem())) return has_c_source;
  if (folder.c_stems.size() != folder.cpp_stems.size()) return folder.c_stems.size() > folder.cpp_stems.size();
  return is_in_c_project(header.parent_path());
}

bool FileLanguages::is_in_c_project(const fs::path& path) {
  // Look this many folders deep. That reaches `src/unix/core.c`, but not the test programs that CMake leaves in a build
  // folder.
  constexpr int depth = 2;
  Folder& folder = listing_of(path);
  if (folder.is_in_c_project) return *folder.is_in_c_project;
  SourceCounts counts;
  const bool is_shared = !folder.is_repository && holds_unrelated_projects(path);
  if (!is_shared) count_sources(path, depth, counts);
  const bool asks_parent =
      counts.c + counts.cpp == 0 && !is_shared && !folder.is_repository && path.has_relative_path();
  return folder.is_in_c_project.emplace(asks_parent ? is_in_c_project(path.parent_path()) : counts.c > counts.cpp);
}

void FileLanguages::count_sources(const fs::path& path, int depth, SourceCounts& counts) {
  const Folder& folder = listing_of(path);
  counts.c += folder.c_stems.size();
  counts.cpp += folder.cpp_stems.size();
  if (depth == 0) return;
  for (const fs::path& subfolder : folder.subfolders) count_sources(subfolder, depth - 1, counts);
}

FileLanguages::Folder& FileLanguages::listing_of(const fs::path& path) {
  const auto [entry, is_new] = folders_.try_emplace(path);
  Folder& folder = entry->second;
  if (!is_new) return folder;
  const Table& cpp = table_named("cpp");
  std::error_code failure;
  for (fs::directory_iterator each(path, failure); !failure && each != fs::directory_iterator();
       each.increment(failure)) {
    const std::string name = each->path().filename();
    std::error_code gone;
    folder.is_repository |= name == ".git";
    if (name.starts_with('.') || name.ends_with(".h")) continue;
    if (!each->is_symlink(gone) && each->is_directory(gone)) {
      folder.subfolders.push_back(each->path());
    } else if (name.ends_with(".c")) {
      folder.c_stems.insert(each->path().stem());
    } else if (claims(cpp, name)) {
      folder.cpp_stems.insert(each->path().stem());
    }
  }
  return folder;
}

}  // namespace pleach::internal::codemod
