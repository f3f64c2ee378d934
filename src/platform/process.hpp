// Running another program so that nothing of it outlives pleach: neither a process nor a temporary file.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/cleanup.hpp"
#include "platform/environment.hpp"
#include "platform/file.hpp"

namespace pleach::internal {

/// A private folder in $TMPDIR, which is removed with all that it holds. Symbolic links in it are not followed.
struct ScratchFolder {
  ScratchFolder() {
    const std::filesystem::path parent = environment("TMPDIR", "/tmp");
    std::string name = std::filesystem::absolute(parent) / "pleach-XXXXXX";
    const auto held = Cleanup::lock();
    if (::mkdtemp(name.data()) == nullptr) throw_io_error("make a folder in", parent.string());
    path = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { remove(); }

  std::filesystem::path path;

 private:
  void remove() const {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  Cleanup cleanup_{[this] { remove(); }};
};

class Process {
 public:
  /// Starts the program at the path `words[0]`, with no input. Its output is appended to the file `log` in `folder`,
  /// unless it has a descriptor `output` for its stdout. Its own temporary files go to that folder too, so that none is
  /// left if it is killed. Throws Error.
  Process(std::vector<std::string> words, const std::filesystem::path& folder, int output = STDERR_FILENO) {
    std::vector<std::string> variables{"TMPDIR=" + folder.string()};
    for (char** variable = environ; *variable != nullptr; ++variable) {
      if (!std::string_view(*variable).starts_with("TMPDIR=")) variables.emplace_back(*variable);
    }
    const std::filesystem::path log = folder / "log";
    posix_spawn_file_actions_t files;
    ::posix_spawn_file_actions_init(&files);
    ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    ::posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
    ::posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    // pleach ignores SIGPIPE, and a pipeline that inherited that might never end.
    sigset_t restored;
    ::sigemptyset(&restored);
    ::sigaddset(&restored, SIGPIPE);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigdefault(&attributes, &restored);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    const auto held = Cleanup::lock();
    const int failure = ::posix_spawn(&id_, words[0].c_str(), &files, &attributes, pointers_to(words).data(),
                                      pointers_to(variables).data());
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&files);
    errno = failure;
    if (failure != 0) throw_io_error("run", words[0]);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Kills it, and all that it has started, if it still runs.
  ~Process() { kill(); }

  /// Nothing while it runs. It must not be asked again once it has answered.
  [[nodiscard]] std::optional<bool> has_succeeded() {
    int status = 0;
    const auto held = Cleanup::lock();
    const pid_t ended = ::waitpid(id_, &status, WNOHANG);
    if (ended == 0) return std::nullopt;
    id_ = 0;
    return ended > 0 && status == 0;
  }

 private:
  void kill() {
    const auto held = Cleanup::lock();
    if (id_ == 0) return;
    ::kill(-id_, SIGKILL);
    ::waitpid(std::exchange(id_, 0), nullptr, 0);
  }

  static std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
  }

  pid_t id_ = 0;
  Cleanup cleanup_{[this] { kill(); }};
};

}  // namespace pleach::internal
