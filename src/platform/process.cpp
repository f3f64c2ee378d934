#include "platform/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "platform/environment.hpp"
#include "platform/file.hpp"
#include "platform/file_system.hpp"

namespace pleach::internal {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts a program in a process group of its own, and returns its id. Destroys `files`. Throws Error.
int spawn(std::vector<std::string>& words, posix_spawn_file_actions_t& files, char** variables) {
  // Restore SIGPIPE in the child. pleach ignores it, and a shell pipeline that ignored it too might never end.
  sigset_t restored;
  ::sigemptyset(&restored);
  ::sigaddset(&restored, SIGPIPE);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &restored);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  int id = 0;
  const int failure = ::posix_spawn(&id, words[0].c_str(), &files, &attributes, pointers_to(words).data(), variables);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  errno = failure;
  if (failure != 0) throw_io_error("run", words[0]);
  return id;
}

}  // namespace

Process::Process(std::vector<std::string> words, const ScratchFolder& folder, Stdout output) {
  if (output == Stdout::captured) captured_ = make_memory_file("pleach-child-output");
  std::vector<std::string> variables{"TMPDIR=" + folder.path().string()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("TMPDIR=")) variables.emplace_back(*variable);
  }
  const std::string log = log_in(folder);
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  ::posix_spawn_file_actions_adddup2(&files, captured_ ? captured_.get() : STDERR_FILENO, STDOUT_FILENO);
  const auto held = Cleanup::lock();
  id_ = spawn(words, files, pointers_to(variables).data());
}

void run_in_isolation(std::vector<std::string> words, const Descriptor& input) {
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, input.get(), STDIN_FILENO);
  ::posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  ::posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  ::posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  ::waitpid(spawn(words, files, environ), nullptr, 0);
}

std::optional<bool> Process::has_succeeded() {
  int status = 0;
  const auto held = Cleanup::lock();
  const pid_t ended = ::waitpid(id_, &status, WNOHANG);
  if (ended == 0) return std::nullopt;
  id_ = 0;
  return ended > 0 && status == 0;
}

std::string Process::captured_output(std::string_view name) const {
  ::lseek(captured_.get(), 0, SEEK_SET);
  return read_all(captured_.get(), name);
}

void Process::kill() {
  const auto held = Cleanup::lock();
  if (id_ == 0) return;
  ::kill(-id_, SIGKILL);
  ::waitpid(std::exchange(id_, 0), nullptr, 0);
}

std::vector<std::string> shell_command(const std::string& script, const std::string& argument) {
  return {"/bin/sh", "-c", script, "sh", argument};
}

std::vector<std::string> command_without_variables(const std::string& program,
                                                   std::initializer_list<const char*> variables) {
  std::vector<std::string> words{"/usr/bin/env"};
  for (const char* name : variables) words.insert(words.end(), {"-u", name});
  words.push_back(program);
  return words;
}

std::optional<std::string> find_program(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  for (const std::string& folder :
       is_path ? std::vector<std::string>{""} : nonempty_parts(environment("PATH", "/usr/bin:/bin"), ':')) {
    const std::string path = std::filesystem::path(folder) / name;
    std::error_code ignored;
    if (file_system::has_access(path, file_system::execute_access) && std::filesystem::is_regular_file(path, ignored)) {
      return path;
    }
  }
  return std::nullopt;
}

std::filesystem::path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

int own_process_id() { return ::getpid(); }

}  // namespace pleach::internal
