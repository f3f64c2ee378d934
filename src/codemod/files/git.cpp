#include "codemod/files/git.hpp"

#include <charconv>
#include <sstream>
#include <thread>

#include "platform/file.hpp"
#include "platform/process.hpp"

namespace pleach::internal::codemod {

namespace fs = std::filesystem;

std::optional<fs::path> repository_of(fs::path folder) {
  for (std::error_code ignored; !fs::exists(folder / ".git", ignored); folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return std::nullopt;
  }
  return folder;
}

std::string git_quoted(std::string_view path) {
  std::string escaped;
  for (const char c : path) {
    const bool is_special = static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\';
    escaped += is_special ? formatted("\\{:03o}", c) : std::string(1, c);
  }
  return escaped == path ? escaped : '"' + escaped + '"';
}

std::optional<std::string> git_unquoted(std::string_view text) {
  constexpr std::string_view letters = "abtnvfr\"\\";
  constexpr std::string_view meanings = "\a\b\t\n\v\f\r\"\\";
  if (text.size() < 2 || !text.starts_with('"') || !text.ends_with('"')) return std::nullopt;
  std::string path;
  for (text = text.substr(1, text.size() - 2); !text.empty();) {
    unsigned char byte = 0;
    if (text[0] != '\\') {
      path += text[0];
      text.remove_prefix(1);
    } else if (text.size() >= 2 && letters.find(text[1]) != std::string_view::npos) {
      path += meanings[letters.find(text[1])];
      text.remove_prefix(2);
    } else if (text.size() >= 4 && std::from_chars(&text[1], text.data() + 4, byte, 8).ptr == text.data() + 4) {
      path += static_cast<char>(byte);
      text.remove_prefix(4);
    } else {
      return std::nullopt;
    }
  }
  return path;
}

const Git::Listing* Git::list(const fs::path& folder) {
  const std::optional<fs::path> top = repository_of(folder);
  if (!top) return nullptr;
  Repository& repository = repositories_[*top];
  // One folder of a large repository is quick to list. For several, a single listing of the whole is quicker.
  if (!repository.is_unreadable && repository.listed != *top && repository.listed != folder)
    read(repository, repository.listed.empty() ? folder : *top);
  if (repository.is_unreadable) return nullptr;
  const bool is_ignored = folder != *top && !repository.listing.contains(folder) &&
                          run(folder, {"check-ignore", "--quiet", "."}).has_succeeded;
  return is_ignored ? nullptr : &repository.listing;
}

void Git::read(Repository& repository, const fs::path& folder) {
  const Result result = run(folder, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  if (!result.has_succeeded) {
    repository.is_unreadable = true;
    return warn_(warning(Code::io, {}, "git cannot list the files in `{}`, so the .gitignore files alone decide",
                         folder.string())
                     .note(result.errors.substr(0, result.errors.find('\n'))));
  }
  repository.listed = folder;
  const std::string prefix = folder / "";
  std::istringstream names(result.output);
  for (std::string name; std::getline(names, name, '\0');) {
    std::string path = prefix + name;
    if (path.ends_with('/')) path.pop_back();  // git lists a nested repository with a final slash.
    while (!path.empty() && repository.listing.insert(path).second) path.resize(path.rfind('/'));
  }
}

Git::Result Git::run(const fs::path& folder, std::initializer_list<const char*> arguments) const {
  // When pleach runs in a git hook, these variables would point git at the hook's repository in place of `folder`.
  std::vector<std::string> words =
      command_without_variables("git", {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"});
  // core.fsmonitor names a command in the repository's configuration, which merely listing files must not run.
  words.insert(words.end(), {"-C", folder, "-c", "core.fsmonitor="});
  words.insert(words.end(), arguments.begin(), arguments.end());

  const ScratchFolder scratch;
  Process git(std::move(words), scratch, Process::Stdout::captured);
  std::optional<bool> has_succeeded;
  for (; !(has_succeeded = git.has_succeeded()); tick_()) std::this_thread::sleep_for(std::chrono::microseconds(250));
  return {*has_succeeded, git.captured_output("the output of git"), read_file(Process::log_in(scratch))};
}

}  // namespace pleach::internal::codemod
